"""Telling from a document's id which split it belongs to."""

from pathlib import PurePosixPath

from .._graph.graph import ArgumentGraph

SPLITS = ("train", "dev", "test")
#: The split of a document that is in none.
ALL = "all"


def by_folder(graph: ArgumentGraph) -> str:
    """The first of the id's folders that is called train, dev or test."""
    folders = (name.lower() for name in PurePosixPath(graph.id or "").parts[:-1])
    return next((name for name in folders if name in SPLITS), ALL)


def by_id_prefix(graph: ArgumentGraph) -> str:
    return str(graph.id).partition("/")[0]
