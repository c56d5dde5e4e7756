"""The same annotated text, laid out in the other ways that people paste it."""

import random
import re
from collections.abc import Callable
from itertools import pairwise

from .._graph.editing import Edit
from .._graph.graph import ArgumentGraph
from .._text.paragraphs import find_paragraphs

_SENTENCE_GAP = re.compile(r"(?<=\w\w[.!?]) +(?=[A-Z])")


def without_title(graph: ArgumentGraph) -> list[Edit]:
    paragraphs = find_paragraphs(graph.text)
    if not paragraphs.titled or any(unit.start < paragraphs.starts[1] for unit in graph.units):
        return []
    return [Edit(0, paragraphs.starts[1])]


def as_one_block(graph: ArgumentGraph) -> list[Edit]:
    return [Edit(*gap.span(), " ") for gap in re.finditer(r"\s+", graph.text) if gap[0] != " "]


def with_crlf_and_bom(graph: ArgumentGraph) -> list[Edit]:
    breaks = re.finditer(r"(?<!\r)\n", graph.text)
    return [Edit(0, 0, "\ufeff"), *(Edit(*match.span(), "\r\n") for match in breaks)]


def wrapped(graph: ArgumentGraph, width: int) -> list[Edit]:
    """Break lines at `width`. Nothing is added to set the paragraphs apart."""
    edits = []
    for line in re.finditer(r".+", graph.text):
        line_start = line.start()
        for word, following in pairwise(re.compile(r"\S+").finditer(graph.text, *line.span())):
            if following.end() - line_start > width:
                edits.append(Edit(word.end(), following.start(), "\n"))
                line_start = following.start()
    return edits


def with_extra_breaks(graph: ArgumentGraph, rng: random.Random) -> list[Edit]:
    """Short paragraphs, as in news and forum posts, so that some links cross them."""
    return [Edit(*gap, "\n") for gap in sentence_gaps(graph) if rng.random() < 0.25]


def sentence_gaps(graph: ArgumentGraph) -> list[tuple[int, int]]:
    """The spaces between sentences, except those inside a unit."""
    gaps = (match.span() for match in _SENTENCE_GAP.finditer(graph.text))
    return [gap for gap in gaps if not any(u.start < gap[0] < u.end for u in graph.units)]


#: The layouts on which a model's tolerance is measured.
BENCHMARK_LAYOUTS: dict[str, Callable[[ArgumentGraph], list[Edit]]] = {
    "original": lambda graph: [],
    "crlf_bom": with_crlf_and_bom,
    "wrapped_72": lambda graph: wrapped(graph, 72),
    "no_title": without_title,
    "one_block": as_one_block,
}
