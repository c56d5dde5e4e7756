"""Metrics for matching statements to key points, and for grouping them. See `docs/points.md`."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from math import comb
from statistics import fmean

from .._graph.statements import Statement

#: A key point's name and a score, or None for a statement that was matched to nothing.
Match = tuple[str, float] | None
#: The score at which the shared task's script counts a missing match.
_MISSING = 0.99


def score_matches(golds: Sequence[Statement], matches: Sequence[Match]) -> dict[str, float]:
    """The mean average precision of Key Point Analysis 2021, over each topic and stance.

    Strictly an undecided pair is wrong, and relaxed it is right.
    """
    sides = defaultdict(list)
    for gold, match in zip(golds, matches, strict=True):
        sides[gold.pair.topic, gold.pair.scores.get("pro")].append((gold, match))
    return {
        f"map_{rule}": fmean(_precision(side, rule == "strict") for side in sides.values())
        for rule in ("strict", "relaxed")
        if sides
    }


def _precision(side: list[tuple[Statement, Match]], is_strict: bool) -> float:
    """Of the better-scored half: its average precision, times the share of it that is right."""
    from sklearn.metrics import average_precision_score  # slow to import

    def is_right(gold: Statement, point: str) -> bool:
        return point in (gold.points or ()) or not (is_strict or point in gold.other_points)

    half = sorted(side, key=lambda item: -item[1][1] if item[1] else 0)[: len(side) // 2]
    right = [match is not None and is_right(gold, match[0]) for gold, match in half]
    if not any(right):
        return 0.0
    scores = [match[1] if match else _MISSING for _, match in half]
    return float(average_precision_score(right, scores)) * fmean(right)


def score_groups(golds: Sequence[Statement], groups: Sequence[Hashable | None]) -> dict[str, float]:
    """Pairwise precision, recall and F1 over the statements that make exactly one point.

    Each is the mean over topics. A statement in the group None is together with no other.
    """
    topics = defaultdict(list)
    for gold, group in zip(golds, groups, strict=True):
        if gold.points is not None and len(gold.points) == 1:
            topics[gold.pair.topic].append((gold.points[0], group))
    each = []
    for rows in topics.values():
        grouped = [row for row in rows if row[1] is not None]
        right, found = _pairs(grouped), _pairs(group for _, group in grouped)
        wanted = _pairs(point for point, _ in rows)
        each.append(
            (right / (found or 1), right / (wanted or 1), 2 * right / (found + wanted or 1))
        )
    names = ("pairwise_precision", "pairwise_recall", "pairwise_f1")
    return dict(zip(names, map(fmean, zip(*each, strict=True)), strict=False))


def _pairs(labels: Iterable[Hashable]) -> int:
    return sum(comb(count, 2) for count in Counter(labels).values())
