"""Which piece of evidence backs which claim."""

from collections.abc import Sequence

import numpy as np

from .._decoding.grouping import Floats
from .._defaults import POINTS_MODEL
from .._graph.points import Quotation
from .._loading import Model
from .._models.embedder.borrowed import load_embedder
from .shortlist import Bm25

#: Beside the cosine: the most that shared words add, and the BM25 score that earns half of it.
_WORDS, _HALF_BM25 = 0.2, 5.0
#: What one source adds, the most that standing close adds, and the characters that halve that.
_SAME_SOURCE, _CLOSE, _HALF_DISTANCE = 0.05, 0.2, 450


def support(claims: Sequence[Quotation], evidence: Sequence[Quotation], cosines: Floats) -> Floats:
    """(claims, evidence), up to 1."""
    if not cosines.size:
        return cosines
    words = Bm25([piece.text for piece in evidence]).of_texts([claim.text for claim in claims])
    same = np.array([[(c.source, c.path) == (e.source, e.path) for e in evidence] for c in claims])
    distances = np.abs(np.subtract.outer([c.start for c in claims], [e.start for e in evidence]))
    place = same * (_SAME_SOURCE + _CLOSE / (1 + distances / _HALF_DISTANCE))
    total: Floats = cosines + _WORDS * words / (words + _HALF_BM25) + place
    return total / (1 + _WORDS + _SAME_SOURCE + _CLOSE)


def support_scores(
    claims: Sequence[Quotation], evidence: Sequence[Quotation], *, model: Model = POINTS_MODEL
) -> list[list[float]]:
    """For each claim, score how well each piece of evidence backs it, as `brief` does.

    The score weighs their vectors, their words, and how close they stand in one source.

    Args:
        claims: Their texts, sources and starts are used.
        evidence: The same.
        model: A name, a folder or a loaded pipeline, with an embedder.

    Example:
        from spacy_argmine import Quotation, tools

        claim = Quotation(source="a", start=0, end=16, text="Cages harm bears", score=1)
        piece = Quotation(source="b", start=0, end=22, text="Most caged bears pace.", score=1)
        print(tools.support_scores([claim], [piece]))
    """
    embedder = load_embedder(model)
    first, second = (embedder.embed(each.text for each in own) for own in (claims, evidence))
    return [list(map(float, row)) for row in support(claims, evidence, first @ second.T)]
