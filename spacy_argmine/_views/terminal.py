"""An argument graph in the terminal: as a tree, and as an outline."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from .._graph.graph import ArgumentGraph
from .._graph.sides import sides_of
from .._graph.vocabulary import polarity
from .about import NO_ARGUMENT, byline, has_no_argument, page_at, title_of, verdict
from .rows import Row, kinds, tree_rows

#: Control characters, and marks that reorder the text around them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
#: Deeper branches are drawn at this depth, so that a long chain keeps room for its text.
_MAX_DEPTH = 12
BOLD, DIM, RED, GREEN = "1", "2", "31", "32"
_KIND_STYLES = ("1;35", "1;34", "36", "33", "35", "34")


class Screen(NamedTuple):
    """Lines are wrapped at `width`, if it is given."""

    width: int | None = None
    colour: bool = False

    def paint(self, text: str, style: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if self.colour and style and text else text

    def lines(self, parts: Sequence[tuple[str, str]], first: str, rest: str) -> Iterator[str]:
        """Texts with their styles, a space between each, behind a prefix for each line."""
        texts = [printable(text) for text, _ in parts]
        content, offset = " ".join(texts), 0
        room = None if self.width is None else max(self.width - max(len(first), len(rest)), 20)
        for number, line in enumerate(textwrap.wrap(content, room) if room else [content]):
            offset, start, pieces = content.index(line, offset), 0, []
            for text, (_, style) in zip(texts, parts, strict=True):
                own = slice(max(start - offset, 0), max(start + len(text) + 1 - offset, 0))
                pieces.append(self.paint(line[own], style))
                start += len(text) + 1
            offset += len(line)
            yield self.paint(rest if number else first, DIM) + "".join(pieces)


PLAIN = Screen()


def printable(text: str) -> str:
    """`text` on one line, with whatever a terminal would act on written as an escape."""
    line = " ".join(text.replace("\ufeff", "").split())
    return _UNPRINTABLE.sub(lambda match: match[0].encode("unicode_escape").decode(), line)


def side_style(label: str | None) -> str:
    return {1: GREEN, -1: RED}.get(polarity(label), "")


def heading(title: str | None, screen: Screen) -> list[str]:
    return [] if title is None else [screen.paint(f"== {printable(title)} ==", BOLD)]


def render_tree(graph: ArgumentGraph, screen: Screen = PLAIN) -> str:
    lines, rows, numbers = _opening(graph, screen), list(tree_rows(graph)), kinds(graph)
    stems: list[str] = []
    for row, following in zip_longest(rows, rows[1:]):
        del stems[max(row.depth - 1, 0) :]
        first = "".join(stems[-_MAX_DEPTH:])
        if row.depth:
            first += "└─ " if row.is_last else "├─ "
            stems.append("   " if row.is_last else "│  ")
        goes_on = following is not None and following.depth > row.depth
        rest = "".join(stems[-_MAX_DEPTH - 1 :]) + ("│  " if goes_on else "   ")
        notes = _notes(f"{row.unit.score:.2f}", page_at(graph, row.unit.start))
        parts = _parts(row, _KIND_STYLES[numbers[row.unit.label]])
        lines += screen.lines([*parts, *notes], first, rest)
    if not graph.units and not has_no_argument(graph):
        lines.append("(no arguments found)")
    return "\n".join(lines) + "\n"


def render_outline(graph: ArgumentGraph, screen: Screen = PLAIN) -> str:
    """The main point, then the other points by weight, for a reader who knows no labels."""
    lines, points, sides = _opening(graph, screen), graph.outline(), sides_of(graph)
    for number, unit in enumerate(point.unit for point in points):
        side = [("(against)", RED)] if sides[unit.id] < 0 else []
        parts = [*side, (unit.text, ""), *_notes(page_at(graph, unit.start))]
        if number == 0:
            lines += screen.lines([("Main point:", BOLD), *parts], "", "  ")
            continue
        if number == 1:
            lines += screen.lines([("Other points, the most fully argued first:", BOLD)], "", "")
        first = f"{number:>{len(str(len(points) - 1)) + 2}}. "
        lines += screen.lines(parts, first, " " * len(first))
    if not points and not has_no_argument(graph):
        # Units without an outline all lie on cycles.
        lines.append("No main point found." if graph.units else NO_ARGUMENT)
    return "\n".join(lines) + "\n"


def source_lines(graph: ArgumentGraph, screen: Screen) -> list[str]:
    """The text's id, and where it comes from."""
    lines = heading(graph.id, screen)
    for text, style in ((title_of(graph), BOLD), (byline(graph), DIM)):
        if text:
            lines += screen.lines([(text, style)], "", "")
    return lines


def _opening(graph: ArgumentGraph, screen: Screen) -> list[str]:
    judged = [(verdict(graph), "" if has_no_argument(graph) else DIM)]
    return [*source_lines(graph, screen), *(screen.lines(judged, "", "") if judged[0][0] else ())]


def _parts(row: Row, style: str) -> list[tuple[str, str]]:
    unit = row.unit
    tie = row.link.label if row.link else unit.stance
    head = [(f"{unit.label}:", style)]
    if tie:
        head = [
            (unit.label, style),
            (f"({tie.lower() if tie == unit.stance else tie}):", side_style(tie)),
        ]
    return [*(part for part in head if part[0]), (unit.text, "")]


def _notes(*notes: str) -> list[tuple[str, str]]:
    """Those that are not empty, in one pair of brackets."""
    joined = ", ".join(filter(None, notes))
    return [(f"[{joined}]", DIM)] if joined else []
