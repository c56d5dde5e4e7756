"""How often the checklist on a model's graph is right, and the limits that make it so."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from math import sqrt
from typing import Any

from .._feedback.feedback import feedback_on
from .._feedback.readings import COUNTER, LINES, NEEDS, Reading, read
from .._feedback.verdicts import decide
from .._graph.graph import ArgumentGraph
from .._graph.vocabulary import FOUND, MISSING, UNSURE

#: How often a verdict must be right, less one standard error. Nothing is said on fewer cases.
_PRECISION, _FOR_A_MISSING_COUNTER, _MIN_CASES = 0.8, 0.9, 10
#: So that another batch's rounding does not carry the last case past its limit.
_ROUNDING = 1e-4


def score_checklist(pairs: Iterable[tuple[ArgumentGraph, ArgumentGraph]]) -> dict[str, Any]:
    """For pairs of gold and predicted. A predicted graph without units is unsure of every line.

    `commoner` is how often the commoner answer is right, and `quoted` how often the first
    quotation of a line that is rightly found shares half of itself or of a gold unit of that line.
    """
    counts: dict[str, Counter[Any]] = {line: Counter() for line in LINES}
    for gold, predicted in pairs:
        checks = {check.code: check for check in feedback_on(predicted).checklist}
        for line, truth in read(gold).items():
            status = checks[line].status if checks else UNSURE
            counts[line][status, truth.is_shown] += 1
            if status == FOUND and truth.is_shown:
                quote = checks[line].quotes[0]
                counts[line]["quoted"] += any(
                    2 * (min(quote.end, u.end) - max(quote.start, u.start))
                    >= min(len(quote.text), len(u.text))
                    for u in truth.units
                )
    return {line: _scores(count) for line, count in counts.items()}


def _scores(count: Counter[Any]) -> dict[str, Any]:
    found, missing, unsure = (count[s, True] + count[s, False] for s in (FOUND, MISSING, UNSURE))
    total = found + missing + unsure
    lacking = sum(count[status, False] for status in (FOUND, MISSING, UNSURE))
    shares = {
        "found_precision": (count[FOUND, True], found),
        "missing_precision": (count[MISSING, False], missing),
        "missing_recall": (count[MISSING, False], lacking),
        "right": (count[FOUND, True] + count[MISSING, False], found + missing),
        "commoner": (max(lacking, total - lacking), total),
        "quoted": (count["quoted"], count[FOUND, True]),
    }
    ratios = {name: part / whole if whole else None for name, (part, whole) in shares.items()}
    return {FOUND: found, MISSING: missing, UNSURE: unsure, "lacking": lacking, **ratios}


def fit_limits(
    golds: Sequence[ArgumentGraph], readings: Sequence[Mapping[str, Reading]]
) -> dict[str, list[float | None]]:
    """The limits with which each verdict is given most often, and is still right often enough."""
    limits: dict[str, list[float | None]] = {}
    truths = list(map(read, golds))
    for line in LINES:
        cases = [
            (own[line], truth[line].is_shown)
            for own, truth in zip(readings, truths, strict=True)
            if line not in NEEDS or decide(own, limits)[NEEDS[line]] == FOUND
        ]
        absent = sorted((r.chance, not is_true) for r, is_true in cases if not r.is_shown)
        shown = sorted(((r.chance, is_true) for r, is_true in cases if r.is_shown), reverse=True)
        most = _limit(absent, _FOR_A_MISSING_COUNTER if line == COUNTER else _PRECISION)
        least = _limit(shown, _PRECISION)
        limits[line] = [_eased(most, _ROUNDING), _eased(least, -_ROUNDING)]
    return limits


def _eased(limit: float | None, step: float) -> float | None:
    return None if limit is None else round(limit + step, 5)


def _limit(cases: Sequence[tuple[float, bool]], wanted: float) -> float | None:
    """The chance of the last case to give the verdict on. The surest come first."""
    limit, right = None, 0
    for number, (chance, is_right) in enumerate(cases, 1):
        right += is_right
        precision = right / number
        is_last_of_equals = number == len(cases) or cases[number][0] != chance
        is_enough = precision - sqrt(precision * (1 - precision) / number) >= wanted
        if number >= _MIN_CASES and is_right and is_last_of_equals and is_enough:
            limit = chance
    return limit
