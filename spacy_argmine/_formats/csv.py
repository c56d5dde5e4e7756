"""A table of units and one of relations."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from .._graph.graph import ArgumentGraph
from .._io.output import Files

if TYPE_CHECKING:
    pass
from .._io.spreadsheets import csv_bytes


def csv_files(graphs: Iterable[ArgumentGraph], lang: str) -> Files:
    units: list[Sequence[Any]] = [
        ("document", "unit", "start", "end", "label", "stance", "score", "text")
    ]
    relations: list[Sequence[Any]] = [
        ("document", "source", "target", "label", "score", "source_text", "target_text")
    ]
    for number, graph in enumerate(graphs, 1):
        name = graph.id or number
        units += [
            (name, u.id, u.start, u.end, u.label, u.stance, u.score, u.text) for u in graph.units
        ]
        relations += [
            (name, r.source.id, r.target.id, r.label, r.score, r.source.text, r.target.text)
            for r in graph.relations
        ]
    yield "units.csv", csv_bytes(units)
    yield "relations.csv", csv_bytes(relations)
