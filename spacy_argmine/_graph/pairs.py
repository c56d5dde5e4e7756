"""A topic and a text, which is all that a pair model reads."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from .graph import ArgumentGraph
from .units import Passage


class Pair(NamedTuple):
    topic: str
    text: str
    #: From 0 to 1 for each label that is known.
    scores: Mapping[str, float] = {}
    #: The passages before and after the text, for a model that reads them.
    context: tuple[str, str] = ("", "")


def pairs_in(topic: str, text: str, passages: Iterable[Passage]) -> list[Pair]:
    """A pair for each passage of a text."""
    found = [(text[passage.start : passage.end], passage.scores) for passage in passages]
    texts = ["", *(own for own, _ in found), ""]
    return [Pair(topic, *each, (texts[n], texts[n + 2])) for n, each in enumerate(found)]


def pairs_of(graphs: Iterable[ArgumentGraph]) -> Iterator[Pair]:
    """The passages that have scores."""
    for graph in graphs:
        yield from (p for p in pairs_in(graph.topic or "", graph.text, graph.passages) if p.scores)


def graph_of(pair: Pair, id: str | None = None) -> ArgumentGraph:
    text = pair.text.strip()
    passages = [Passage(0, len(text), pair.scores)]
    return ArgumentGraph(text, id=id, topic=pair.topic, passages=passages)


def are_classes(scores: Iterable[Mapping[str, float]]) -> bool:
    """Whether several labels occur, and each row has exactly one of them."""
    rows = list(scores)
    labels = {label for row in rows for label in row}
    occurring = {label for row in rows for label in row if row[label]}
    return len(occurring) > 1 and all(len(r) == len(labels) and sum(r.values()) == 1 for r in rows)


def restrict(graph: ArgumentGraph, labels: Iterable[str]) -> ArgumentGraph:
    """The graph with only these labels, and only the passages that have any of them."""
    wanted = set(labels)
    passages = [
        Passage(p.start, p.end, {key: value for key, value in p.scores.items() if key in wanted})
        for p in graph.passages
        if wanted.intersection(p.scores)
    ]
    return graph._replace(passages=passages)
