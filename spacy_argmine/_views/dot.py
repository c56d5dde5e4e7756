"""Argument graphs for Graphviz."""

import textwrap
from collections.abc import Iterable, Iterator

from .._graph.graph import ArgumentGraph
from .._graph.vocabulary import polarity
from .about import has_no_argument, page_at, verdict
from .terminal import printable

_ATTACK = ', style=dashed, arrowhead=tee, color="#b3261e"'


def render_dot(graphs: Iterable[ArgumentGraph]) -> Iterator[str]:
    """One digraph, with a cluster for each document and the theses on top."""
    yield "digraph arguments {\n  rankdir=BT;\n"
    yield '  node [shape=box, style=rounded, fontname="Arial"];\n'
    for number, graph in enumerate(graphs):
        lines = [f"subgraph cluster_{number} {{"]
        if has_no_argument(graph):
            # Graphviz leaves out a cluster that has no node.
            lines.append(f"  label={_quoted(graph.id or '')};")
            lines.append(f"  d{number} [label={_quoted(verdict(graph))}, shape=plaintext];")
        else:
            lines.append(f"  label={_quoted(graph.id or '', verdict(graph))};")
        for unit in graph.units:
            label = _quoted(unit.label, unit.text, page_at(graph, unit.start))
            lines.append(f"  d{number}_{unit.id} [label={label}];")
        for r in (*graph.relations, *graph.ties):
            style = f"label={_quoted(r.label)}{_ATTACK if polarity(r.label) < 0 else ''}"
            lines.append(f"  d{number}_{r.source.id} -> d{number}_{r.target.id} [{style}];")
        yield "".join(f"  {line}\n" for line in (*lines, "}"))
    yield "}\n"


def _quoted(*texts: str) -> str:
    """Graphviz reads both backslash escapes and entities in a label."""
    lines = (line for text in texts for line in textwrap.wrap(printable(text), 36))
    escaped = (x.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for x in lines)
    return '"' + "\\n".join(escaped) + '"'
