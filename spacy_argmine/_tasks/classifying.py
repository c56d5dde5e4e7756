"""Scoring pairs with a pipeline's classifiers, without the cost of making Docs."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from spacy.language import Language
from spacy.util import minibatch

from .._defaults import DEBATE_MODEL
from .._errors import ArgmineError
from .._formats.pairs import parse_pair
from .._graph.pairs import Pair
from .._loading import Model, load, use_gpu
from .._models.miner import ArgumentMiner
from .._models.pairs.pipe import ArgumentPairClassifier

#: Pairs that are sorted by length together.
CHUNK = 512


@dataclass(frozen=True)
class Classifying:
    model: Model

    @property
    def sample(self) -> dict[str, Any]:
        return {"topic": "A topic", "text": "A text."}

    def length(self, item: Mapping[str, Any]) -> int:
        return len(item["text"])

    def run(self, nlp: Language, items: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
        return list(classify(items, model=nlp))

    def dump(self, result: Any) -> Any:
        return result

    def restore(self, data: Any) -> Any:
        return data


def classifiers(model: Model) -> list[ArgumentPairClassifier]:
    nlp = model if isinstance(model, Language) else load(model)
    pipes = list(_find(nlp))
    if not pipes:
        raise ArgmineError("the model has no argument_pair_classifier, so it cannot use a topic")
    return pipes


def _find(nlp: Language) -> Iterator[ArgumentPairClassifier]:
    for _, pipe in nlp.pipeline:
        if isinstance(pipe, ArgumentMiner):
            yield from _find(pipe.nlp)
        elif isinstance(pipe, ArgumentPairClassifier):
            yield pipe


def giving(
    pipes: Iterable[ArgumentPairClassifier], labels: Collection[str]
) -> list[ArgumentPairClassifier]:
    return [pipe for pipe in pipes if any(label in labels for label in pipe.labels)]


def deciding(
    pipes: Sequence[ArgumentPairClassifier], labels: Collection[str]
) -> list[ArgumentPairClassifier]:
    """Those that give these labels or revise them, and those whose scores a revision reads."""
    read = {name for pipe in pipes for label in labels for name in pipe.revises_from(label)}
    needed = giving(pipes, {*labels, *read})
    return [pipe for pipe in pipes if pipe in needed or any(map(pipe.revises_from, labels))]


def predict(
    pipes: Sequence[ArgumentPairClassifier], pairs: Iterable[Pair]
) -> Iterator[dict[str, float]]:
    for chunk in minibatch(pairs, CHUNK):
        merged: list[dict[str, float]] = [{} for _ in chunk]
        for pipe in pipes:
            merged = list(map(pipe.joined, merged, pipe.predict_pairs(chunk)))
        yield from merged


def classify(
    pairs: Iterable[Mapping[str, Any]], *, model: Model = DEBATE_MODEL, gpu_id: int = -1
) -> Iterator[dict[str, Any]]:
    """Score pairs of a topic and a text, giving each record back in order with "scores" added.

    Args:
        pairs: Records with a "topic" and a "text".
        model: A name, a folder or a loaded pipeline, with a pair classifier.
        gpu_id: The GPU to use, or -1 for the CPU.

    Example:
        pair = {"topic": "We should ban boxing", "text": "Boxing damages the brain."}
        print(next(spacy_argmine.classify([pair]))["scores"])
    """
    use_gpu(gpu_id)
    pipes = classifiers(model)
    return (
        {**record, "scores": scores}
        for chunk in minibatch(pairs, CHUNK)
        for record, scores in zip(chunk, predict(pipes, map(parse_pair, chunk)), strict=True)
    )
