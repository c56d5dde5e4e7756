"""Links for a scheme that has roles but no links, from the order of the units."""

from bisect import bisect_right

from .._text.paragraphs import find_paragraphs
from .._text.similarity import content_stems
from .graph import ArgumentGraph
from .roles import CLAIM, COUNTERCLAIM, PREMISE, REBUTTAL
from .units import Relation, Unit, changed
from .vocabulary import AGAINST, ATTACKS, FOR, SUPPORTS

_POINTS = (CLAIM, COUNTERCLAIM, REBUTTAL)
STANCES = {CLAIM: FOR, COUNTERCLAIM: AGAINST}
#: How many units away a target is looked for.
_REACH = 30


def has_links(graph: ArgumentGraph) -> bool:
    return bool(graph.relations) or any(unit.stance for unit in graph.units)


def linked_by_rule(graph: ArgumentGraph) -> ArgumentGraph:
    """A claim is for the thesis and a counterclaim against it. A rebuttal attacks the nearest
    counterclaim, and a premise supports the nearest point. A link scores as its lesser unit."""
    starts = find_paragraphs(graph.text).starts
    paragraphs = [bisect_right(starts, unit.start) for unit in graph.units]
    targets: dict[int, Unit] = {}
    for unit in graph.units:
        before = graph.units[max(unit.id - _REACH, 0) : unit.id][::-1]
        following = graph.units[unit.id + 1 : unit.id + _REACH]
        after = [other for other in following if paragraphs[other.id] == paragraphs[unit.id]]
        if unit.role == REBUTTAL:
            options = [other for other in (*before, *after) if other.role == COUNTERCLAIM]
        elif unit.role == PREMISE:
            own = [other for other in before if paragraphs[other.id] == paragraphs[unit.id]]
            options = [other for other in (*own, *after) if other.role in _POINTS]
            options = options or _earlier_points(unit, before) or graph.theses
        else:
            continue
        if options:
            targets[unit.id] = options[0]
    units = [changed(unit, stance=_stance(unit, unit.id in targets)) for unit in graph.units]
    relations = [
        Relation(
            units[source],
            units[target.id],
            ATTACKS if units[source].role == REBUTTAL else SUPPORTS,
            min(units[source].score, target.score),
        )
        for source, target in targets.items()
    ]
    return graph._replace(units=units, relations=relations)


def _earlier_points(premise: Unit, before: list[Unit]) -> list[Unit]:
    """For a paragraph without a point: the earlier ones, by the words that they share with it."""
    points = [unit for unit in before if unit.role in _POINTS]
    stems = content_stems(premise.text)

    def likeness(point: Unit) -> float:
        own = content_stems(point.text)
        return len(own & stems) / (len(own) + 1)

    return sorted(points, key=likeness, reverse=True)


def _stance(unit: Unit, is_linked: bool) -> str | None:
    if is_linked or unit.role not in _POINTS:
        return None
    return STANCES.get(str(unit.role), FOR)
