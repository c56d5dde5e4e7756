"""Writing AIF and xAIF, with each stance as a link to the last thesis."""

import html
import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from ..._graph.graph import ArgumentGraph
from ..._graph.units import Relation
from ..._graph.vocabulary import polarity
from ..._io.output import Files
from ..fields import details_of, nested_fields
from ..names import named
from .reader import REPHRASES

#: The text and AIFdb's number of the default scheme of each type of link.
_SCHEMES = {
    "RA": ("Default Inference", "72"),
    "CA": ("Default Conflict", "71"),
    "MA": ("Default Rephrase", "144"),
}
#: The room for a node on OVA's canvas, in pixels.
_COLUMN, _ROW = 260, 300


def aif_files(graphs: Iterable[ArgumentGraph], lang: str) -> Files:
    """As AIFdb gives a corpus: each map with its text beside it."""
    for name, graph in named(graphs):
        yield f"{name}.json", _encoded(_aif(graph) | nested_fields(graph))
        yield f"{name}.txt", graph.text.encode()


def xaif_files(graphs: Iterable[ArgumentGraph], lang: str) -> Files:
    """The map stands at the top level too, for programs that know only plain AIF."""
    for name, graph in named(graphs):
        aif = _aif(graph)
        plain = {key: aif[key] for key in ("nodes", "edges", "locutions")}
        record = {"AIF": aif, "OVA": _ova(graph, aif), "text": _html(graph), "dialog": False}
        yield f"{name}.json", _encoded(record | nested_fields(graph) | plain)


def _encoded(record: Any) -> bytes:
    return json.dumps(record, ensure_ascii=False, indent=2).encode() + b"\n"


def _links(graph: ArgumentGraph) -> list[Relation]:
    return [*graph.relations, *graph.ties]


def _aif(graph: ArgumentGraph) -> dict[str, Any]:
    """AIF has no neutral link, so one counts as an inference."""
    nodes: list[dict[str, Any]] = [
        {"nodeID": str(u.id + 1), "text": u.text, "type": "I", "label": u.label}
        | {"start": u.start, "end": u.end, **({"stance": u.stance} if u.stance else {})}
        | details_of(u)
        for u in graph.units
    ]
    ends, schemes = [], []
    for number, r in enumerate(_links(graph)):
        key = str(len(nodes) + 1)
        kind = "MA" if r.label == REPHRASES else "CA" if polarity(r.label) < 0 else "RA"
        text, scheme = _SCHEMES[kind]
        more = details_of(r) if number < len(graph.relations) else {"tie": True}
        nodes.append({"nodeID": key, "text": text, "type": kind, "label": r.label, **more})
        schemes.append({"nodeID": key, "schemeID": scheme})
        ends += [(str(r.source.id + 1), key), (key, str(r.target.id + 1))]
    edges = [{"edgeID": str(i), "fromID": a, "toID": b} for i, (a, b) in enumerate(ends, 1)]
    unused = ("locutions", "participants", "descriptorfulfillments", "cqdescriptorfulfillments")
    return {"nodes": nodes, "edges": edges, "schemefulfillments": schemes} | {k: [] for k in unused}


def _ova(graph: ArgumentGraph, aif: dict[str, Any]) -> dict[str, Any]:
    """OVA draws only what this block places. A link's node stands above its source."""
    points = _layout(graph)
    earlier: Counter[int] = Counter()
    for link in _links(graph):
        x, y = points[link.source.id]
        points.append((x + 70 * earlier[link.source.id], y - 70))
        earlier[link.source.id] += 1
    nodes = [
        {"nodeID": node["nodeID"], "visible": True, "x": x, "y": y, "timestamp": ""}
        for node, (x, y) in zip(aif["nodes"], points, strict=True)
    ]
    edges = [{"fromID": e["fromID"], "toID": e["toID"], "visible": True} for e in aif["edges"]]
    return {"firstname": "Anon", "surname": "User", "url": "", "nodes": nodes, "edges": edges}


def _layout(graph: ArgumentGraph) -> list[tuple[int, int]]:
    """Each unit's point: a row below its target, and in the column of its first source."""
    sources = defaultdict(list)
    for link in _links(graph):
        sources[link.target.id].append(link.source.id)
    linked = {link.source.id for link in _links(graph)}
    points: dict[int, tuple[int, int]] = {}
    column = 0
    # Those that have a target come last, and are placed by then unless they form a cycle.
    pending = [(id, 0) for id in sorted(range(len(graph)), key=lambda id: (id not in linked, -id))]
    while pending:
        id, row = pending.pop()
        if id not in points:
            points[id] = 150 + column * _COLUMN, 150 + row * _ROW
            below = sorted(set(sources[id]) - points.keys(), reverse=True)
            pending += [(source, row + 1) for source in below]
            if not below:
                column += 1
    return [points[unit.id] for unit in graph.units]


def _html(graph: ArgumentGraph) -> str:
    """With a highlight on each unit that overlaps no earlier one."""

    def escaped(text: str) -> str:
        return html.escape(text, quote=False).replace("\n", "<br>")

    parts, done = [], 0
    for unit in graph.units:
        if unit.start >= done:
            highlight = f'<span class="highlighted" id="node{unit.id + 1}">'
            parts += [escaped(graph.text[done : unit.start]), highlight, escaped(unit.text)]
            parts.append("</span>")
            done = unit.end
    return "".join([*parts, escaped(graph.text[done:])])
