"""An argument graph as an indented tree."""

import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator

from .._graph.graph import ArgumentGraph
from .._graph.units import Unit

#: Control characters, and marks that reorder the text around them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
#: Deeper branches are drawn at this depth, so that a long chain keeps room for its text.
_MAX_INDENT = 36

Branch = tuple[str, Unit]


def printable(text: str) -> str:
    """`text` on one line, with whatever a terminal would act on written as an escape."""
    line = " ".join(text.replace("\ufeff", "").split())
    return _UNPRINTABLE.sub(lambda match: match[0].encode("unicode_escape").decode(), line)


def render_tree(graph: ArgumentGraph, width: int | None = None) -> str:
    """Theses first, then each claim with the premises below it. Wraps at `width`, if given."""
    lines = [] if graph.id is None else [f"== {printable(graph.id)} =="]
    for first, rest, content in _rows(graph):
        if width is None:
            lines.append(first + content)
        else:
            room = max(width, len(first) + 20)
            lines += textwrap.wrap(content, room, initial_indent=first, subsequent_indent=rest)
    if not graph.units:
        lines.append("(no arguments found)")
    return "\n".join(lines) + "\n"


def _branches(graph: ArgumentGraph) -> dict[int, list[Branch]]:
    below: dict[int, list[Branch]] = defaultdict(list)
    for relation in graph.relations:
        below[relation.target.id].append((relation.label, relation.source))
    for tie in graph.ties:
        below[tie.target.id].append((tie.label.lower(), tie.source))
    return below


def _rows(graph: ArgumentGraph) -> Iterator[tuple[str, str, str]]:
    """For each line: its prefix, the prefix of its continuation, and its content."""
    below = _branches(graph)
    shown: set[int] = set()
    # After the roots, any unit is left only if it lies on a cycle.
    for top in (*graph.theses, *graph.roots, *graph.units):
        stack = [] if top.id in shown else [("", "", "", top)]
        while stack:
            first, stem, tie, unit = stack.pop()
            branches = [] if unit.id in shown else below[unit.id]
            shown.add(unit.id)
            yield first, stem + ("│  " if branches else "   "), _describe(tie, unit)
            stem = stem[-_MAX_INDENT:]
            for i, branch in enumerate(reversed(branches)):
                fork, onward = ("├─ ", "│  ") if i else ("└─ ", "   ")
                stack.append((stem + fork, stem + onward, *branch))


def _describe(tie: str, unit: Unit) -> str:
    label = f"{unit.label} ({tie})" if tie else unit.label
    return printable(f"{label}: {unit.text} [{unit.score:.2f}]")
