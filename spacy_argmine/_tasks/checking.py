"""What a corpus holds, and how much of it the models can learn."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language

from .._corpus import StrPath
from .._datasets.splits import ALL
from .._decoding.trees import ROOT, best_forest
from .._doc import features
from .._doc.docs import annotated_doc
from .._doc.languages import blank
from .._doc.layout import get_layout
from .._errors import ArgmineError
from .._formats.brat.conf import read_conf
from .._graph.graph import ArgumentGraph
from .._graph.runs import numbered_runs
from .._graph.scheme import Scheme
from .._metrics import agreement
from .._models.linker.architecture import MAX_UNITS
from .._text.similarity import text_key
from .._training.splits import read_splits
from .corpora import Corpus, graphs_of

Splits = Mapping[str, Sequence[ArgumentGraph]]
#: What can predict links: `argument_tagger` alone, and the linker's decoders.
_DECODERS = ("tagger", "tree", "graph")


def check(
    *corpora: StrPath, format: str | None = None, scheme: StrPath | None = None, lang: str = "en"
) -> dict[str, Any]:
    """Report what a corpus holds, what is wrong with it, and what training would leave out.

    Args:
        corpora: The path of one corpus, or of each of its splits.
        format: A format or a published corpus. By default it is detected.
        scheme: A BRAT annotation.conf to hold the corpus to.
        lang: The language of the tokenizer.

    Example:
        print(spacy_argmine.check("examples/comments")["errors"])
    """
    allowed = read_conf(Path(scheme)) if scheme else None
    splits: dict[str, list[ArgumentGraph]] = {}
    errors: list[ArgmineError] = []
    with _collected_notices() as notices:
        for path in map(Path, corpora):
            for name, graphs in read_splits(path, format, errors).items():
                own = name if len(corpora) == 1 else str(path if name == ALL else path / name)
                splits[own] = graphs
    report = check_corpus(splits, blank(lang), allowed)
    report["errors"] = list(map(str, errors))
    report["notices"][:0] = [notice for notice in notices if not notice.startswith("skipped: ")]
    return report


def agree(a: Corpus, b: Corpus, *, skip_errors: bool = False) -> dict[str, Any]:
    """Measure how far two annotators agree, and list where they do not.

    Args:
        a: One annotator's graphs, or their path.
        b: The other's.
        skip_errors: Leave out a document that cannot be read, with a notice.

    Example:
        print(spacy_argmine.agree("examples/comments", "examples/comments")["spans"])
    """
    first, second = (graphs_of(corpus, [] if skip_errors else None) for corpus in (a, b))
    return agreement.agree(first, second)


@contextmanager
def _collected_notices() -> Iterator[list[str]]:
    """With the details that other commands leave out."""
    notices: list[str] = []

    class Collector(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            notices.append(record.getMessage())

    logger = logging.getLogger("spacy_argmine")
    before = logger.handlers, logger.level
    logger.handlers = [Collector()]
    logger.setLevel(logging.INFO)
    try:
        yield notices
    finally:
        logger.handlers = before[0]
        logger.setLevel(before[1])


def check_corpus(parts: Splits, nlp: Language, scheme: Scheme | None = None) -> dict[str, Any]:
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


def _repeated(parts: Splits) -> Iterator[dict[str, list[str]]]:
    """For each text that occurs twice: its documents, by split. Pairs rightly share texts."""
    found: dict[Any, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for name, graphs in parts.items():
        for number, graph in enumerate(graphs, 1):
            found[graph.topic, text_key(graph.text)][name].append(graph.id or str(number))
    return (dict(ids) for ids in found.values() if sum(map(len, ids.values())) > 1)
