"""Argdown, with each stance as a link to the last thesis."""

import re
from collections.abc import Iterable
from typing import BinaryIO

from .._graph.graph import ArgumentGraph
from .._graph.units import Relation
from .._graph.vocabulary import polarity
from .._io.json_lines import format_record
from .fields import nested_fields
from .names import named

_ARGDOWN_MARKUP = re.compile(r"[^\w\s,;!?'\"%$=]|_")
_JSON_STRING = re.compile(r'"(?:\\.|[^"\\])*"')


def write_argdown(graphs: Iterable[ArgumentGraph], file: BinaryIO, lang: str) -> None:
    """A section for each document, with a statement for each unit and its links below it."""
    count = 0
    for name, graph in named(graphs, as_paths=False):
        titles = [f"[{_title(u.label)} {count + u.id + 1}]" for u in graph.units]
        count += len(titles)
        below: list[list[Relation]] = [[] for _ in titles]
        for relation in (*graph.relations, *graph.ties):
            below[relation.target.id].append(relation)
        lines = [f"# {_argdown_text(name)}{_data(graph)}", ""]
        for unit, links in zip(graph.units, below, strict=True):
            lines.append(f"{titles[unit.id]}: {_argdown_text(unit.text)}")
            lines += [f"  {_sign(r)} {titles[r.source.id]}" for r in links]
            lines.append("")
        file.writelines(f"{line}\n".encode() for line in lines)


def _sign(relation: Relation) -> str:
    return "-" if polarity(relation.label) < 0 else "+"


def _data(graph: ArgumentGraph) -> str:
    """A heading's data is YAML, and so may be JSON. The parser counts braces even in strings."""

    def escape(string: re.Match[str]) -> str:
        return re.sub("[{}\ufeff\ufffe\uffff]", lambda mark: f"\\u{ord(mark[0]):04x}", string[0])

    fields = nested_fields(graph)
    return f" {_JSON_STRING.sub(escape, format_record(fields).strip())}" if fields else ""


def _title(label: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", label)) or "Unit"


def _argdown_text(text: str) -> str:
    """A backslash makes any character plain. Marks within or after a word seldom need one."""

    def escape(match: re.Match[str]) -> str:
        harmless = match[0] in ".-’" and match.string[: match.start()][-1:].isalnum()
        return match[0] if harmless else f"\\{match[0]}"

    return _ARGDOWN_MARKUP.sub(escape, " ".join(text.split()))
