"""Making scores the probability of being exactly right, and measuring how far they are."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from .._graph.graph import ArgumentGraph
from .._graph.runs import locator
from .._graph.units import CERTAIN, Relation, Unit, predicted_score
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
    errors: dict[str, float | None] = {}
    for kind, judged in outcomes(comparisons).items():
        scores, right = np.array([(item.score, ok) for item, ok in judged]).reshape(-1, 2).T
        bins = np.minimum((scores * _BINS).astype(int), _BINS - 1)
        gaps = np.abs(np.bincount(bins, scores - right))
        errors[f"{kind}_ece"] = float(gaps.sum() / len(judged)) if judged else None
    return errors


def fit(comparisons: Iterable[Comparison]) -> dict[str, list[float]]:
    """Platt scaling. A relation can be right only if its spans are, so their scores count too."""
    from sklearn.linear_model import LogisticRegression  # slow to import

    weights = {}
    for kind, judged in outcomes(comparisons).items():
        right = [ok for _, ok in judged]
        if min(sum(right), len(right) - sum(right)) >= _MIN_EXAMPLES:
            model = LogisticRegression().fit([_features(item) for item, _ in judged], right)
            weights[kind] = [round(float(w), 5) for w in (*model.intercept_, *model.coef_[0])]
    return weights


def calibrated(graph: ArgumentGraph, weights: Weights) -> ArgumentGraph:
    """What a person supplied stays certain."""

    def score(item: Unit | Relation, kind: str) -> float:
        if kind not in weights or item.score == CERTAIN:
            return item.score
        return predicted_score(1 / (1 + np.exp(-np.dot(weights[kind], [1, *_features(item)]))))

    units = [replace(unit, score=score(unit, "units")) for unit in graph.units]
    relations = [
        replace(
            r, source=units[r.source.id], target=units[r.target.id], score=score(r, "relations")
        )
        for r in graph.relations
    ]
    return ArgumentGraph(graph.text, units, relations)


def _features(item: Unit | Relation) -> list[float]:
    parts = [item] if isinstance(item, Unit) else [item, item.source, item.target]
    scores = np.clip([part.score for part in parts], _EDGE, 1 - _EDGE)  # type: ignore[attr-defined]
    return list(np.log(scores / (1 - scores)))
