"""Scoring pairs with a pipeline's classifiers, without the cost of making Docs."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.util import minibatch

from .._components.miner import ArgumentMiner
from .._components.pair_classifier import PairClassifier
from .._errors import ArgmineError
from .._formats.pairs import parse_pair
from .._graph.pairs import Pair
from .._loading import load

DEBATE_MODEL = "debate"
#: Pairs that are sorted by length together.
CHUNK = 512


def classifiers(model: str | Path | Language) -> list[PairClassifier]:
    nlp = model if isinstance(model, Language) else load(model)
    pipes = list(_find(nlp))
    if not pipes:
        raise ArgmineError("the model has no argument_pair_classifier, so it cannot use a topic")
    return pipes


def _find(nlp: Language) -> Iterator[PairClassifier]:
    for _, pipe in nlp.pipeline:
        if isinstance(pipe, ArgumentMiner):
            yield from _find(pipe.nlp)
        elif isinstance(pipe, PairClassifier):
            yield pipe


def giving(pipes: Iterable[PairClassifier], labels: Collection[str]) -> list[PairClassifier]:
    return [pipe for pipe in pipes if any(label in labels for label in pipe.labels)]


def predict(pipes: Sequence[PairClassifier], pairs: Iterable[Pair]) -> Iterator[dict[str, float]]:
    for chunk in minibatch(pairs, CHUNK):
        merged: list[dict[str, float]] = [{} for _ in chunk]
        for pipe in pipes:
            for scores, found in zip(merged, pipe.predict_pairs(chunk), strict=True):
                scores.update(found)
        yield from merged


def classify(
    pairs: Iterable[Mapping[str, Any]], *, model: str | Path | Language = DEBATE_MODEL
) -> Iterator[dict[str, Any]]:
    """Yield each `{"topic": ..., "text": ...}` in order, with `"scores"` added."""
    pipes = classifiers(model)
    return (
        {**record, "scores": scores}
        for chunk in minibatch(pairs, CHUNK)
        for record, scores in zip(chunk, predict(pipes, map(parse_pair, chunk)), strict=True)
    )
