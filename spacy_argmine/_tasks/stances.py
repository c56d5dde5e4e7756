"""The stance of many statements, from a slow model's judgement of a few."""

import logging
from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.util import load_config, minibatch

from .._decoding.grouping import Floats
from .._errors import ArgmineError
from .._graph.pairs import Pair
from .._graph.vocabulary import NEUTRAL
from .._loading import Model, load, locate, name_of
from .._metrics.calibration import log_odds
from .._models.embedder.pipe import ArgumentEmbedder, Reading
from .._models.pairs.pipe import ArgumentPairClassifier
from .._progress import progress
from .classifying import classifiers

logger = logging.getLogger("spacy_argmine")

#: The most statements that the stance model reads.
JUDGED = 400
_BATCH = 50
#: The regression's inverse penalty, and the scale at which it sees the embedder's own log-odds.
_FREEDOM, _PRIOR_SCALE = 10.0, 0.1


def stance_classifier(model: Model) -> ArgumentPairClassifier:
    """A pipeline's last pipe that gives stance. Its other classifiers are not even loaded."""
    if not isinstance(model, Language):
        path = locate(model) / "config.cfg"
        pipes = load_config(path)["components"].items() if path.is_file() else ()
        others = [name for name, pipe in pipes if pipe.get("stance_label", True) is None]
        nlp = load(model, exclude=others)
    else:
        nlp = model
    found = [p for p in classifiers(nlp) if p.stance_label in p.labels] if nlp.pipeline else []
    if not found:
        raise ArgmineError(f"{name_of(model)}: gives no stance")
    return found[-1]


def find_stances(
    topic: str,
    texts: Sequence[str],
    reading: Reading,
    embedder: ArgumentEmbedder,
    judge: ArgumentPairClassifier,
    always: int = 0,
) -> Floats:
    """Each text's probability of being for the topic. `reading` is the embedder's, of the texts.

    The judge reads the first `always`, and a sample of the rest, neutral ones last. The others get
    what a logistic regression on the vectors makes of its verdicts, which within a topic is easy.
    """
    own = np.array([scores.get(embedder.stance_label or "", 0.5) for scores in reading.scores])
    if judge is embedder or not texts:
        return own
    rest = np.random.default_rng(0).permutation(range(always, len(texts))).tolist()
    rest.sort(key=lambda row: reading.scores[row].get(NEUTRAL, 0) >= 0.5)
    rows = sorted([*range(always), *rest[:JUDGED]], key=lambda row: len(texts[row]))
    found: list[Any] = []
    for batch in minibatch(progress(rows, "Finding sides", unit="statement"), _BATCH):
        scores = judge.predict_pairs([Pair(topic, texts[row]) for row in batch])
        found += [each.get(judge.stance_label or "") for each in scores]
    if None in found:
        if embedder.stance_label not in embedder.labels:
            raise ArgmineError("neither model can give a stance")
        logger.warning("so the sides are those of the points model, which errs more often")
        return own
    pros = own if len(rows) == len(texts) else _spread(reading.vectors, own, rows, np.array(found))
    pros[rows] = found
    return pros


def _spread(vectors: Floats, own: Floats, rows: list[int], judged: Floats) -> Floats:
    from sklearn.linear_model import LogisticRegression  # slow to import

    if len(set(judged >= 0.5)) < 2:
        return np.full(len(vectors), judged.mean())
    features = np.c_[vectors, [_PRIOR_SCALE * log_odds(pro) for pro in own]]
    fitted = LogisticRegression(C=_FREEDOM, max_iter=1000).fit(features[rows], judged >= 0.5)
    return np.array(fitted.predict_proba(features)[:, 1])
