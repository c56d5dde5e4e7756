"""Whose side each unit is on, following stances, supports and attacks from the roots."""

from collections.abc import Iterator

from .graph import ArgumentGraph
from .roles import THESIS
from .units import Unit
from .vocabulary import polarity


def levels(graph: ArgumentGraph) -> Iterator[list[tuple[Unit, int]]]:
    """From the roots down: each unit, with 1 if it is on the writer's side and else -1."""
    level = [(root, polarity(root.stance) or 1) for root in graph.roots]
    seen: set[int] = set()
    while level := [item for item in dict(level).items() if item[0].id not in seen]:
        seen.update(unit.id for unit, _ in level)
        yield level
        # Every thesis has the same claims, so only the last is asked for them.
        last = next((unit for unit, _ in reversed(level) if unit.role == THESIS), None)
        level = [
            (source, side * sign)
            for unit, side in level
            for sign in (1, -1)
            for source in graph._sources(unit, sign, with_claims=unit is last)
        ]


def sides_of(graph: ArgumentGraph) -> dict[int, int]:
    """By unit id. A unit that no root leads to counts as the writer's."""
    sides = {unit.id: side for level in levels(graph) for unit, side in level}
    return {unit.id: sides.get(unit.id, 1) for unit in graph.units}
