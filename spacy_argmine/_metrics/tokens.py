"""Scores of single tokens' tags, and of links by how far they reach."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from .._graph.graph import ArgumentGraph
from .._graph.runs import Extents, Run, Tag, locator, runs_of, tags_of


class Comparison(NamedTuple):
    gold: ArgumentGraph
    predicted: ArgumentGraph
    #: The offsets of the text's tokens, whitespace left out.
    tokens: Extents


def score_tokens(comparisons: Iterable[Comparison]) -> dict[str, float]:
    """The share of whole tags that are right, and the macro F1 of B, I and O alone."""
    right = 0
    pairs: Counter[tuple[str, str]] = Counter()
    for *graphs, tokens in comparisons:
        locate = locator(tokens)
        wanted, found = (
            tags_of(_absolute(runs_of(graph, locate)), len(tokens)) for graph in graphs
        )
        right += sum(a == b for a, b in zip(wanted, found, strict=True))
        pairs.update(zip(map(_bio, wanted), map(_bio, found), strict=True))
    if not pairs:
        return {"token_accuracy": 0.0, "bio_macro_f1": 0.0}
    golds, predictions = (Counter(pair[side] for pair in pairs.elements()) for side in (0, 1))
    letters = sorted(golds | predictions)
    # Sokolova and Lapalme's (2009) macro F, as in the paper: of the mean precision and recall.
    precision, recall = (
        sum(pairs[k, k] / max(totals[k], 1) for k in letters) / len(letters)
        for totals in (predictions, golds)
    )
    f1 = 2 * precision * recall / (precision + recall) if precision else 0.0
    return {"token_accuracy": right / pairs.total(), "bio_macro_f1": f1}


def _absolute(runs: Sequence[Run]) -> Iterator[Run]:
    """With the target's first token in place of its distance, as the paper's accuracy counts."""
    for i, run in enumerate(runs):
        position = runs[i + run.role.distance].start + 1 if run.role.distance else 0
        yield run._replace(role=run.role._replace(distance=position))


def _bio(tag: Tag | None) -> str:
    return "O" if tag is None else "B" if tag.begins else "I"


def score_distances(comparisons: Iterable[Comparison]) -> dict[str, dict[str, Any]]:
    """Stored gold relations by their length in units: how many were found, and both their ends."""
    counts: dict[int, Counter[str]] = defaultdict(Counter)
    for gold, predicted, tokens in comparisons:
        locate = locator(tokens)
        spans = set(map(locate, predicted.units))
        links = {(locate(r.source), locate(r.target), r.label) for r in predicted.relations}
        for r in gold.relations:
            ends = locate(r.source), locate(r.target)
            counts[abs(r.target.id - r.source.id)].update(
                gold=1,
                spans_found=int(spans.issuperset(ends)),
                found=int((*ends, r.label) in links),
            )
    return {str(d): {**c, "accuracy": c["found"] / c["gold"]} for d, c in sorted(counts.items())}
