"""Where one graph of a text departs from another."""

from collections.abc import Iterator
from typing import NamedTuple

from .._graph.graph import ArgumentGraph
from .._graph.units import Unit
from .agreement import match_units, word_ranges


class Differences(NamedTuple):
    #: By its id, how a unit differs from the other graph's.
    units: dict[int, str]
    #: The source and target of each link that the other graph lacks.
    links: set[tuple[int, int]]


def differences(graph: ArgumentGraph, other: ArgumentGraph, absent: str) -> Differences:
    """`absent` is the word for a unit that `other` lacks."""
    ours, theirs = word_ranges(graph), word_ranges(other)
    twins = dict(match_units(graph, other, ours, theirs))

    def faults(unit: Unit) -> Iterator[str]:
        twin = other.units[twins[unit.id]]
        if ours[unit.id] != theirs[twin.id]:
            yield "span differs"
        if (unit.label, unit.stance) != (twin.label, twin.stance):
            yield "label differs" if unit.label != twin.label else "stance differs"

    notes = {u.id: ", ".join(faults(u)) if u.id in twins else absent for u in graph.units}
    known = {(r.source.id, r.target.id, r.label) for r in other.relations}
    links = {
        (r.source.id, r.target.id)
        for r in graph.relations
        if (twins.get(r.source.id), twins.get(r.target.id), r.label) not in known
    }
    return Differences({unit: note for unit, note in notes.items() if note}, links)
