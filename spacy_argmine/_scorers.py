"""The metrics, for spaCy's Docs and Examples."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from ._annotations.docs import word_extents
from ._annotations.storage import get_graph, has_graph
from ._annotations.topics import get_passages
from ._graph.graph import ArgumentGraph
from ._graph.pairs import Pair, pairs_of
from ._metrics.graphs import score_graphs
from ._metrics.pairs import SUMMARY, score_pairs
from ._metrics.tokens import Comparison


def compare(reference: Doc, predicted: ArgumentGraph) -> Comparison:
    """Both graphs are measured in the reference Doc's tokens."""
    gold = get_graph(reference)
    return Comparison(gold, predicted, word_extents(reference, gold))


def score_examples(
    examples: Iterable[Example], *, rule: str | None = None, **_: Any
) -> dict[str, Any]:
    annotated = [example for example in examples if has_graph(example.reference)]
    if not annotated:
        return dict.fromkeys(("c_f1_100", "c_f1_50", "r_f1_100", "r_f1_50"))
    return score_graphs([compare(eg.reference, get_graph(eg.predicted)) for eg in annotated], rule)


@registry.scorers("spacy-argmine.Scorer.v1")
def make_scorer(rule: str | None = None) -> Callable[..., dict[str, Any]]:
    return partial(score_examples, rule=rule)


def score_pair_examples(examples: Iterable[Example], **_: Any) -> dict[str, Any]:
    """A gold passage that was not predicted as such scores 0 for every label."""
    golds: list[Pair] = []
    predictions = []
    for example in examples:
        gold = get_graph(example.reference)
        found = {(p.start, p.end): p.scores for p in get_passages(example.predicted)}
        zeros = dict.fromkeys((label for scores in found.values() for label in scores), 0.0)
        golds += pairs_of([gold])
        predictions += [found.get((p.start, p.end), zeros) for p in gold.passages if p.scores]
    return score_pairs(golds, predictions) if golds else dict.fromkeys(SUMMARY)


@registry.scorers("spacy-argmine.PairScorer.v1")
def make_pair_scorer() -> Callable[..., dict[str, Any]]:
    return score_pair_examples
