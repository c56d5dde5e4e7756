"""A statement on a topic, with the points that it is known to make.

In a corpus it is a document of one passage, whose metadata holds the fields below.
"""

from typing import NamedTuple

from .._errors import ArgmineError
from .graph import ArgumentGraph
from .pairs import Pair, graph_of


class Statement(NamedTuple):
    pair: Pair
    #: The names of the points that it makes, within its topic. None is unknown.
    points: tuple[str, ...] | None = None
    #: Those that it was judged not to make. About any others, the judges did not agree.
    other_points: tuple[str, ...] = ()
    #: Whether it is the wording of its point, to which other statements are matched.
    is_key_point: bool = False


def statement_of(graph: ArgumentGraph) -> Statement:
    scores = graph.passages[0].scores if len(graph.passages) == 1 else {}
    return Statement(
        Pair(graph.topic or "", graph.text, scores),
        _names(graph, "points"),
        _names(graph, "other_points") or (),
        bool(graph.metadata.get("is_key_point")),
    )


def statement_graph(statement: Statement, id: str | None = None, **about: object) -> ArgumentGraph:
    """`about` is further metadata."""
    if statement.points is not None:
        about["points"] = list(statement.points)
    if statement.other_points:
        about["other_points"] = list(statement.other_points)
    if statement.is_key_point:
        about["is_key_point"] = True
    return graph_of(statement.pair, id)._replace(metadata=about)


def _names(graph: ArgumentGraph, key: str) -> tuple[str, ...] | None:
    names = graph.metadata.get(key)
    if names is None:
        return None
    if not isinstance(names, list | tuple):
        raise ArgmineError(f"document {graph.id}: the metadata's {key} must be a list of names")
    return tuple(map(str, names))
