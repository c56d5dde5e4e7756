"""What the HTML and SVG views share."""

import html
import re
from functools import cache
from pathlib import Path

from .._graph.graph import ArgumentGraph

#: What XML cannot hold or a page should not: controls, and marks that reorder their neighbours.
_UNSAFE = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\u202a-\u202e\ud800-\udfff\ufffe\uffff]")


def escape(text: str) -> str:
    """`text` as text, in an element or in a quoted attribute."""
    return html.escape(_UNSAFE.sub("\ufffd", text.replace("\ufeff", "").replace("\f", "\n")))


@cache
def stylesheet(name: str) -> str:
    return Path(__file__).with_name(f"{name}.css").read_text(encoding="utf-8")


def unit_classes(graph: ArgumentGraph) -> list[str]:
    """For each unit: `uN` with its own id, and `nearN` with that of each unit it is linked with."""
    classes = [{f"u{unit.id}": None} for unit in graph.units]
    for link in (*graph.relations, *graph.ties):
        classes[link.source.id][f"near{link.target.id}"] = None
        classes[link.target.id][f"near{link.source.id}"] = None
    return [" ".join(own) for own in classes]
