"""What the report shows of one graph: its marked text and its map."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from .._graph.graph import ArgumentGraph
from .._graph.units import Unit
from .._metrics.differences import Differences
from .about import has_no_argument, verdict
from .markup import unit_classes
from .rows import kinds
from .svg import NO_DIFFERENCES, Map, Piece


class Stretch(NamedTuple):
    """Text that lies in the same units throughout. Outside any, it has no classes."""

    text: str
    classes: str = ""
    differs: bool = False
    #: The numbers and labels of the units that begin here.
    tag: str = ""


@dataclass(frozen=True)
class Section:
    """A text beside its map. Each is laid out only as it is written."""

    graph: ArgumentGraph
    differing: Differences = NO_DIFFERENCES
    heading: str = ""

    @property
    def verdict(self) -> str:
        return verdict(self.graph)

    @property
    def has_map(self) -> bool:
        return not has_no_argument(self.graph)

    def pieces(self) -> list[Piece]:
        return Map(self.graph, self.differing).pieces() if self.graph.units else []

    def stretches(self) -> Iterator[Stretch]:
        """Where units overlap, the text belongs to them all, and has the last one's colour."""
        graph = self.graph
        starting: dict[int, list[tuple[Unit, int]]] = defaultdict(list)
        for unit in graph.units:
            for start, end in unit.fragments or [(unit.start, unit.end)]:
                starting[start].append((unit, end))
        ends = {end for pieces in starting.values() for _, end in pieces}
        numbers, near = kinds(graph), unit_classes(graph)
        active: list[tuple[Unit, int]] = []
        for start, end in pairwise(sorted({0, len(graph.text), *starting, *ends})):
            active = [piece for piece in active if piece[1] > start] + starting.get(start, [])
            text, units = graph.text[start:end], [unit for unit, _ in active]
            if not units:
                yield Stretch(text)
                continue
            yield Stretch(
                text,
                " ".join([f"k{numbers[units[-1].label]}", *(near[unit.id] for unit in units)]),
                any(unit.id in self.differing.units for unit in units),
                " ".join(f"{unit.id + 1} {unit.label}" for unit in units if unit.start == start),
            )
