"""Telling the user what a format cannot hold."""

import json
import logging
import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from .._graph.graph import ArgumentGraph
from .._graph.units import CERTAIN, Relation, Unit

logger = logging.getLogger("spacy_argmine")

_SURROGATE = re.compile("[\ud800-\udfff]")


def _items(graph: ArgumentGraph) -> list[Unit | Relation]:
    return [*graph.units, *graph.relations]


_IS_IN: dict[str, Callable[[ArgumentGraph], bool]] = {
    "attributes": lambda graph: any(item.attributes for item in _items(graph)),
    "fragments": lambda graph: any(unit.fragments for unit in graph.units),
    "metadata": lambda graph: bool(graph.metadata),
    "relations": lambda graph: bool(graph.relations),
    "scores": lambda g: g.argues is not None or any(i.score != CERTAIN for i in _items(g)),
}


def noting_losses(graphs: Iterable[ArgumentGraph], kinds: Sequence[str]) -> Iterator[ArgumentGraph]:
    """The graphs, and then a notice of those `kinds` that any of them has."""
    lost: set[str] = set()
    for graph in graphs:
        lost.update(kind for kind in kinds if _IS_IN[kind](graph))
        yield graph
    if lost:
        logger.warning(f"left out what this format cannot hold: {', '.join(sorted(lost))}")


def encodable(graph: ArgumentGraph) -> ArgumentGraph:
    """JSON can spell half of a surrogate pair, as in an id that was cut short; UTF-8 cannot."""
    record = json.dumps(graph.to_dict(), ensure_ascii=False, default=str)
    if not _SURROGATE.search(record):
        return graph
    logger.warning(f"document {graph.id!r}: half of a surrogate pair is written as U+FFFD")
    return ArgumentGraph.from_dict(json.loads(_SURROGATE.sub("\ufffd", record)))
