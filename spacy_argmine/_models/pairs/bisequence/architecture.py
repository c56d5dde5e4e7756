"""Laha and Raykar's architectures as one registered model."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from spacy.util import registry
from thinc.api import Model

from ...._bridge import LazyShim, PairBatch, PairModel, PairOutput, as_tensors, get_shim
from ...._encoders.words.vectors import look_up
from ...._errors import ArgmineError
from .module import ARCHITECTURES, CELLS, JOINED, BiSequence, BiSequenceInputs

_WORD = re.compile(r"\w+(?=n't)|n't|'s\b|\w+|\S")
#: No text can yield these. The first is padding; the second separates and stands in for no text.
_PADDING, _SEPARATOR = "", " "


@registry.architectures("spacy-argmine.BiSequence.v1")
def build_bisequence(
    *,
    combiner: str = "concat",
    context: str = "cnn",
    target: str = "cnn",
    cell: str = "gru",
    rnn_width: int = 200,
    filter_widths: Sequence[int] = (3, 4),
    filters: int = 64,
    l2: float = 0.0,
    dropout: float = 0.2,
    trainable_words: int = 10_000,
    word_width: int = 64,
    mixed_precision: bool = False,
) -> PairModel:
    """Words start from the pipeline's vectors, or else from random ones of `word_width`."""
    _choose("combiner", combiner, list(ARCHITECTURES))
    contexts, targets = ARCHITECTURES[combiner]
    _choose(f"the context of {combiner}", context, contexts or [context])
    _choose(f"the target of {combiner}", target, targets)
    _choose("cell", cell, list(CELLS))
    shim = LazyShim(
        BiSequence,
        combiner=combiner,
        context=context,
        target=target,
        cell=cell,
        rnn_width=rnn_width,
        filter_widths=list(filter_widths),
        filters=filters,
        l2=l2,
        dropout=dropout,
    )
    shim.mixed_precision = mixed_precision
    attrs = {
        "words": {},
        "limit": trainable_words,
        "width": word_width,
        "joined": combiner == JOINED,
    }
    return Model("bisequence", _forward, init=_init, dims={"nO": None}, shims=[shim], attrs=attrs)


def _choose(what: str, value: str, choices: Sequence[str]) -> None:
    if value not in choices:
        raise ArgmineError(f"{what} cannot be {value!r}: choose from {', '.join(choices)}")


@lru_cache(maxsize=2**16)
def _words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(text)) or (_SEPARATOR,)


def _init(model: PairModel, X: PairBatch, Y: Any = None) -> None:
    counts: Counter[str] = Counter()
    for pair in X.pairs:
        counts.update(_words(pair.text))
        counts.update(_words(pair.topic))
    lowered: Counter[str] = Counter()
    for word, count in counts.items():
        lowered[word.lower()] += count
    common = [word for word, _ in lowered.most_common(model.attrs["limit"])]
    words = dict.fromkeys([_PADDING, _SEPARATOR, *common])
    model.attrs["words"] = {word: row for row, word in enumerate(words)}
    width = X.vocab.vectors_length
    sizes = {"word_width": width or model.attrs["width"], "pretrained": bool(width)}
    get_shim(model).build({**sizes, "words": len(words), "labels": model.get_dim("nO")})


def _forward(model: PairModel, batch: PairBatch, is_train: bool) -> PairOutput:
    shim = get_shim(model)
    topics = {topic: i for i, topic in enumerate(dict.fromkeys(p.topic for p in batch.pairs))}
    targets = [_words(pair.text) for pair in batch.pairs]
    if model.attrs["joined"]:
        targets = [(*_words(p.topic), _SEPARATOR, *_words(p.text)) for p in batch.pairs]
    distinct = {_PADDING: 0}
    matrices = {
        "contexts": _index([_words(topic) for topic in topics], distinct),
        "targets": _index(targets, distinct),
    }
    vectors = np.zeros((len(distinct), shim.module.shifts.embedding_dim), dtype=np.float32)
    if shim.cfg["sizes"]["pretrained"]:
        vectors[1:] = look_up(batch.vocab, list(distinct)[1:], vectors.shape[1])
    inputs = as_tensors(
        BiSequenceInputs,
        vectors=vectors,
        rows=[model.attrs["words"].get(word.lower(), 0) for word in distinct],
        context_of=[topics[pair.topic] for pair in batch.pairs],
        **matrices,
    )
    logits = shim.run(inputs, is_train=is_train)
    return logits, lambda loss: (loss + shim.module.penalty()).backward()


def _index(sequences: Sequence[Sequence[str]], distinct: dict[str, int]) -> Any:
    """A padded matrix of the words' numbers in `distinct`, to which new ones are added."""
    matrix = np.zeros((len(sequences), max(map(len, sequences))), dtype=np.int64)
    for row, words in zip(matrix, sequences, strict=True):
        row[: len(words)] = [distinct.setdefault(word, len(distinct)) for word in words]
    return matrix
