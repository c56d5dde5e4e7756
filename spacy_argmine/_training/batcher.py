"""A batcher that lays each text out afresh every epoch.

spaCy runs a corpus's augmenter only once, before the first epoch, and its stock augmenters
drop the graph. The batcher is the hook that sees every epoch.
"""

import random
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch, registry

from .._doc.docs import doc_from_words
from .._doc.storage import get_graph, has_graph, set_graph
from .._graph.editing import Piece, apply_edits, compose
from .._graph.graph import ArgumentGraph
from . import excerpts, perturbations

_TEMPLATE_WORD = re.compile(r"\w+|\S")


@dataclass
class _LayoutBatcher:
    size: int
    no_title: float
    one_block: float
    wrapped: float
    extra_breaks: float
    comments: float
    sentences: float
    templates: excerpts.Templates
    rng: random.Random

    def __call__(self, examples: Iterable[Example]) -> Iterator[list[Example]]:
        for batch in minibatch(examples, self.size):
            yield [variant for example in batch for variant in self._vary(example)]

    def _vary(self, example: Example) -> Iterator[Example]:
        if not has_graph(example.reference):
            yield example
            return
        doc, rng = example.predicted, self.rng
        graph = get_graph(example.reference)
        yield self._laid_out(doc, graph)
        shorter = (
            rng.random() < self.comments and excerpts.comment(graph, rng),
            rng.random() < self.sentences and excerpts.lone_sentence(graph, self.templates, rng),
        )
        for pieces in shorter:
            if pieces:
                yield _example(doc, pieces, compose(graph, pieces))

    def _laid_out(self, doc: Doc, graph: ArgumentGraph) -> Example:
        rng, start, end = self.rng, 0, len(graph.text)
        if rng.random() < self.no_title and (edits := perturbations.without_title(graph)):
            graph, start = apply_edits(graph, edits), edits[0].end
        choices = [
            perturbations.as_one_block,
            lambda g: perturbations.wrapped(g, rng.randint(50, 100)),
            lambda g: perturbations.with_extra_breaks(g, rng),
            lambda g: [],
        ]
        rates = [self.one_block, self.wrapped, self.extra_breaks]
        choice = rng.choices(choices, [*rates, 1 - sum(rates)])[0]
        return _example(doc, [(start, end)], apply_edits(graph, choice(graph)))


def _example(doc: Doc, pieces: list[Piece], graph: ArgumentGraph) -> Example:
    """An example of `graph`, whose text has the words of these pieces of `doc`."""
    text = doc.text
    words = []
    for piece in pieces:
        if isinstance(piece, str):
            words += _TEMPLATE_WORD.findall(piece)
        else:
            tokens = doc.char_span(*piece, alignment_mode="expand") or ()
            covered = (text[max(t.idx, piece[0]) : min(t.idx + len(t), piece[1])] for t in tokens)
            words += [word for each in covered for word in each.split()]
    predicted, reference = (doc_from_words(doc.vocab, graph.text, words) for _ in range(2))
    set_graph(reference, graph)
    return Example(predicted, reference)


@registry.batchers("spacy-argmine.LayoutBatcher.v1")
def make_layout_batcher(
    size: int,
    *,
    no_title: float = 0.3,
    one_block: float = 0.15,
    wrapped: float = 0.1,
    extra_breaks: float = 0.05,
    comments: float = 0.6,
    sentences: float = 0.8,
    templates: dict[str, list[str]] | None = None,
    seed: int = 0,
) -> Callable[[Iterable[Example]], Iterator[list[Example]]]:
    """Batches of `size` texts, plus excerpts. Each rate is a probability for each text.

    `templates` gives, by relation label, sentences with the slots `{source}` and `{target}`.
    """
    if one_block + wrapped + extra_breaks > 1:
        raise ValueError("one_block, wrapped and extra_breaks must not sum to more than 1")
    templates = templates or {}
    for template in (template for group in templates.values() for template in group):
        if template.count("{source}") != 1 or template.count("{target}") != 1:
            raise ValueError(f"{template!r} needs {{source}} and {{target}}, once each")
    rates = no_title, one_block, wrapped, extra_breaks, comments, sentences
    return _LayoutBatcher(size, *rates, templates, random.Random(seed))
