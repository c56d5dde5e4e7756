"""The metrics, for spaCy's Docs and Examples."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from .._doc.docs import word_extents
from .._doc.storage import has_graph, stored_graph
from .._doc.topics import get_passages
from .._graph.graph import ArgumentGraph
from .._metrics.graphs import score_graphs
from .._metrics.pairs import score_passages
from .._metrics.tokens import Comparison


def compare(reference: Doc, predicted: ArgumentGraph) -> Comparison:
    """Both graphs are measured in the reference Doc's tokens."""
    gold = stored_graph(reference)
    return Comparison(gold, predicted, word_extents(reference, gold))


def score_examples(
    examples: Iterable[Example], *, rule: str | None = None, **_: Any
) -> dict[str, Any]:
    annotated = [example for example in examples if has_graph(example.reference)]
    if not annotated:
        return dict.fromkeys(("c_f1_100", "c_f1_50", "r_f1_100", "r_f1_50"))
    return score_graphs(
        [compare(eg.reference, stored_graph(eg.predicted)) for eg in annotated], rule
    )


@registry.scorers("spacy-argmine.Scorer.v1")
def make_scorer(rule: str | None = None) -> Callable[..., dict[str, Any]]:
    return partial(score_examples, rule=rule)


def score_pair_examples(examples: Iterable[Example], **_: Any) -> dict[str, Any]:
    return score_passages(
        (stored_graph(eg.reference), get_passages(eg.predicted)) for eg in examples
    )


@registry.scorers("spacy-argmine.PairScorer.v1")
def make_pair_scorer() -> Callable[..., dict[str, Any]]:
    return score_pair_examples
