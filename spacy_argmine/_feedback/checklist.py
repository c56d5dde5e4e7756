"""The checklist, with what works and the next step."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from .._graph.graph import ArgumentGraph
from .._graph.roles import CONCLUSION as CONCLUDES
from .._graph.units import Unit
from .._graph.vocabulary import FOUND, MISSING, UNSURE
from .._text.similarity import content_stems
from .readings import ANSWER, CONCLUSION, COUNTER, POSITION, REASONS, SUPPORT, Reading, returns
from .verdicts import statuses_of
from .wording import quoted

TASK = "task"
#: What is rarer is praised first.
_PRAISE = (ANSWER, COUNTER, SUPPORT, POSITION, CONCLUSION, REASONS)
_URGENCY = (TASK, POSITION, REASONS, SUPPORT, CONCLUSION, COUNTER, ANSWER)
#: The line whose words a next step quotes.
_QUOTES_FROM = {COUNTER: POSITION, CONCLUSION: POSITION, ANSWER: COUNTER, SUPPORT: SUPPORT}
_STRENGTHS, _REASONS = 2, 3


@dataclass(frozen=True)
class Quote:
    """The writer's own words, by character offsets."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Check:
    """A line of the checklist. Its `status` is "found", "missing" or "unsure".

    `quotes` show what was found, or may have been. For support that is not found, they are the
    reasons that lack it.
    """

    code: str
    status: str
    title: str
    message: str
    quotes: tuple[Quote, ...] = ()


def quote_of(unit: Unit) -> Quote:
    return Quote(unit.start, unit.end, unit.text)


def checklist(
    graph: ArgumentGraph,
    readings: Mapping[str, Reading],
    wording: Mapping[str, str],
    on_task: str | None = None,
) -> list[Check]:
    statuses = statuses_of(graph, readings)
    shown = {line: _shown(line, reading) for line, reading in readings.items()}
    if statuses[CONCLUSION] == FOUND and not _returns(graph, readings[CONCLUSION].units):
        statuses[CONCLUSION] = UNSURE
    if statuses[ANSWER] == MISSING:
        shown[ANSWER] = []
    if on_task is not None:
        statuses = {POSITION: statuses[POSITION], TASK: on_task} | statuses
    return [
        Check(
            line,
            status,
            wording[f"{line}.title"],
            wording[f"{line}.{status}"],
            tuple(map(quote_of, shown.get(line, ()))),
        )
        for line, status in statuses.items()
    ]


def _returns(graph: ArgumentGraph, closing: list[Unit]) -> bool:
    """A concluding statement may wander off. A restated thesis returns by being one."""
    is_telling = any(content_stems(thesis.text) for thesis in graph.theses)
    return not is_telling or any(u.role != CONCLUDES or returns(graph, u) for u in closing)


def _shown(line: str, reading: Reading) -> list[Unit]:
    if line != REASONS:
        return reading.units[:1]
    distinct: list[Unit] = []
    for unit in reading.units:
        if len(distinct) < _REASONS and not any(_repeats(unit, other) for other in distinct):
            distinct.append(unit)
    return sorted(distinct, key=lambda unit: unit.start)


def _repeats(a: Unit, b: Unit) -> bool:
    first, second = content_stems(a.text), content_stems(b.text)
    return len(first & second) > 0.7 * min(len(first), len(second))


def strengths(checks: Iterable[Check], wording: Mapping[str, str]) -> list[str]:
    found = {check.code for check in checks if check.status == FOUND}
    return [wording[f"{line}.strength"] for line in _PRAISE if line in found][:_STRENGTHS]


def next_step(checks: Iterable[Check], wording: Mapping[str, str]) -> str:
    """What is missing comes before what is in doubt, but nothing before a position and reasons."""
    by_line = {check.code: check for check in checks}
    ordered = [by_line[line] for line in _URGENCY if line in by_line]
    basics = [c for c in ordered if c.code in (POSITION, REASONS) and not c.quotes]
    lacking = [c for c in ordered if c.status == MISSING or c in basics]
    doubted = [c for c in ordered if c.status == UNSURE]
    if not lacking and doubted:
        # The writer may have done it, so it is theirs to check.
        return _with_quote(wording[f"{doubted[0].code}.unsure"], doubted[0])
    line = lacking[0].code if lacking else "complete"
    source = by_line[_QUOTES_FROM.get(line, REASONS)]
    quote = quoted(source.quotes[0].text) if source.quotes else ""
    return wording[f"{line}.next"].replace("{quote}", quote).strip()


def _with_quote(message: str, check: Check) -> str:
    return f"{message} {quoted(check.quotes[0].text)}" if check.quotes else message
