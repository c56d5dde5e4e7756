"""Choosing, by BM25, which sentences of a large collection are worth a model's time."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, groupby, islice
from math import log
from typing import Any

import numpy as np
from spacy.util import minibatch

from .._io.texts import Text
from .._text.sentences import find_sentences
from .._text.topics import restate, subject

#: Sentences that are indexed together, beside the best `_CARRIED` of those before. Memory follows
#: these, and not the collection.
_CHUNK, _CARRIED = 120_000, 20_000
#: A sentence often leaves its subject to those around it, so it also gets this multiple of the
#: mean score of its source's sentences within `_REACH`.
_CONTEXT_WEIGHT, _REACH = 2.0, 50
#: The topic is widened by so many words, which mark out so many of its best sentences.
_FEEDBACK_WORDS, _FEEDBACK_SENTENCES = 20, 200
#: The weights of a sentence's score for those words, its context's, its cues, and a "that". They
#: are a logistic regression's, rounded, on the claims and evidence of CE-2015's training motions.
_OWN, _AROUND, _CUE, _THAT = 0.5, 3.0, 0.45, 0.6
_FLOOR, _MOST_CUES = 0.05, 3
#: Stems of words that report or weigh something.
_CUES = frozenset(
    (
        *("accord", "advoc", "argu", "assert", "believ", "benefit", "caus", "claim", "conclud"),
        *("contend", "critic", "effect", "evid", "fair", "found", "harm", "increas", "lead"),
        *("like", "moral", "oppon", "oppos", "propon", "reduc", "report", "research", "result"),
        *("right", "risk", "said", "say", "show", "state", "studi", "suggest", "support"),
        *("survey", "unfair", "violat"),
    )
)
_HAS_THAT = re.compile(r"\bthat\b")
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
    #: The sentences before and after it.
    context: tuple[str, str] = ("", "")


def sentences_of(sources: Iterable[Text]) -> Iterator[Sentence]:
    for source in sources:
        every = [(start, source.text[start:end]) for start, end in find_sentences(source.text)]
        found = [(start, text) for start, text in every if any(map(str.isalpha, text))]
        texts = ["", *(text for _, text in found), ""]
        for (start, text), before, after in zip(found, texts, texts[2:], strict=False):
            yield Sentence(source.id, source.path, start, text, source.metadata, 0, (before, after))


def _stems(texts: Sequence[str]) -> list[list[str]]:
    import bm25s  # slow to import
    import Stemmer

    english: Any = {"stopwords": "en_plus", "stemmer": Stemmer.Stemmer("english")}
    found: Any = bm25s.tokenize(list(texts), return_ids=False, show_progress=False, **english)
    return list(found)


class Bm25:
    """An index of texts, by English stems and without stop words."""

    def __init__(self, texts: Sequence[str]) -> None:
        import bm25s  # slow to import

        self.stems = _stems(texts)
        self.counts = Counter(chain.from_iterable(map(dict.fromkeys, self.stems)))
        self._index = bm25s.BM25()
        if self.counts:
            self._index.index(self.stems, show_progress=False)

    def of_stems(self, stems: Iterable[str]) -> Any:
        known = [stem for stem in stems if stem in self.counts]
        return self._index.get_scores(known) if known else np.zeros(len(self.stems))

    def of_texts(self, queries: Sequence[str]) -> Any:
        """An array (queries, texts) of scores."""
        return np.array([self.of_stems(stems) for stems in _stems(queries)])


def bm25(topic: str, texts: Sequence[str]) -> Any:
    """An array of each text's score."""
    return Bm25(texts).of_texts([subject(topic)])[0]


def word_vectors(texts: Sequence[str], first: int) -> Any:
    """Each text's TF-IDF vector of length 1, in only the columns that the `first` texts use."""
    from sklearn.feature_extraction.text import TfidfVectorizer  # slow to import

    if not any(stems := _stems(texts)):
        return np.zeros((len(texts), 0), np.float32)
    weights = TfidfVectorizer(analyzer=list, sublinear_tf=True, dtype=np.float32).fit_transform(
        stems
    )
    return weights[:, np.unique(weights[:first].indices)].toarray()


def shared_stems(topic: str, texts: Sequence[str]) -> list[int]:
    """Count the topic's English word stems in each text, as `rank` does to see if it is on topic.

    Args:
        topic: A motion. Words such as "ban" in "We should ban" do not count.
        texts: Sentences, or whole texts.

    Example:
        from spacy_argmine import tools

        print(tools.shared_stems("We should ban boxing", ["Boxers box.", "Tea is hot."]))
    """
    query, *others = map(set, _stems([subject(topic), *texts]))
    return [len(query & stems) for stems in others]


def names_topic(topic: str, texts: Sequence[str]) -> bool:
    """Whether one of the texts has a stem of the topic, or two if the topic has many."""
    own, *others = shared_stems(topic, [subject(topic), *texts])
    return any(count >= min(own, 1 + (own > 3)) for count in others)


def adds_to_topic(topic: str, text: str) -> bool:
    """Whether it says more than the motion, or its denial, does."""
    typed, restated, own = map(
        set, _stems([topic, restate(topic).statement, restate(text).statement])
    )
    return bool(own - typed - restated)


class _Collection:
    def __init__(self, texts: Sequence[str], sources: Sequence[object]) -> None:
        self._index = index = Bm25(texts)
        cues = np.array([len(_CUES.intersection(stems)) for stems in index.stems])
        has_that = np.array([_HAS_THAT.search(text) is not None for text in texts])
        self._prior = _CUE * cues.clip(max=_MOST_CUES) + _THAT * has_that
        numbers = np.cumsum([a != b for a, b in zip(sources, [None, *sources], strict=False)])
        rows = np.arange(len(texts))
        self._low = np.maximum(rows - _REACH, np.searchsorted(numbers, numbers))
        self._high = np.minimum(rows + _REACH + 1, np.searchsorted(numbers, numbers, side="right"))

    def priorities(self, topic: str, feedback: bool = True) -> Any:
        """Above 0 for each sentence that has a word of the topic, or stands near one that has."""
        [query] = _stems([subject(topic)])
        own = self._index.of_stems(query)
        plain = own + _CONTEXT_WEIGHT * self._around(own)
        if not feedback or not plain.any():
            return plain
        words = self._feedback(plain)
        words |= {stem: min(words.values(), default=1.0) for stem in query if stem not in words}
        own = np.sum([w * self._index.of_stems([stem]) for stem, w in words.items()], axis=0)
        around = self._around(own)
        fit = (own / own.max() + _FLOOR) ** _OWN * (around / around.max() + _FLOOR) ** _AROUND
        return fit * np.exp(self._prior) * (around > 0)

    def _feedback(self, scores: Any) -> dict[str, float]:
        """The words whose share of the best sentences diverges most from their share of all."""
        best = [row for row in np.argsort(-scores)[:_FEEDBACK_SENTENCES] if scores[row] > 0]
        found = Counter(stem for row in best for stem in dict.fromkeys(self._index.stems[row]))
        scale, counts = len(scores) / len(best), self._index.counts
        gains = Counter(
            {stem: n * log(scale * n / (counts[stem] + 1)) for stem, n in found.items()}
        )
        return {stem: gain**0.5 for stem, gain in gains.most_common(_FEEDBACK_WORDS) if gain > 0}

    def _around(self, scores: Any) -> Any:
        sums = np.r_[0, np.cumsum(scores, dtype=np.float64)]
        return (sums[self._high] - sums[self._low]) / (self._high - self._low)


def shortlist_scores(
    topics: Iterable[str], texts: Sequence[Sequence[str]], *, feedback: bool = True
) -> Iterator[list[float]]:
    """For each topic, give every sentence the score by which `rank` draws up its shortlist.

    Args:
        topics: Motions. The collection is indexed once for them all.
        texts: Each as a list of its sentences. The scores are in one list, in this order.
        feedback: If false, use only BM25 for the topic's own words, in and around the sentence.

    Example:
        from spacy_argmine import tools

        texts = [["Boxing is old.", "It harms the brain."], ["Tea is hot."]]
        print(next(tools.shortlist_scores(["We should ban boxing"], texts)))
    """
    sources = [number for number, text in enumerate(texts) for _ in text]
    collection = _Collection(list(chain.from_iterable(texts)), sources)
    return (collection.priorities(topic, feedback).tolist() for topic in topics)


def shortlist(topic: str, sentences: Iterator[Sentence], size: int) -> list[Sentence]:
    """Of at most `size` sentences, all that may be on topic; else the best, each text once."""
    head = list(islice(sentences, size + 1))
    if len(head) <= size:
        return _on_topic(topic, head)
    pool: list[Sentence] = []
    for chunk in minibatch(chain(head, sentences), _CHUNK):
        pool += chunk
        sources = [(sentence.source, sentence.path) for sentence in pool]
        scores = _Collection([sentence.text for sentence in pool], sources).priorities(topic)
        best: dict[str, int] = {}
        for row in np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)].tolist():
            if (first := best.setdefault(pool[row].text, row)) != row:
                pool[first].duplicates += 1 + pool[row].duplicates
        rows = list(best.values())
        chosen = [pool[row] for row in rows[:size]]
        pool = [pool[row] for row in sorted(rows[: max(size, _CARRIED)])]
    return chosen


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
