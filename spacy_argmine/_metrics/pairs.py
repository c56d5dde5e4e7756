"""Ranking and classification metrics for pairs. `docs/results.md` states the rules."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._graph.graph import ArgumentGraph
from .._graph.pairs import Pair, are_classes, pairs_of
from .._graph.units import Passage

CUTOFFS = (5, 10, 20, 50, 200)
SUMMARY = ("pair_avgp", "pair_auc", "pair_macro_avgp", "pair_macro_auc", "pair_accuracy")


def score_pairs(
    golds: Sequence[Pair], predictions: Sequence[Mapping[str, float]]
) -> dict[str, Any]:
    """Scores for each label that both sides have, and their means. None means undefined."""
    rows: dict[str, list[tuple[str, float, float]]] = defaultdict(list)
    for gold, predicted in zip(golds, predictions, strict=True):
        for label in gold.scores.keys() & predicted.keys():
            rows[label].append((gold.topic, gold.scores[label], predicted[label]))
    labels = {label: _score_label(rows[label]) for label in sorted(rows)}
    scores: dict[str, Any] = {"pairs": len(golds)}
    for key in SUMMARY:
        way, name = "macro" if "macro" in key else "pooled", key.rpartition("_")[2]
        scores[key] = _mean([label[way].get(name) for label in labels.values()])
    if len(labels) > 1 and are_classes(gold.scores for gold in golds):
        hits = [
            bool(predicted) and gold.scores.get(max(predicted, key=predicted.__getitem__)) == 1
            for gold, predicted in zip(golds, predictions, strict=True)
        ]
        scores["pair_accuracy"] = _mean(hits)
    return {**scores, "pair_per_label": labels}


def score_passages(documents: Iterable[tuple[ArgumentGraph, Sequence[Passage]]]) -> dict[str, Any]:
    """Of gold graphs and predicted passages. One not predicted scores 0 for every label."""
    golds: list[Pair] = []
    predictions = []
    for gold, passages in documents:
        found = {(p.start, p.end): p.scores for p in passages}
        zeros = dict.fromkeys((label for scores in found.values() for label in scores), 0.0)
        golds += pairs_of([gold])
        predictions += [found.get((p.start, p.end), zeros) for p in gold.passages if p.scores]
    return score_pairs(golds, predictions) if golds else dict.fromkeys(SUMMARY)


def _score_label(rows: list[tuple[str, float, float]]) -> dict[str, Any]:
    topics: dict[str, list[int]] = defaultdict(list)
    for index, row in enumerate(rows):
        topics[row[0]].append(index)
    graded, scores = np.array([row[1:3] for row in rows], dtype=np.float64).T
    gold = graded >= 0.5
    pooled = _measure(gold, scores)
    each = [_measure(gold[members], scores[members]) for members in topics.values()]
    macro = {name: _mean([topic.get(name) for topic in each]) for name in pooled}
    return {
        "pairs": len(rows),
        "positives": int(gold.sum()),
        "topics": len(topics),
        "topics_with_positives": sum("avgp" in topic for topic in each),
        "map": macro.get("avgp"),
        "mrr": macro.get("reciprocal_rank"),
        "pearson": _pearson(graded, scores),
        "pooled": pooled,
        "macro": macro,
    }


def _pearson(gold: NDArray[np.float64], scores: NDArray[np.float64]) -> float | None:
    """With the gold scores as they are, for labels that come in degrees."""
    return float(np.corrcoef(gold, scores)[0, 1]) if np.ptp(gold) and np.ptp(scores) else None


def _measure(gold: NDArray[np.bool_], scores: NDArray[np.float64]) -> dict[str, float]:
    """Leaves out what is undefined: all ranking without a positive, and AUC without a negative."""
    accuracy = {"accuracy": float(((scores >= 0.5) == gold).mean())}
    if not gold.any():
        return accuracy
    # Among equal scores the negatives come first, so that the order of a file earns nothing.
    order = np.lexsort((gold, -scores))
    levels = np.unique(scores[order], return_inverse=True)[1]
    return accuracy | _measure_ranking(gold[order].tobytes(), levels.astype(np.int32).tobytes())


@lru_cache(maxsize=256)
def _measure_ranking(gold: bytes, scores: bytes) -> dict[str, float]:
    """Cached, since a corpus with thousands of tiny topics has few distinct rankings."""
    from sklearn.metrics import average_precision_score, roc_auc_score  # slow to import

    ranked, levels = np.frombuffer(gold, np.bool_), np.frombuffer(scores, np.int32)
    measures = {"avgp": float(average_precision_score(ranked, levels))}
    if not ranked.all():
        measures["auc"] = float(roc_auc_score(ranked, levels))
    measures["reciprocal_rank"] = 1 / (int(ranked.argmax()) + 1)
    for k in CUTOFFS:
        hits, taken, wanted = int(ranked[:k].sum()), len(ranked[:k]), int(ranked.sum())
        measures[f"p@{k}"], measures[f"r@{k}"] = hits / taken, hits / wanted
        measures[f"f1@{k}"] = 2 * hits / (taken + wanted)
    return measures


def _mean(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return sum(known) / len(known) if known else None
