"""A corpus reader that gives texts the slips and the layouts of real writing, afresh each epoch."""

import random
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from string import ascii_lowercase

from spacy.language import Language
from spacy.training import Example
from spacy.util import registry

from .._corpus import read_corpus
from .._doc.docs import annotated_doc
from .._graph.editing import Edit, apply_edits
from .._graph.graph import ArgumentGraph
from . import perturbations
from .cached_reader import require_path

#: In a text with typos or run-ons: the most words that are misspelt, and the share of full stops
#: that are lost.
_MISSPELT, _LOST_STOPS = 0.1, 0.35


def with_typos(graph: ArgumentGraph, rng: random.Random) -> list[Edit]:
    """A letter lost, doubled, replaced or swapped, never at a word's edge. Apostrophes go too."""
    rate = rng.uniform(0, _MISSPELT)
    edits = [Edit(*match.span()) for match in re.finditer(r"(?<=\w)['’](?=\w)", graph.text)]
    for word in re.finditer(r"[a-z]{4,}", graph.text):
        if rng.random() < rate:
            at = rng.randrange(word.start() + 1, word.end() - 2)
            a, b = graph.text[at], graph.text[at + 1]
            new = rng.choice([b, a + a + b, b + a, rng.choice(ascii_lowercase) + b])
            edits.append(Edit(at, at + 2, new))
    return edits


def in_lower_case(graph: ArgumentGraph) -> list[Edit]:
    return [Edit(*m.span(), m[0].lower()) for m in re.finditer(r"[A-Z]", graph.text)]


def with_run_ons(graph: ArgumentGraph, rng: random.Random) -> list[Edit]:
    """Sentences that are joined by a comma, or by nothing."""
    edits = []
    for start, end in perturbations.sentence_gaps(graph):
        if graph.text[start - 1] == "." and rng.random() < _LOST_STOPS:
            edits.append(Edit(start - 1, start, rng.choice(["", "", ","])))
            edits.append(Edit(end, end + 1, graph.text[end].lower()))
    return edits


@dataclass
class _NoisyCorpus:
    path: Path | None
    no_title: float
    one_block: float
    extra_breaks: float
    run_ons: float
    typos: float
    lower_case: float
    rng: random.Random

    @cached_property
    def _graphs(self) -> list[ArgumentGraph]:
        return list(read_corpus(require_path(self.path)))

    def __call__(self, nlp: Language) -> Iterator[Example]:
        for graph in map(self._noisy, self.rng.sample(self._graphs, len(self._graphs))):
            yield Example(nlp.make_doc(graph.text), annotated_doc(nlp, graph))

    def _noisy(self, graph: ArgumentGraph) -> ArgumentGraph:
        rng = self.rng
        changes: list[tuple[float, Callable[[ArgumentGraph], list[Edit]]]] = [
            (self.no_title, perturbations.without_title),
            (self.one_block, perturbations.as_one_block),
            (self.extra_breaks, lambda g: perturbations.with_extra_breaks(g, rng)),
            (self.run_ons, lambda g: with_run_ons(g, rng)),
            (self.typos, lambda g: with_typos(g, rng)),
            (self.lower_case, in_lower_case),
        ]
        for rate, change in changes:
            if rng.random() < rate:
                graph = apply_edits(graph, change(graph))
        return graph


@registry.readers("spacy-argmine.NoisyCorpus.v1")
def make_noisy_corpus(
    path: Path | None,
    *,
    no_title: float = 0.4,
    one_block: float = 0.2,
    extra_breaks: float = 0.08,
    run_ons: float = 0.12,
    typos: float = 0.3,
    lower_case: float = 0.08,
    seed: int = 0,
) -> Callable[[Language], Iterator[Example]]:
    """The texts in random order. Each rate is a probability for each text.

    spaCy asks for the corpus again in every epoch only if `training.max_epochs` is -1.
    """
    rates = no_title, one_block, extra_breaks, run_ons, typos, lower_case
    return _NoisyCorpus(path, *rates, random.Random(seed))
