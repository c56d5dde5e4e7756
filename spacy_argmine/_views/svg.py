"""An argument map in SVG. It grows downwards only, so that it stays legible at any size."""

import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from .._graph.graph import ArgumentGraph
from .._graph.units import Relation
from .._graph.vocabulary import polarity
from .._metrics.differences import Differences
from .markup import escape, stylesheet, unit_classes
from .rows import Row, kinds, tree_rows

WIDTH = 400
_INDENT, _MAX_DEPTH, _MARGIN, _GAP, _PADDING, _LINE = 30, 5, 2, 10, 8, 17
#: Room on the right for links that are no branch of the tree.
_LANES, _LANE = 4, 6
#: A page prints whole pieces of at most this height.
_PIECE = 420
NO_DIFFERENCES = Differences({}, set())


@dataclass(frozen=True)
class _Shape:
    top: int
    bottom: int
    markup: str


@dataclass(frozen=True)
class _Box:
    left: int
    right: int
    top: int
    bottom: int


class Map:
    """A node has its `unit_classes`, and a link the class `uN` of both its units."""

    def __init__(self, graph: ArgumentGraph, differences: Differences = NO_DIFFERENCES) -> None:
        self._differences, self._kinds = differences, kinds(graph)
        self._classes = unit_classes(graph)
        self._boxes: dict[int, _Box] = {}
        self._nodes: list[_Shape] = []
        rows = list(tree_rows(graph))
        is_branch = [not row.is_repeat and row.depth <= _MAX_DEPTH for row in rows]
        self._right = WIDTH - _MARGIN - (0 if all(is_branch) else 18 + _LANES * _LANE)
        self.height = _GAP // 2
        for row in rows:
            if not row.is_repeat:
                self._add_node(row)
        self._links = [
            self._link(row.link, None if branch else number % _LANES)
            for number, (row, branch) in enumerate(zip(rows, is_branch, strict=True))
            if row.link is not None
        ]
        # The farthest first, so that nearer branches are drawn over their common stem.
        self._links.sort(key=lambda link: -link.bottom)

    def markup(self, top: int = 0, bottom: int | None = None) -> str:
        bottom = self.height if bottom is None else bottom
        shapes = (*self._links, *self._nodes)
        return "".join(s.markup for s in shapes if s.top < bottom and top < s.bottom)

    def pieces(self) -> Iterator[str]:
        """As `svg` elements to stack, cut between nodes."""
        cuts = [0]
        for node in self._nodes[1:]:
            if node.bottom - cuts[-1] > _PIECE:
                cuts.append(node.top - _GAP // 2)
        for top, bottom in pairwise([*cuts, self.height]):
            yield f'<svg viewBox="0 {top} {WIDTH} {bottom - top}">{self.markup(top, bottom)}</svg>'

    def _add_node(self, row: Row) -> None:
        unit, left, top = row.unit, _MARGIN + _INDENT * min(row.depth, _MAX_DEPTH), self.height
        note = self._differences.units.get(unit.id)
        words = [f"{unit.id + 1} {unit.label}", row.link.label if row.link else unit.stance, note]
        if row.link and (unit.id, row.link.target.id) in self._differences.links and not note:
            words.append("link differs")
        room = self._right - left - 2 * _PADDING
        caption = _wrap(" · ".join(filter(None, words)), room - 30)
        lines = [(' class="caption"', line) for line in caption]
        lines += [("", line) for line in _wrap(unit.text, room)]
        box = self._boxes[unit.id] = _Box(left, self._right, top, top + _LINE * len(lines) + 10)
        texts = (
            f'<text{kind} x="{left + _PADDING}" y="{top + _LINE * i}">{escape(line)}</text>'
            for i, (kind, line) in enumerate(lines, 1)
        )
        score = f'<text class="score" x="{box.right - _PADDING}" y="{top + _LINE}">'
        classes = f"node k{self._kinds[unit.label]} {self._classes[unit.id]}"
        classes += " differs" * any(words[2:])
        markup = (
            f'<g class="{classes}" tabindex="0"><rect x="{left}" y="{top}" rx="5" '
            f'width="{box.right - left}" height="{box.bottom - top}"/>{" ".join(texts)}'
            f"{f' {score}{unit.score:.2f}</text>' * (unit.score < 1)}</g>"
        )
        self._nodes.append(_Shape(top, box.bottom, markup))
        self.height = box.bottom + _GAP

    def _link(self, link: Relation, lane: int | None) -> _Shape:
        """A branch runs left and up to its target. Any other link runs round on the right."""
        source, target = self._boxes[link.source.id], self._boxes[link.target.id]
        y = source.top + 14
        if lane is None:
            x, end = source.left - 9, target.bottom
            # Drawn from the target, so that the dashes of links on one stem coincide.
            line = f"M{target.left + 9} {end}V{y}H{source.left}"
            tip = f"M{target.left + 5} {end + 6}l4 -6l4 6"
        else:
            x, end = source.right + 9, target.bottom - 9
            line = f"M{source.right} {y}H{x + 9 + lane * _LANE}V{end}H{target.right}"
            tip = f"M{target.right + 6} {end - 4}l-6 4l6 4"
        side = polarity(link.label)
        sign = f"M{x - 3.5} {y}h7" * bool(side) + f"M{x} {y - 3.5}v7" * (side > 0)
        markup = (
            f'<g class="link{" attack" * (side < 0)} u{link.source.id} u{link.target.id}">'
            f"<title>{escape(link.label)}{f' {link.score:.2f}' * (link.score < 1)}</title>"
            f'<path class="line" d="{line}"/><path d="{tip}"/><circle cx="{x}" cy="{y}" r="6.5"/>'
            f'<path class="sign" d="{sign}"/></g>'
        )
        return _Shape(min(y, end), max(y, end), markup)


def render_svg(graphs: Iterable[ArgumentGraph]) -> Iterator[str]:
    """One image, with each document's map below the one before."""
    parts, height = [], 0
    for graph in graphs:
        for line in _wrap(graph.id or "", WIDTH * 0.8):
            parts.append(f'<text class="name" x="2" y="{height + 18}">{escape(line)}</text>')
            height += 24
        drawn = Map(graph)
        parts.append(f'<g transform="translate(0 {height})">{drawn.markup()}</g>')
        height += drawn.height
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="argmine" width="{WIDTH}" '
        f'height="{height}" viewBox="0 0 {WIDTH} {height}">\n<style>{stylesheet("map")}</style>\n'
        f'<rect width="100%" height="100%" fill="#fff"/>\n'
    )
    yield "\n".join([*parts, "</svg>\n"])


def _wrap(text: str, room: float) -> list[str]:
    """SVG does not wrap. Widths are Arial's at 13 pixels, guessed on the generous side."""
    lines: list[str] = []
    used = room
    for word in text.split():
        widths = list(map(_width, word))
        if used + 4 + sum(widths) > room:
            lines.append("")
            used = 0
        else:
            lines[-1] += " "
            used += 4
        for character, width in zip(word, widths, strict=True):
            if used + width > room:
                lines.append("")
                used = 0
            lines[-1] += character
            used += width
    return lines


def _width(character: str) -> float:
    if character in "fijlrtI.,:;!'()-":
        return 4.4
    if character in "mwMW@%" or unicodedata.east_asian_width(character) in "WF":
        return 13 if character.isascii() else 17 if ord(character) > 0xFFFF else 13.5
    return 9.8 if character.isupper() else 7.4 if character.isascii() else 8.5
