"""Feedback on an essay as a record, for the command and the server."""

from collections.abc import Collection
from typing import Any

from .._formats.jsonl import add_utf16
from .._graph import records
from .._graph.feedback import feedback_on
from .._graph.graph import ArgumentGraph


def feedback_record(
    graph: ArgumentGraph, codes: Collection[str] | None = None, utf16: bool = False
) -> dict[str, Any]:
    """`argues` and `metadata` are there if the graph has them, as in its own record."""
    record = {"version": records.VERSION, "id": graph.id, **feedback_on(graph, codes).to_dict()}
    if utf16:
        add_utf16(graph.text, record["findings"])
    if graph.argues is not None:
        record["argues"] = graph.argues
    if graph.metadata:
        record["metadata"] = dict(graph.metadata)
    return record
