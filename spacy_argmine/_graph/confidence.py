"""Leaving out what a model is unsure of."""

from .._errors import ArgmineError
from .editing import with_units
from .graph import ArgumentGraph


def check_min_score(min_score: float) -> None:
    if not 0 <= min_score <= 1:
        raise ArgmineError(f"the least score must be from 0 to 1, not {min_score}")


def sure_part(graph: ArgumentGraph, min_score: float) -> ArgumentGraph:
    """The units and relations that reach `min_score`. A relation goes with either of its units."""
    if not min_score:
        return graph
    units = {unit.id: unit for unit in graph.units if unit.score >= min_score}
    return with_units(graph, units, (r for r in graph.relations if r.score >= min_score))
