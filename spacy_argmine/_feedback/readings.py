"""What a graph shows of each thing that an argument needs, and how likely the text has it."""

from collections.abc import Iterable, Mapping
from itertools import pairwise
from math import prod
from typing import NamedTuple

from .._graph import roles
from .._graph.graph import ArgumentGraph
from .._graph.rule_links import has_links, linked_by_rule
from .._graph.sides import sides_of
from .._graph.units import CERTAIN, Unit
from .._graph.vocabulary import polarity
from .._text.lines import Paragraphs
from .._text.paragraphs import find_paragraphs
from .._text.similarity import content_stems

LINES = POSITION, REASONS, SUPPORT, COUNTER, ANSWER, CONCLUSION = (
    "position",
    "reasons",
    "support",
    "counter-argument",
    "answer",
    "conclusion",
)
#: A line that cannot be found without another.
NEEDS = {SUPPORT: REASONS, ANSWER: COUNTER}
#: A shorter last paragraph is taken for a signature.
_SIGNATURE_WORDS = 7
#: Without three paragraphs, these shares of a text are its opening and its close.
_EDGE = 0.25
#: The content words that a claim shares with the position if it returns to it.
_ECHO = 2


class Reading(NamedTuple):
    is_shown: bool
    #: That the text has it. The order of these matters more than their size.
    chance: float
    #: The units that show it, the best first. If it is not shown, those that lack it.
    units: list[Unit]


def paragraphs(text: str, found: Paragraphs | None = None) -> list[tuple[int, int]]:
    """Without the title."""
    found = found or find_paragraphs(text)
    bounds = list(pairwise([*found.starts, len(text)]))[found.titled :]
    return [(start, start + len(text[start:end].rstrip())) for start, end in bounds]


def body(text: str, found: Paragraphs | None = None) -> tuple[int, int]:
    """Where the introduction ends, and where the close begins."""
    whole = paragraphs(text, found)
    full = [(a, b) for a, b in whole if len(text[a:b].split()) >= _SIGNATURE_WORDS]
    if len(full) > 2:
        return full[0][1], full[-1][0]
    start, end = (whole[0][0], whole[-1][1]) if whole else (0, 0)
    return start + int(_EDGE * (end - start)), end - int(_EDGE * (end - start))


def is_annotated(graph: ArgumentGraph) -> bool:
    return all(unit.score == CERTAIN for unit in graph.units) and not graph.checks


def is_objection(graph: ArgumentGraph, unit: Unit) -> bool:
    links = graph._outgoing.get(unit, ())
    return polarity(unit.stance) < 0 or any(polarity(link.label) < 0 for link in links[-1:])


def read(
    graph: ArgumentGraph,
    chances: Mapping[str, float] | None = None,
    edges: tuple[int, int] | None = None,
) -> dict[str, Reading]:
    """`chances` are a model's own that the text has some roles. `edges` are those of the text's
    `body`, if they are at hand."""
    graph = graph if has_links(graph) else linked_by_rule(graph)
    sides, (opening, close) = sides_of(graph), edges or body(graph.text)
    objections = [
        unit
        for unit in graph.units
        if unit.role == roles.COUNTERCLAIM or (sides[unit.id] < 0 and is_objection(graph, unit))
    ]
    answers = {unit.id: unit for objection in objections for unit in graph.attackers(objection)}
    answers |= {unit.id: unit for unit in graph.units if unit.role == roles.REBUTTAL}
    closing = _conclusions(graph, sides, close)
    others = {unit.id for unit in (*objections, *closing)}
    reasons = [unit for unit in _reasons(graph, sides) if unit.id not in others]
    positions = [unit for unit in graph.theses if unit.end <= close] or graph.theses

    def reading(role: str, units: Iterable[Unit]) -> Reading:
        best = sorted(units, key=lambda unit: -unit.score)
        return Reading(bool(best), (chances or {}).get(role, _any(best)), best)

    return {
        POSITION: reading(roles.THESIS, positions),
        REASONS: reading(roles.CLAIM, reasons),
        SUPPORT: _support(graph, reasons, opening, close),
        COUNTER: reading(roles.COUNTERCLAIM, objections),
        ANSWER: reading(roles.REBUTTAL, answers.values()),
        CONCLUSION: reading(roles.CONCLUSION, closing),
    }


def _any(units: Iterable[Unit]) -> float:
    return 1 - prod(1 - unit.score for unit in units)


def _reasons(graph: ArgumentGraph, sides: Mapping[int, int]) -> list[Unit]:
    """The writer's claims, or without any, the premises that support the position directly."""
    claims = [unit for unit in graph.units if unit.role == roles.CLAIM and sides[unit.id] > 0]
    # A scheme with leads and conclusions, such as PERSUADE's, calls every reason a claim.
    if claims or any(unit.role in (roles.LEAD, roles.CONCLUSION) for unit in graph.units):
        return claims
    return _direct_support(graph)


def _direct_support(graph: ArgumentGraph) -> list[Unit]:
    links = (r for r in graph.relations if r.target.role == roles.THESIS and polarity(r.label) > 0)
    return [r.source for r in links if r.source.role == roles.PREMISE]


def _support(graph: ArgumentGraph, reasons: list[Unit], opening: int, close: int) -> Reading:
    """An introduction may list the reasons, and a close may repeat them, without support."""
    backing = {reason.id: graph.supporters(reason) for reason in reasons}
    argued = [reason for reason in reasons if opening <= reason.start < close]
    given = [unit for units in backing.values() for unit in units]
    if reasons and not argued and not given:
        given = [unit for unit in _direct_support(graph) if unit.id not in backing]
    bare = [reason for reason in (argued if given else reasons) if not backing[reason.id]]
    if bare or not given:
        bare.sort(key=lambda unit: -unit.score)
        return Reading(False, 1 - _any(bare), bare)
    weakest = min((_any(backing[reason.id]) for reason in argued), default=_any(given))
    return Reading(True, weakest, sorted(given, key=lambda unit: -unit.score))


def _conclusions(graph: ArgumentGraph, sides: Mapping[int, int], close: int) -> list[Unit]:
    """Without that role: a thesis in the close, or a claim there that echoes an earlier one."""
    if own := [unit for unit in graph.units if unit.role == roles.CONCLUSION]:
        return own
    if not any(unit.end <= close for unit in graph.units):
        return []
    return [
        unit
        for unit in graph.units
        if unit.end > close
        and unit.start > graph.units[0].start
        and (
            unit.role == roles.THESIS
            or (unit.role == roles.CLAIM and sides[unit.id] > 0 and returns(graph, unit, _ECHO))
        )
    ]


def returns(graph: ArgumentGraph, unit: Unit, least: int = 1) -> bool:
    """Whether a unit shares content words with an earlier thesis."""
    earlier = (content_stems(thesis.text) for thesis in graph.theses if thesis.end <= unit.start)
    return any(len(stems & content_stems(unit.text)) >= least for stems in earlier)
