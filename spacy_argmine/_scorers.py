"""The graph metrics, for spaCy's Docs and Examples."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from ._annotations.docs import word_extents
from ._annotations.storage import get_graph, has_graph
from ._graph.graph import ArgumentGraph
from ._metrics.graphs import Comparison, score_graphs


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
