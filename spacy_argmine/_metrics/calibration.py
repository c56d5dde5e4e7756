"""Making scores the probability of being exactly right, and measuring how far they are."""

from collections.abc import Iterable, Mapping, Sequence
from math import log, tanh
from operator import mul
from typing import Any

import numpy as np

from .._graph.editing import with_units
from .._graph.graph import ArgumentGraph
from .._graph.runs import locator
from .._graph.units import CERTAIN, Relation, Unit, changed, predicted_score
from .tokens import Comparison

#: For "units" and "relations": an intercept, then a weight for each of `_features`.
Weights = Mapping[str, Sequence[float]]
_BINS, _EDGE = 10, 1e-4
#: With fewer right or fewer wrong predictions than this, scores are left as they are.
_MIN_EXAMPLES = 10


def outcomes(comparisons: Iterable[Comparison]) -> dict[str, list[tuple[Any, bool]]]:
    """Each prediction, and whether it is right: a unit's span and label, or a stored relation's
    two spans and label."""
    found: dict[str, list[tuple[Any, bool]]] = {"units": [], "relations": []}
    for gold, predicted, tokens in comparisons:
        locate = locator(tokens)
        units = {(locate(unit), unit.label) for unit in gold.units}
        links = {(locate(r.source), locate(r.target), r.label) for r in gold.relations}
        found["units"] += [(u, (locate(u), u.label) in units) for u in predicted.units]
        found["relations"] += [
            (r, (locate(r.source), locate(r.target), r.label) in links) for r in predicted.relations
        ]
    return found


def calibration_errors(comparisons: Iterable[Comparison]) -> dict[str, float | None]:
    """The expected calibration error, over ten bins of equal width."""
    comparisons = list(comparisons)
    scored = {
        kind: [(item.score, ok) for item, ok in judged]
        for kind, judged in outcomes(comparisons).items()
    }
    if texts := [(p.argues, bool(gold)) for gold, p, _ in comparisons if p.argues is not None]:
        scored["argues"] = texts
    return {f"{kind}_ece": calibration_error(own) for kind, own in scored.items()}


def calibration_error(judged: Sequence[tuple[float, bool]]) -> float | None:
    scores, right = np.array(judged).reshape(-1, 2).T
    bins = np.minimum((scores * _BINS).astype(int), _BINS - 1)
    return float(np.abs(np.bincount(bins, scores - right)).sum() / len(judged)) if judged else None


def fit(comparisons: Iterable[Comparison]) -> dict[str, list[float]]:
    """A relation can be right only if its spans are, so their scores count too."""
    fitted = {
        kind: platt([_features(item) for item, _ in judged], [ok for _, ok in judged])
        for kind, judged in outcomes(comparisons).items()
    }
    return {kind: weights for kind, weights in fitted.items() if weights}


def platt(
    features: Sequence[Sequence[float]], right: Sequence[bool], *, balanced: bool = False
) -> list[float]:
    """An intercept and a weight for each feature, or nothing if either outcome is too rare."""
    from sklearn.linear_model import LogisticRegression  # slow to import

    if min(sum(right), len(right) - sum(right)) < _MIN_EXAMPLES:
        return []
    model = LogisticRegression(class_weight="balanced" if balanced else None).fit(features, right)
    return [round(float(w), 5) for w in (*model.intercept_, *model.coef_[0])]


def logistic(weights: Sequence[float], features: Sequence[float]) -> float:
    """`weights` begins with an intercept."""
    total = weights[0] + sum(map(mul, weights[1:], features))
    return (1 + tanh(total / 2)) / 2


def log_odds(probability: float) -> float:
    probability = min(max(probability, _EDGE), 1 - _EDGE)
    return log(probability / (1 - probability))


def calibrated(graph: ArgumentGraph, weights: Weights) -> ArgumentGraph:
    """What a person supplied stays certain."""

    def score(item: Unit | Relation, kind: str) -> float:
        if kind not in weights or item.score == CERTAIN:
            return item.score
        return predicted_score(logistic(weights[kind], _features(item)))

    units = {unit.id: changed(unit, score=score(unit, "units")) for unit in graph.units}
    relations = (changed(r, score=score(r, "relations")) for r in graph.relations)
    return with_units(graph, units, relations)


def _features(item: Unit | Relation) -> list[float]:
    parts = [item] if isinstance(item, Unit) else [item, item.source, item.target]
    return [log_odds(part.score) for part in parts]  # type: ignore[attr-defined]
