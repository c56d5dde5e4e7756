"""Short annotated texts made from a long one: a comment, or a lone sentence.

A model that has seen only essays takes any short text for an introduction, most of which
argues nothing.
"""

import random
import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from .._graph.editing import Piece
from .._graph.graph import ArgumentGraph
from .._graph.units import Unit
from .._graph.vocabulary import polarity
from .._text.paragraphs import find_paragraphs
from .perturbations import sentence_gaps

Templates = Mapping[str, Sequence[str]]

_MAX_TEMPLATE_WORDS = 30
_LEAD_IN = re.compile(r"[^,]{1,30},\s+")
_SLOT = re.compile(r"(\{source\}|\{target\})")


class _Sentence(NamedTuple):
    start: int
    end: int
    paragraph: int
    units: tuple[Unit, ...]


def comment(graph: ArgumentGraph, rng: random.Random) -> list[Piece]:
    """A few sentences of one paragraph, at times with a thesis and points made elsewhere."""
    sentences = _sentences(graph)
    sources = {relation.source.id for relation in graph.relations}
    linked = [s for s in sentences if any(unit.id in sources for unit in s.units)]
    if not linked:
        return []
    paragraph = rng.choice(linked).paragraph
    near = [s for s in sentences if s.paragraph == paragraph]
    chosen = rng.sample(near, min(len(near), rng.randint(2, 6)))
    theses = [s for s in sentences if set(s.units) & set(graph.theses)]
    if theses and rng.random() < 0.4:
        chosen = [rng.choice(theses), *chosen[:3], rng.choice(linked)]
    chosen = _with_targets(graph, sentences, chosen)
    pieces: list[Piece] = []
    for sentence in chosen:
        # "Secondly," gives away the essay that the sentence came from.
        opens = not pieces or sentence in theses
        start = _after_lead_in(graph, sentence) if opens and rng.random() < 0.7 else sentence.start
        pieces += [" ", (start, sentence.end)]
    return pieces[1:]


def lone_sentence(graph: ArgumentGraph, templates: Templates, rng: random.Random) -> list[Piece]:
    """Two linked units set in a template for their relation, or a sentence that stands alone."""
    sources = {relation.source.id for relation in graph.relations}
    links = [
        r
        for r in graph.relations
        if templates.get(r.label)
        and r.target.id not in sources
        and polarity(r.target.stance) >= 0
        and (r.source.end <= r.target.start or r.target.end <= r.source.start)
        and len(f"{r.source.text} {r.target.text}".split()) <= _MAX_TEMPLATE_WORDS
    ]
    if links and rng.random() < 0.7:
        link = rng.choice(links)
        slots: dict[str, Piece] = {
            "{source}": (link.source.start, link.source.end),
            "{target}": (link.target.start, link.target.end),
        }
        return [slots.get(each, each) for each in _SLOT.split(rng.choice(templates[link.label]))]
    sentences = _sentences(graph)
    alone = [s for s in sentences if _with_targets(graph, sentences, [s]) == [s]]
    if not alone:
        return []
    sentence = rng.choice(alone)
    return [(_after_lead_in(graph, sentence), sentence.end)]


def _sentences(graph: ArgumentGraph) -> list[_Sentence]:
    """The sentences after the title, except those that a unit runs out of."""
    paragraphs = find_paragraphs(graph.text)
    gaps = sentence_gaps(graph)
    extents = list(pairwise([*paragraphs.starts, len(graph.text)]))[paragraphs.titled :]
    found = []
    for number, (first, last) in enumerate(extents):
        inner = [offset for gap in gaps if first < gap[0] < last for offset in gap]
        edges = [first, *inner, first + len(graph.text[first:last].rstrip())]
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            units = tuple(unit for unit in graph.units if unit.start < end and start < unit.end)
            if all(start <= unit.start and unit.end <= end for unit in units):
                found.append(_Sentence(start, end, number, units))
    return found


def _with_targets(
    graph: ArgumentGraph, sentences: list[_Sentence], chosen: list[_Sentence]
) -> list[_Sentence]:
    """`chosen` in text order, with whatever sentences it takes for no unit to lose its target."""
    kept = set(chosen)
    while True:
        units = {unit.id for sentence in kept for unit in sentence.units}
        missing = {r.target.id for r in graph.relations if r.source.id in units} - units
        if not missing:
            return sorted(kept, key=lambda sentence: sentence.start)
        holders = {s for s in sentences if any(unit.id in missing for unit in s.units)}
        if not holders:
            return []
        kept |= holders


def _after_lead_in(graph: ArgumentGraph, sentence: _Sentence) -> int:
    limit = sentence.units[0].start if sentence.units else sentence.start
    match = _LEAD_IN.match(graph.text, sentence.start, limit)
    return match.end() if match else sentence.start
