"""An argument map in SVG. It grows downwards only, so that it stays legible at any size."""

import unicodedata
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from .._graph.graph import ArgumentGraph
from .._graph.units import Relation
from .._graph.vocabulary import polarity
from .._metrics.differences import Differences
from .about import page_at, verdict
from .markup import fill, unit_classes
from .rows import Row, kinds, tree_rows

WIDTH = 400
_INDENT, _MAX_DEPTH, _MARGIN, _GAP, _PADDING, _LINE = 30, 5, 2, 10, 8, 17
#: Room on the right for links that are no branch of the tree.
_LANES, _LANE = 4, 6
#: A page prints whole pieces of at most this height.
_PIECE = 420
NO_DIFFERENCES = Differences({}, set())


class _Line(NamedTuple):
    text: str
    x: int
    y: int
    #: Its class in map.css.
    style: str


class _Node(NamedTuple):
    left: int
    right: int
    top: int
    bottom: int
    lines: list[_Line]
    classes: str
    differs: bool


class _Link(NamedTuple):
    """`line`, `tip` and `sign` are paths. The sign stands in a circle at `x` and `y`."""

    relation: Relation
    attacks: bool
    top: int
    bottom: int
    x: int
    y: int
    line: str
    tip: str
    sign: str


class Piece(NamedTuple):
    """A horizontal strip of a map, with all that reaches into it."""

    top: int
    width: int
    height: int
    links: list[_Link]
    nodes: list[_Node]


class Map:
    """A node has its `unit_classes`, and a link the class `uN` of both its units."""

    def __init__(self, graph: ArgumentGraph, differences: Differences = NO_DIFFERENCES) -> None:
        self._graph, self._differences, self._kinds = graph, differences, kinds(graph)
        self._classes = unit_classes(graph)
        #: By unit id, from the top down.
        self._nodes: dict[int, _Node] = {}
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

    def piece(self, top: int, bottom: int) -> Piece:
        links = [link for link in self._links if link.top < bottom and top < link.bottom]
        nodes = [node for node in self._nodes.values() if node.top < bottom and top < node.bottom]
        return Piece(top, WIDTH, bottom - top, links, nodes)

    def pieces(self) -> list[Piece]:
        """To be stacked. They are cut between nodes."""
        cuts = [0]
        for node in list(self._nodes.values())[1:]:
            if node.bottom - cuts[-1] > _PIECE:
                cuts.append(node.top - _GAP // 2)
        return [self.piece(top, bottom) for top, bottom in pairwise([*cuts, self.height])]

    def _add_node(self, row: Row) -> None:
        unit, left, top = row.unit, _MARGIN + _INDENT * min(row.depth, _MAX_DEPTH), self.height
        tie, note = row.link.label if row.link else unit.stance, self._difference(row)
        words = [f"{unit.id + 1} {unit.label}", tie, page_at(self._graph, unit.start), note]
        room = self._right - left - 2 * _PADDING
        texts = [(text, "caption") for text in _wrap(" · ".join(filter(None, words)), room - 30)]
        texts += [(text, "") for text in _wrap(unit.text, room)]
        lines = [
            _Line(text, left + _PADDING, top + _LINE * number, style)
            for number, (text, style) in enumerate(texts, 1)
        ]
        if unit.score < 1:
            lines.append(_Line(f"{unit.score:.2f}", self._right - _PADDING, top + _LINE, "score"))
        bottom = top + _LINE * len(texts) + 10
        classes = f"k{self._kinds[unit.label]} {self._classes[unit.id]}"
        self._nodes[unit.id] = _Node(left, self._right, top, bottom, lines, classes, bool(note))
        self.height = bottom + _GAP

    def _difference(self, row: Row) -> str:
        if note := self._differences.units.get(row.unit.id):
            return note
        if row.link and (row.unit.id, row.link.target.id) in self._differences.links:
            return "link differs"
        return ""

    def _link(self, link: Relation, lane: int | None) -> _Link:
        """A branch runs left and up to its target. Any other link runs round on the right."""
        source, target = self._nodes[link.source.id], self._nodes[link.target.id]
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
        side, minus = polarity(link.label), f"M{x - 3.5} {y}h7"
        sign = {1: f"{minus}M{x} {y - 3.5}v7", -1: minus, 0: ""}[side]
        return _Link(link, side < 0, min(y, end), max(y, end), x, y, line, tip, sign)


def render_svg(graphs: Iterable[ArgumentGraph]) -> Iterator[str]:
    """One image, with each document's map below the one before."""
    maps, height = [], 0
    for graph in graphs:
        heading = []
        for text in _wrap(graph.id or "", WIDTH * 0.8):
            heading.append(_Line(text, _MARGIN, height + 18, "name"))
            height += 24
        for text in _wrap(verdict(graph), WIDTH - 2 * _MARGIN):
            heading.append(_Line(text, _MARGIN, height + 13, "verdict"))
            height += _LINE
        drawn = Map(graph)
        maps.append((heading, height, drawn.piece(0, drawn.height)))
        height += drawn.height
    return fill("image.svg", width=WIDTH, height=height, maps=maps)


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
