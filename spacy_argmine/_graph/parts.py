"""The graph of a part of a text."""

from collections.abc import Iterable
from dataclasses import replace

from .graph import ArgumentGraph
from .units import Unit

#: A range of the original text, or new text.
Piece = tuple[int, int] | str


def compose(graph: ArgumentGraph, pieces: Iterable[Piece], id: str | None = None) -> ArgumentGraph:
    """Join the pieces, with the units that lie inside one and the relations between those."""
    text = ""
    units: dict[int, Unit] = {}
    for piece in pieces:
        if isinstance(piece, str):
            text += piece
            continue
        shift = len(text) - piece[0]
        text += graph.text[slice(*piece)]
        for unit in graph.units:
            if piece[0] <= unit.start and unit.end <= piece[1]:
                start, end = unit.start + shift, unit.end + shift
                fragments = tuple((a + shift, b + shift) for a, b in unit.fragments)
                units[unit.id] = replace(unit, start=start, end=end, fragments=fragments)
    relations = [
        replace(r, source=units[r.source.id], target=units[r.target.id])
        for r in graph.relations
        if r.source.id in units and r.target.id in units
    ]
    return ArgumentGraph(text, units.values(), relations, id=id)
