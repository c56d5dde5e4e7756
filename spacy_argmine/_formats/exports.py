"""Formats for other tools, which are written and not read: xAIF, Argdown, GraphML and CSV.

The first three draw a claim's stance as a link to the last thesis.
"""

import csv
import html
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, BinaryIO

from .._errors import ArgmineError
from .._graph.graph import ArgumentGraph
from .._graph.units import Relation
from .._graph.vocabulary import polarity
from .folders import Files, named
from .text import BOM
from .xml import NOT_XML

if TYPE_CHECKING:
    from networkx import MultiDiGraph

#: The node type and text of a link, by its polarity. AIF has no neutral link.
_AIF_LINKS = {True: ("CA", "Default Conflict"), False: ("RA", "Default Inference")}
_ARGDOWN_MARKUP = re.compile(r"[^\w\s,;!?'\"%$=]|_")
#: What a spreadsheet takes for the start of a formula, after any spaces.
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")


def to_networkx(graph: ArgumentGraph) -> "MultiDiGraph":
    """Nodes are the units' ids. An edge with `stance` true stands for a claim's stance."""
    from networkx import MultiDiGraph  # slow to import

    network = MultiDiGraph()
    for u in graph.units:
        fields = {"label": u.label, "text": u.text, "start": u.start, "end": u.end}
        network.add_node(
            u.id, **fields, score=u.score, **({"stance": u.stance} if u.stance else {})
        )
    for links, tied in ((graph.relations, False), (graph.ties, True)):
        for r in links:
            network.add_edge(r.source.id, r.target.id, label=r.label, score=r.score, stance=tied)
    return network


def write_graphml(graphs: Iterable[ArgumentGraph], file: BinaryIO, lang: str) -> None:
    """One graph of all the documents. A character that XML cannot hold becomes U+FFFD."""
    import networkx  # slow to import

    joined = networkx.MultiDiGraph()
    for name, graph in named(graphs, as_paths=False):
        name, network = NOT_XML.sub("\ufffd", name), to_networkx(graph)
        for unit, fields in network.nodes(data=True):
            joined.add_node(f"{name}#{unit}", document=name, **_for_xml(fields))
        for source, target, fields in network.edges(data=True):
            ends = f"{name}#{source}", f"{name}#{target}"
            joined.add_edge(
                *ends, key=f"{name}#{source}-{joined.degree(ends[0])}", **_for_xml(fields)
            )
    networkx.write_graphml_xml(joined, file)


def _for_xml(fields: dict[str, Any]) -> dict[str, Any]:
    return {k: NOT_XML.sub("\ufffd", v) if isinstance(v, str) else v for k, v in fields.items()}


def xaif_files(graphs: Iterable[ArgumentGraph], lang: str) -> Files:
    for name, graph in named(graphs):
        yield (
            f"{name}.json",
            json.dumps(_xaif(graph), ensure_ascii=False, indent=2).encode() + b"\n",
        )


def _xaif(graph: ArgumentGraph) -> dict[str, Any]:
    """`text` is HTML, as in OVA."""
    nodes = [
        {"nodeID": str(unit.id + 1), "text": unit.text, "type": "I", "label": unit.label}
        for unit in graph.units
    ]
    ends = []
    for r in (*graph.relations, *graph.ties):
        key, (kind, text) = str(len(nodes) + 1), _AIF_LINKS[polarity(r.label) < 0]
        nodes.append({"nodeID": key, "text": text, "type": kind, "label": r.label})
        ends += [(str(r.source.id + 1), key), (key, str(r.target.id + 1))]
    edges = [{"edgeID": i, "fromID": a, "toID": b} for i, (a, b) in enumerate(ends, 1)]
    unused: dict[str, list[Any]] = {
        key: []
        for key in ("locutions", "participants", "schemefulfillments", "descriptorfulfillments")
    }
    text = html.escape(graph.text.lstrip(BOM), quote=False)
    return {"AIF": {"nodes": nodes, "edges": edges, **unused}, "text": text, "dialog": False}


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


def csv_files(graphs: Iterable[ArgumentGraph], lang: str) -> Files:
    units: list[Sequence[Any]] = [
        ("document", "unit", "start", "end", "label", "stance", "score", "text")
    ]
    relations: list[Sequence[Any]] = [
        ("document", "source", "target", "label", "score", "source_text", "target_text")
    ]
    for number, graph in enumerate(graphs, 1):
        name = graph.id or number
        units += [
            (name, u.id, u.start, u.end, u.label, u.stance, u.score, u.text) for u in graph.units
        ]
        relations += [
            (name, r.source.id, r.target.id, r.label, r.score, r.source.text, r.target.text)
            for r in graph.relations
        ]
    yield "units.csv", _table(units)
    yield "relations.csv", _table(relations)


def _table(rows: Iterable[Sequence[Any]]) -> bytes:
    """Excel needs the byte-order mark. Every text is quoted, whatever separator is assumed."""
    table = io.StringIO()
    csv.writer(table, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_inert, rows))
    return table.getvalue().encode("utf-8-sig")


def _inert(row: Sequence[Any]) -> Iterator[Any]:
    return (f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row)


def only_file(files: Files, file: BinaryIO) -> None:
    """Write the one file of a corpus of one document."""
    first, second = next(files, None), next(files, None)
    if first is None or second is not None:
        raise ArgmineError("this format holds one document a file: name a folder or a .zip")
    file.write(first[1])
