"""Batches of statements in blocks of one topic, within which their points are compared."""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from .._doc.storage import set_graph, stored_graph
from .._graph.pairs import Pair, graph_of
from .._graph.statements import Statement, statement_of
from .._graph.vocabulary import NEUTRAL
from .._text.similarity import word_set
from .._text.topics import restate, subject

_STANCE, _STEM = "pro", 4
_Block = list[tuple[Statement, Example]]


@dataclass
class StatementBatcher:
    words: int
    block_words: int
    repeats: Mapping[str, int]
    off_topic: float
    opposites: Mapping[str, Sequence[str]]
    rng: random.Random

    def __call__(self, examples: Iterable[Example]) -> Iterator[list[Example]]:
        topics: dict[tuple[str, str], _Block] = defaultdict(list)
        for example in examples:
            graph = stored_graph(example.reference)
            corpus = str(graph.metadata.get("corpus"))
            topics[corpus, graph.topic or ""].append((statement_of(graph), example))
        blocks = [
            block
            for (corpus, _), own in topics.items()
            for _ in range(self.repeats.get(corpus, 1))
            for block in self._blocks(own)
        ]
        self.rng.shuffle(blocks)
        names = sorted({topic for _, topic in topics})
        batch: list[Example] = []
        words = 0
        for block in blocks:
            batch += [example for _, example in block]
            pairs = [statement.pair for statement, _ in block]
            made = (*self._turned(pairs), *self._moved(pairs, self.rng.choice(names)))
            batch += [_example(block[0][1], pair) for pair in made]
            words += sum(len(pair.text.split()) for pair in pairs)
            if words >= self.words or block is blocks[-1]:
                yield batch
                batch, words = [], 0

    def _blocks(self, topic: _Block) -> Iterator[_Block]:
        """Each has the key points that its other statements make."""
        keys = [item for item in topic if item[0].is_key_point]
        others = [item for item in topic if not item[0].is_key_point]
        self.rng.shuffle(others)
        words = sum(len(statement.pair.text.split()) for statement, _ in others)
        count = min(max(round(words / self.block_words), 1), len(others))
        for number in range(count):
            block = others[number::count]
            made = {point for statement, _ in block for point in statement.points or ()}
            yield block + [key for key in keys if made.intersection(key[0].points or ())]

    def _turned(self, pairs: Sequence[Pair]) -> list[Pair]:
        """The same texts under the opposite topic, with the opposite stance."""
        statement, negated = restate(pairs[0].topic)
        for phrase, opposites in self.opposites.items():
            opposite = self.rng.choice(opposites)
            topic, count = re.subn(rf"\b{re.escape(phrase)}\b", opposite, statement, count=1)
            if count and self.rng.random() < 0.5:
                pros = ((p.text, p.scores[_STANCE]) for p in pairs if _STANCE in p.scores)
                return [Pair(topic, t, {_STANCE: pro if negated else 1 - pro}) for t, pro in pros]
        return []

    def _moved(self, pairs: Sequence[Pair], topic: str) -> list[Pair]:
        """Some of the texts as neutral towards another topic, unless the two share a word."""
        if _stems(topic) & _stems(pairs[0].topic) or topic == pairs[0].topic:
            return []
        chosen = (pair for pair in pairs if self.rng.random() < self.off_topic)
        return [Pair(topic, pair.text, {NEUTRAL: 1.0}) for pair in chosen]


def _stems(topic: str) -> set[str]:
    return {w[:_STEM] for w in word_set(subject(topic)) if len(w) >= _STEM and w != "should"}


def _example(other: Example, pair: Pair) -> Example:
    """The embedder tokenises for itself, so one token is enough."""
    doc = Doc(other.reference.vocab, words=[pair.text.strip()], spaces=[False])
    set_graph(doc, graph_of(pair))
    return Example(Doc(doc.vocab, words=[doc.text], spaces=[False]), doc)


@registry.batchers("spacy-argmine.StatementBatcher.v1")
def make_statement_batcher(
    words: int,
    *,
    block_words: int = 400,
    repeats: dict[str, int] | None = None,
    off_topic: float = 0.0,
    opposites: dict[str, list[str]] | None = None,
    seed: int = 0,
) -> Callable[[Iterable[Example]], Iterator[list[Example]]]:
    """Batches of at least `words` words, in blocks of about `block_words` from one topic.

    `repeats` says how often an epoch draws the statements whose metadata names that `corpus`. A
    share `off_topic` of the statements are also given as `neutral` towards another topic. For half
    of the blocks, `opposites` swaps a word of the topic and reverses `pro`.
    """
    rng = random.Random(seed)
    return StatementBatcher(words, block_words, repeats or {}, off_topic, opposites or {}, rng)
