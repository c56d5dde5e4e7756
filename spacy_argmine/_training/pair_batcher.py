"""Batches of pairs drawn across articles, with fresh negatives every epoch."""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry
from spacy.vocab import Vocab

from .._doc.storage import get_graph, set_graph
from .._graph.graph import ArgumentGraph
from .._graph.pairs import Pair, pairs_of
from .._graph.units import Passage
from .._text.topics import restate

_CONTENT_WORD = re.compile(r"\w{5,}")
_STEM_LENGTH = 5
_Drawn = tuple[list[Pair], list[Pair]]


@dataclass
class PairBatcher:
    size: int
    negatives: float | None
    even_labels: bool
    off_topic: float
    opposites: Mapping[str, Sequence[str]]
    sort_within: int
    rng: random.Random

    def __call__(self, examples: Iterable[Example]) -> Iterator[list[Example]]:
        references = [example.reference for example in examples]
        for batch in self.epoch(list(pairs_of(map(get_graph, references)))):
            yield [_example(references[0].vocab, pair) for pair in batch]

    def epoch(self, pairs: Sequence[Pair]) -> list[list[Pair]]:
        chosen = [self._turn(pair) for pair in self._sample(pairs)] + self._mismatch(pairs)
        self.rng.shuffle(chosen)
        span = self.size * self.sort_within
        for start in range(0, len(chosen), span):
            chosen[start : start + span] = sorted(chosen[start : start + span], key=_length)
        batches = [chosen[start : start + self.size] for start in range(0, len(chosen), self.size)]
        self.rng.shuffle(batches)
        return batches

    def _sample(self, pairs: Sequence[Pair]) -> Iterator[Pair]:
        """Each set of labels marks a corpus, which gets its own share of negatives."""
        groups: dict[frozenset[str], list[Pair]] = defaultdict(list)
        for pair in pairs:
            groups[frozenset(pair.scores)].append(pair)
        for group in groups.values():
            positives = list(filter(_is_positive, group))
            negatives = [pair for pair in group if not _is_positive(pair)]
            if self.negatives is not None and positives:
                wanted = min(round(self.negatives * len(positives)), len(negatives))
                draw = self._draw_evenly if self.even_labels else self._draw
                positives, negatives = draw(positives, negatives, wanted)
            yield from (*positives, *negatives)

    def _draw(self, positives: list[Pair], negatives: list[Pair], wanted: int) -> _Drawn:
        return positives, self.rng.sample(negatives, wanted)

    def _draw_evenly(self, positives: list[Pair], negatives: list[Pair], wanted: int) -> _Drawn:
        """A positive of one label counts against the others only as often as any negative does."""
        if wanted == len(negatives):
            return positives, negatives
        share = wanted / len(negatives)
        thinned = [p if self.rng.random() < share else _positive_labels(p) for p in positives]
        return self._draw(thinned, negatives, wanted)

    def _mismatch(self, pairs: Sequence[Pair]) -> list[Pair]:
        """Positives of one topic as negatives of another, where the two share no content word."""
        if not self.off_topic:
            return []
        positives = list(filter(_is_positive, pairs))
        stems = {topic: _stems(topic) for topic in sorted({pair.topic for pair in pairs})}
        # Only labels that both topics are trained on, so that a topic held out stays out.
        labels: dict[str, set[str]] = defaultdict(set)
        for pair in pairs:
            labels[pair.topic].update(pair.scores)
        made, topics = [], list(stems)
        for _ in range(round(self.off_topic * len(positives))):
            pair, topic = self.rng.choice(positives), self.rng.choice(topics)
            shared = sorted(labels[topic] & labels[pair.topic])
            if shared and topic != pair.topic and not stems[topic] & stems[pair.topic]:
                made.append(pair._replace(topic=topic, scores=dict.fromkeys(shared, 0.0)))
        return made

    def _turn(self, pair: Pair) -> Pair:
        """Half of the time, swap a word of the topic for its opposite and reverse the scores."""
        if not self.opposites or self.rng.random() < 0.5:
            return pair
        statement, negated = restate(pair.topic)
        for phrase, opposites in self.opposites.items():
            opposite = self.rng.choice(opposites)
            turned, count = re.subn(rf"\b{re.escape(phrase)}\b", opposite, statement, count=1)
            if count:
                scores = {k: value if negated else 1 - value for k, value in pair.scores.items()}
                return Pair(turned, pair.text, scores)
        return pair


def _is_positive(pair: Pair) -> bool:
    return any(value >= 0.5 for value in pair.scores.values())


def _positive_labels(pair: Pair) -> Pair:
    return pair._replace(scores={k: value for k, value in pair.scores.items() if value >= 0.5})


def _length(pair: Pair) -> int:
    return len(pair.text)


def _stems(topic: str) -> set[str]:
    words = _CONTENT_WORD.findall(restate(topic).statement.lower())
    return {word[:_STEM_LENGTH] for word in words if word != "should"}


def _example(vocab: Vocab, pair: Pair) -> Example:
    """Pair models tokenise for themselves, so splitting at whitespace is enough."""
    before, own, after = (text.split() for text in (pair.context[0], pair.text, pair.context[1]))
    words = [*before, *own, *after]
    passages: list[Passage] = []
    for part in filter(None, (before, own, after)):
        start = passages[-1].end + 1 if passages else 0
        passages.append(
            Passage(start, start + len(" ".join(part)), pair.scores if part is own else {})
        )
    spaces = [True] * (len(words) - 1) + [False]
    predicted, reference = (Doc(vocab, words=words, spaces=spaces) for _ in range(2))
    set_graph(reference, ArgumentGraph(" ".join(words), topic=pair.topic, passages=passages))
    return Example(predicted, reference)


@registry.batchers("spacy-argmine.PairBatcher.v1")
def make_pair_batcher(
    size: int,
    *,
    negatives: float | None = None,
    even_labels: bool = False,
    off_topic: float = 0.0,
    opposites: dict[str, list[str]] | None = None,
    sort_within: int = 8,
    seed: int = 0,
) -> Callable[[Iterable[Example]], Iterator[list[Example]]]:
    """Batches of `size` pairs, of like length within `sort_within` batches.

    For each positive, an epoch holds up to `negatives` negatives (all, if None) and `off_topic`
    positives of other topics as negatives. `opposites` is for training stance alone.
    """
    return PairBatcher(
        size, negatives, even_labels, off_topic, opposites or {}, sort_within, random.Random(seed)
    )
