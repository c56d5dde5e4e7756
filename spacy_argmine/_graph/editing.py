"""New graphs from old: with other units, for a part of the text, or for an edited text."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping
from itertools import accumulate
from typing import Any, NamedTuple

from .graph import ArgumentGraph
from .units import Relation, Unit, changed

#: A range of the original text, or new text.
Piece = tuple[int, int] | str


class Edit(NamedTuple):
    """Replace `text[start:end]`."""

    start: int
    end: int
    new: str = ""


def with_units(
    graph: ArgumentGraph,
    units: Mapping[int, Unit],
    relations: Iterable[Relation] | None = None,
    **changes: Any,
) -> ArgumentGraph:
    """The graph with each unit replaced by the one that `units` has under its id.

    Its relations, or else these `relations` between its units, follow. A unit that is not
    replaced is dropped with its relations. `changes` are further arguments of the graph.
    """
    rebound = [
        changed(r, source=units[r.source.id], target=units[r.target.id])
        for r in (graph.relations if relations is None else relations)
        if r.source.id in units and r.target.id in units
    ]
    return graph._replace(units=units.values(), relations=rebound, **changes)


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
                units[unit.id] = changed(unit, start=start, end=end, fragments=fragments)
    of_the_whole: dict[str, Any] = {"topic": None, "passages": (), "argues": None, "checks": None}
    return with_units(graph, units, text=text, id=id, **of_the_whole)


def apply_edits(graph: ArgumentGraph, edits: Iterable[Edit]) -> ArgumentGraph:
    """Edit the text and move the units along. Units whose text is all deleted are dropped."""
    edits = sorted(edits)
    ends = [edit.end for edit in edits]
    shifts = [0, *accumulate(len(edit.new) - (edit.end - edit.start) for edit in edits)]
    kept_from = [0, *ends]
    text = "".join(
        graph.text[at : e.start] + e.new for at, e in zip(kept_from, edits, strict=False)
    )
    text += graph.text[kept_from[-1] :]

    def moved(offset: int) -> int:
        done = bisect_right(ends, offset)
        return (min(offset, edits[done].start) if done < len(edits) else offset) + shifts[done]

    units: dict[int, Unit] = {}
    for unit in graph.units:
        start, end = moved(unit.start), moved(unit.end)
        if start < end:
            units[unit.id] = changed(unit, start=start, end=end, text="", fragments=())
    return with_units(graph, units, text=text, topic=None, passages=())
