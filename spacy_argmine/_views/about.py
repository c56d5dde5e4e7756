"""What the views say about a text as a whole: where it comes from, and whether it argues."""

from bisect import bisect_right
from collections.abc import Mapping
from typing import Any

from .._graph.graph import ArgumentGraph

NO_ARGUMENT = "No argument found."


def has_no_argument(graph: ArgumentGraph) -> bool:
    """Whether a detector has judged the text, and left no unit on it."""
    return graph.argues is not None and not graph.units


def chance(probability: float) -> str:
    """A percentage that is never rounded to a certainty."""
    if 0 < probability < 0.01:
        return "under 1%"
    return "over 99%" if 0.99 < probability < 1 else f"{probability:.0%}"


def verdict(graph: ArgumentGraph) -> str:
    """Empty if no detector has judged the text."""
    if graph.argues is None:
        return ""
    likelihood = f"Chance that this text argues: {chance(graph.argues)}."
    return f"{NO_ARGUMENT} {likelihood}" if has_no_argument(graph) else likelihood


def title_of(graph: ArgumentGraph) -> str:
    return _field(graph, "title")


def byline(graph: ArgumentGraph) -> str:
    """The author, date and URL, as far as they are known."""
    return " · ".join(filter(None, (_field(graph, name) for name in ("author", "date", "url"))))


def page_at(graph: ArgumentGraph, offset: int) -> str:
    """Such as "p. 3", or empty if the text has no pages."""
    number = page_number(graph.metadata, offset)
    return "" if number is None else f"p. {number}"


def page_number(metadata: Mapping[str, Any], offset: int) -> int | None:
    """From 1. `metadata["pages"]` holds the offset at which each page starts."""
    starts = metadata.get("pages")
    # A table's own column of that name may hold anything.
    if not isinstance(starts, list | tuple) or not starts:
        return None
    if not all(isinstance(start, int) for start in starts):
        return None
    return max(bisect_right(starts, offset), 1)


def about_columns(graph: ArgumentGraph) -> dict[str, Any]:
    """For a row of a table."""
    judged = {} if graph.argues is None else {"argues": graph.argues}
    metadata = dict(graph.metadata)
    if page_number(metadata, 0):  # a table has no use for the pages' offsets
        del metadata["pages"]
    return {**judged, "metadata": metadata}


def _field(graph: ArgumentGraph, name: str) -> str:
    value = graph.metadata.get(name)
    values = value if isinstance(value, list | tuple) else [value]
    return ", ".join(str(item) for item in values if isinstance(item, str | int | float)).strip()
