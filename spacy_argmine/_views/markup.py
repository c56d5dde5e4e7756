"""What the HTML and SVG views share: the templates, and the classes that their styles know."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from .._graph.graph import ArgumentGraph

#: What XML cannot hold or a page should not: controls, and marks that reorder their neighbours.
_UNSAFE = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\u202a-\u202e\ud800-\udfff\ufffe\uffff]")
#: How many of a template's small pieces of output are written at a time.
_BUFFER = 100


def fill(template: str, **context: Any) -> Iterator[str]:
    """The output of `templates/NAME.jinja`, in pieces. Every value in it is escaped."""
    stream = _environment().get_template(f"{template}.jinja").stream(context)
    stream.enable_buffering(_BUFFER)
    return stream


@cache
def _environment() -> Environment:
    return Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        finalize=_without_controls,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )


def _without_controls(value: object) -> object:
    """A macro's output is markup, and its values have been through here already."""
    if not isinstance(value, str) or hasattr(value, "__html__"):
        return value
    return _UNSAFE.sub("\ufffd", value.replace("\ufeff", "").replace("\f", "\n"))


def unit_classes(graph: ArgumentGraph) -> list[str]:
    """For each unit: `uN` with its own id, and `nearN` with that of each unit it is linked with."""
    classes = [{f"u{unit.id}": None} for unit in graph.units]
    for link in (*graph.relations, *graph.ties):
        classes[link.source.id][f"near{link.target.id}"] = None
        classes[link.target.id][f"near{link.source.id}"] = None
    return [" ".join(own) for own in classes]
