"""A corpus of whole texts as a corpus of their paragraphs."""

import logging
from collections.abc import Iterable
from itertools import pairwise

from .._errors import ArgmineError
from .._text.paragraphs import find_paragraphs
from .editing import compose
from .graph import ArgumentGraph

logger = logging.getLogger("spacy_argmine")


def split_paragraphs(graphs: Iterable[ArgumentGraph]) -> list[ArgumentGraph]:
    """A title counts as a paragraph. Paragraphs that a unit runs across stay together."""
    parts: list[ArgumentGraph] = []
    lost = 0
    for number, graph in enumerate(graphs, 1):
        name, text = graph.id or number, graph.text
        if graph.topic is not None:
            raise ArgmineError(f"document {name} has a topic, so it cannot be cut into paragraphs")
        starts = find_paragraphs(text).starts[1:]
        cuts = [s for s in starts if not any(u.start < s < u.end for u in graph.units)]
        for position, (start, end) in enumerate(pairwise([0, *cuts, len(text)]), 1):
            ends = [unit.end for unit in graph.units if unit.end <= end]
            end = max([start + len(text[start:end].rstrip()), *ends])
            parts.append(compose(graph, [(start, end)], f"{name}-{position}"))
            lost -= len(parts[-1].relations)
        lost += len(graph.relations)
    if lost:
        logger.warning(f"left out {lost} relation(s) between paragraphs")
    return parts
