"""Found, missing or unsure, for each line of the checklist."""

from collections.abc import Mapping, Sequence

from .._graph.graph import ArgumentGraph
from .._graph.units import CERTAIN
from .._graph.vocabulary import FOUND, MISSING, UNSURE
from .readings import LINES, NEEDS, Reading, is_annotated

#: For each line: the greatest chance at which it is missing, and the least at which it is found.
#: None is never.
Limits = Mapping[str, Sequence[float | None]]
#: For a model that was never measured on the checklist.
_CAUTIOUS: Limits = dict.fromkeys(LINES, (None, 0.8))
_EXACT: Limits = dict.fromkeys(LINES, (1.0, 0.0))


def decide(readings: Mapping[str, Reading], limits: Limits) -> dict[str, str]:
    statuses = {}
    for line, reading in readings.items():
        most, least = limits.get(line, (None, None))
        if reading.is_shown:
            statuses[line] = FOUND if least is not None and reading.chance >= least else UNSURE
        else:
            statuses[line] = MISSING if most is not None and reading.chance <= most else UNSURE
    return _with_needs(statuses)


def statuses_of(graph: ArgumentGraph, readings: Mapping[str, Reading]) -> dict[str, str]:
    """The model's own verdicts, as far as the graph, which may have been corrected, agrees."""
    if is_annotated(graph):
        return decide(readings, _EXACT)
    if not graph.checks:
        return decide(readings, _CAUTIOUS)
    statuses = {}
    for line, reading in readings.items():
        if reading.is_shown and reading.units[0].score == CERTAIN:
            statuses[line] = FOUND
        else:
            agreeing = FOUND if reading.is_shown else MISSING
            statuses[line] = agreeing if graph.checks.get(line) == agreeing else UNSURE
    return _with_needs(statuses)


def _with_needs(statuses: dict[str, str]) -> dict[str, str]:
    return statuses | {
        line: statuses[needed] for line, needed in NEEDS.items() if statuses[needed] != FOUND
    }
