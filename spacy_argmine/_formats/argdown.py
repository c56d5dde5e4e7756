"""Argdown, with each stance as a link to the last thesis."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, BinaryIO

from .._graph.graph import ArgumentGraph
from .._graph.units import Relation
from .._graph.vocabulary import polarity
from .names import named

if TYPE_CHECKING:
    pass

_ARGDOWN_MARKUP = re.compile(r"[^\w\s,;!?'\"%$=]|_")


def write_argdown(graphs: Iterable[ArgumentGraph], file: BinaryIO, lang: str) -> None:
    """A section for each document, with a statement for each unit and its links below it."""
    count = 0
    for name, graph in named(graphs, as_paths=False):
        titles = [f"[{_title(u.label)} {count + u.id + 1}]" for u in graph.units]
        count += len(titles)
        below: list[list[Relation]] = [[] for _ in titles]
        for relation in (*graph.relations, *graph.ties):
            below[relation.target.id].append(relation)
        lines = [f"# {_argdown_text(name)}", ""]
        for unit, links in zip(graph.units, below, strict=True):
            lines.append(f"{titles[unit.id]}: {_argdown_text(unit.text)}")
            lines += [f"  {'+-'[polarity(r.label) < 0]} {titles[r.source.id]}" for r in links]
            lines.append("")
        file.writelines(f"{line}\n".encode() for line in lines)


def _title(label: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", label)) or "Unit"


def _argdown_text(text: str) -> str:
    """A backslash makes any character plain. Marks within or after a word seldom need one."""

    def escape(match: re.Match[str]) -> str:
        harmless = match[0] in ".-’" and match.string[: match.start()][-1:].isalnum()
        return match[0] if harmless else f"\\{match[0]}"

    return _ARGDOWN_MARKUP.sub(escape, " ".join(text.split()))
