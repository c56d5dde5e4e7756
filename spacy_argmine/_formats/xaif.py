"""xAIF, with each stance as a link to the last thesis."""

import html
import json
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from .._graph.graph import ArgumentGraph
from .._graph.vocabulary import polarity
from .._io.output import Files
from .._io.text import BOM
from .names import named

if TYPE_CHECKING:
    pass

#: The node type and text of a link, by its polarity. AIF has no neutral link.
_AIF_LINKS = {True: ("CA", "Default Conflict"), False: ("RA", "Default Inference")}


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
