"""Choosing, by BM25, which sentences of a large collection are worth a model's time."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, groupby, islice
from typing import Any

import numpy as np
from spacy.util import minibatch

from .._io.texts import Text
from .._text.sentences import find_sentences
from .._text.topics import subject

#: Sentences that are indexed together. Memory follows this, and not the collection.
_CHUNK = 50_000
#: A sentence often leaves its subject to those around it, so it also gets this multiple of the
#: mean score of its source's sentences within `_REACH`.
_CONTEXT_WEIGHT, _REACH = 2.0, 50
#: A text of this many sentences that never names a topic is taken not to discuss it.
ARTICLE_SENTENCES = 10


@dataclass(slots=True)
class Sentence:
    source: str
    path: str
    start: int
    text: str
    metadata: Mapping[str, Any]
    #: How many others with the same words it stands for.
    duplicates: int = 0


def sentences_of(sources: Iterable[Text]) -> Iterator[Sentence]:
    for source in sources:
        for start, end in find_sentences(source.text):
            if any(map(str.isalpha, text := source.text[start:end])):
                yield Sentence(source.id, source.path, start, text, source.metadata)


def _stems(texts: Sequence[str], as_ids: bool = False) -> Any:
    import bm25s  # slow to import
    import Stemmer

    english = {"stopwords": "en_plus", "stemmer": Stemmer.Stemmer("english")}
    return bm25s.tokenize(list(texts), return_ids=as_ids, show_progress=False, **english)


def names_topic(topic: str, texts: Sequence[str]) -> bool:
    """Whether one of the texts has a stem of the topic, or two if the topic has many."""
    query, *others = map(set, _stems([subject(topic), *texts]))
    return any(len(query & stems) >= min(len(query), 1 + (len(query) > 3)) for stems in others)


def bm25(topic: str, texts: Sequence[str]) -> Any:
    """An array of each text's score, with English stems and stop words."""
    import bm25s  # slow to import

    tokens, [query] = _stems(texts, as_ids=True), _stems([subject(topic)])
    if not any(word in tokens.vocab for word in query):
        return np.zeros(len(texts))
    index = bm25s.BM25()
    index.index(tokens, show_progress=False)
    return index.get_scores(query)


def shortlist(topic: str, sentences: Iterator[Sentence], size: int) -> list[Sentence]:
    """Of at most `size` sentences, all that may be on topic; else the best, each text once."""
    head = list(islice(sentences, size + 1))
    if len(head) <= size:
        return _on_topic(topic, head)
    best: dict[str, tuple[float, Sentence]] = {}
    for chunk in minibatch(chain(head, sentences), _CHUNK):
        scores = _with_context(bm25(topic, [sentence.text for sentence in chunk]), chunk)
        for sentence, score in zip(chunk, scores.tolist(), strict=True):
            if sentence.text in best:
                old, first = best[sentence.text]
                first.duplicates += 1
                best[sentence.text] = max(old, score), first
            elif score > 0:
                best[sentence.text] = score, sentence
        best = dict(sorted(best.items(), key=lambda item: -item[1][0])[:size])
    return [sentence for _, sentence in best.values()]


def _on_topic(topic: str, sentences: Sequence[Sentence]) -> list[Sentence]:
    if len(sentences) < ARTICLE_SENTENCES:
        return list(sentences)
    scored = zip(sentences, bm25(topic, [sentence.text for sentence in sentences]), strict=True)
    kept: list[Sentence] = []
    for _, group in groupby(scored, lambda pair: (pair[0].source, pair[0].path)):
        own, scores = zip(*group, strict=True)
        if len(own) < ARTICLE_SENTENCES or any(scores):
            kept += own
    return kept


def _with_context(scores: Any, sentences: Sequence[Sentence]) -> Any:
    keys = [(sentence.source, sentence.path) for sentence in sentences]
    sources = np.cumsum([a != b for a, b in zip(keys, [None, *keys], strict=False)])
    index = np.arange(len(keys))
    low = np.maximum(index - _REACH, np.searchsorted(sources, sources))
    high = np.minimum(index + _REACH + 1, np.searchsorted(sources, sources, side="right"))
    sums = np.r_[0, np.cumsum(scores, dtype=np.float64)]
    return scores + _CONTEXT_WEIGHT * (sums[high] - sums[low]) / (high - low)
