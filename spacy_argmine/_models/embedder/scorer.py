"""The embedder's scores while it trains."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from spacy.training import Example
from spacy.util import registry

from ..._doc.storage import stored_graph
from ..._graph.statements import Statement, statement_of
from ..._metrics.points import Match, score_matches
from ..base import Scorer
from ..scorers import score_pair_examples


def score_statement_examples(examples: Iterable[Example], **_: Any) -> dict[str, Any]:
    """Those of pairs, and the mAP of matching each statement to its side's nearest key point."""
    examples = [example for example in examples if example.predicted.tensor.size]
    sides = defaultdict(list)
    for example in examples:
        gold = statement_of(stored_graph(example.reference))
        if gold.points is not None:
            vector = example.predicted.tensor.mean(axis=0)
            sides[gold.pair.topic, gold.pair.scores.get("pro")].append((gold, vector))
    matched = [item for side in sides.values() for item in _match(*zip(*side, strict=True))]
    scores = score_pair_examples(examples) | dict.fromkeys(("map_strict", "map_relaxed"))
    for label, found in (scores.get("pair_per_label") or {}).items():
        scores[f"{label}_pearson"] = found["pearson"]
    return scores | score_matches([gold for gold, _ in matched], [match for _, match in matched])


def _match(golds: Sequence[Statement], vectors: Sequence[Any]) -> list[tuple[Statement, Match]]:
    keys = [row for row, gold in enumerate(golds) if gold.is_key_point and gold.points]
    if not keys:
        return []
    names = [(golds[row].points or ())[0] for row in keys]
    centred = np.array(vectors) - np.mean(vectors, axis=0)
    centred /= np.linalg.norm(centred, axis=1, keepdims=True).clip(min=1e-9)
    return [
        (gold, (names[row.argmax()], float(row.max())))
        for gold, row in zip(golds, centred @ centred[keys].T, strict=True)
        if not gold.is_key_point
    ]


@registry.scorers("spacy-argmine.StatementScorer.v1")
def make_statement_scorer() -> Scorer:
    return score_statement_examples
