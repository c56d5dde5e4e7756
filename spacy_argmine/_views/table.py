"""The views that graphs can be written as. Listing them imports none."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from .._corpus import format_by_name
from .._formats.table import resolve
from .._graph.graph import ArgumentGraph

VIEWS = {"html": "report:render_report", "svg": "svg:render_svg", "dot": "dot:render_dot"}
_SUFFIXES = {".html": "html", ".htm": "html", ".svg": "svg", ".dot": "dot", ".gv": "dot"}


def view(name: str) -> Callable[[Iterable[ArgumentGraph]], Iterator[str]]:
    return resolve(VIEWS[name], __package__)


def named_format(path: Path | None) -> str | None:
    """The view or the corpus format that a file's suffix names."""
    return None if path is None else _SUFFIXES.get(path.suffix.lower()) or format_by_name(path)
