"""What a corpus holds, and how much of it the models can learn."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from spacy.language import Language

from ._annotations import features
from ._annotations.docs import annotated_doc
from ._annotations.layout import get_layout
from ._architectures.heads import MAX_UNITS
from ._decoding.trees import ROOT, best_forest
from ._graph.graph import ArgumentGraph
from ._graph.runs import numbered_runs
from ._graph.scheme import Scheme
from ._text.similarity import text_key

Parts = Mapping[str, Sequence[ArgumentGraph]]
#: What can predict links: `argument_tagger` alone, and the linker's decoders.
_DECODERS = ("tagger", "tree", "graph")


def check_corpus(parts: Parts, nlp: Language, scheme: Scheme | None = None) -> dict[str, Any]:
    graphs = [graph for part in parts.values() for graph in part]
    reach: Counter[str] = Counter()
    notices: list[str] = []
    for graph in graphs:
        reach += _representable(graph, nlp, notices)
        notices += _outside(graph, scheme) if scheme else []
    links = [relation for graph in graphs for relation in graph.relations]
    distances = Counter(r.target.id - r.source.id for r in links)
    return {
        "splits": {name: _counts(part) for name, part in parts.items()},
        "distances": {str(distance): distances[distance] for distance in sorted(distances)},
        "representable": {name: reach[name] / len(links) for name in _DECODERS if links},
        "repeated_texts": list(_repeated(parts)),
        "notices": notices,
    }


def _counts(graphs: Sequence[ArgumentGraph]) -> dict[str, Any]:
    units = [unit for graph in graphs for unit in graph.units]
    scores = [item for graph in graphs for p in graph.passages for item in p.scores.items()]
    return {
        "documents": len(graphs),
        "words": sum(len(graph.text.split()) for graph in graphs),
        "without_units": sum(not graph.units and not graph.passages for graph in graphs),
        "units": dict(Counter(unit.label for unit in units).most_common()),
        "stances": dict(Counter(unit.stance for unit in units if unit.stance).most_common()),
        "relations": dict(Counter(r.label for g in graphs for r in g.relations).most_common()),
        "pairs": dict(Counter(label for label, _ in scores)),
        "positives": dict(Counter(label for label, score in scores if score >= 0.5)),
    }


def _representable(graph: ArgumentGraph, nlp: Language, notices: list[str]) -> Counter[str]:
    """The most links that each decoder could get right, if the tagger found every unit it can."""
    if not graph.units:
        return Counter()
    layout = get_layout(annotated_doc(nlp, graph))
    runs = numbered_runs(graph, layout.locate)
    for unit in graph.units:
        if unit.id not in runs:
            cause = "overlaps an earlier unit" if range(*layout.locate(unit)) else "holds no word"
            notices.append(f"{graph._place_of(unit)} {cause}, so training leaves it out")
        elif unit.fragments:
            notices.append(f"{graph._place_of(unit)} has a gap, which training fills in")
    if not runs:
        return Counter()
    numbers = {unit: number for number, unit in enumerate(runs)}
    ends = ((numbers.get(r.source.id), numbers.get(r.target.id)) for r in graph.relations)
    links = {(a, b) for a, b in ends if a is not None and b is not None}
    counts = Counter(tagger=_largest_forest(links, 0, len(runs)))
    positions = features.unit_positions(layout, np.array([run[:2] for run in runs.values()]))
    for start, end in features.unit_windows(positions, MAX_UNITS):
        near = {link for link in links if start <= min(link) and max(link) < end}
        counts.update(graph=len(near), tree=_largest_forest(near, start, end))
    return counts


def _largest_forest(links: set[tuple[int, int]], start: int, end: int) -> int:
    scores = np.full((end - start, end - start), -np.inf, dtype=np.float32)
    np.fill_diagonal(scores, 0)
    for source, target in links:
        scores[source - start, target - start] = 1
    return sum(head != ROOT for head in best_forest(scores))


def _outside(graph: ArgumentGraph, scheme: Scheme) -> Iterator[str]:
    for unit in graph.units:
        if unit.label not in scheme.unit_labels:
            yield f"{graph._place_of(unit)} is a {unit.label}, which the scheme does not declare"
    for r in graph.relations:
        if (r.source.label, r.label, r.target.label) not in scheme.links:
            link = f"{r.source.label} {r.label} {r.target.label}"
            yield f"{graph._place_of(r.source)} has a link outside the scheme: {link}"


def _repeated(parts: Parts) -> Iterator[dict[str, list[str]]]:
    """For each text that occurs twice: its documents, by split. Pairs rightly share texts."""
    found: dict[Any, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for name, graphs in parts.items():
        for number, graph in enumerate(graphs, 1):
            found[graph.topic, text_key(graph.text)][name].append(graph.id or str(number))
    return (dict(ids) for ids in found.values() if sum(map(len, ids.values())) > 1)
