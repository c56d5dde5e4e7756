"""Writing graphs in any format or view."""

import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from .._corpus import write_corpus
from .._errors import ArgmineError
from .._formats.jsonl import format_line
from .._formats.table import WRITABLE
from .._graph.graph import ArgumentGraph
from .._views.table import VIEWS, named_format, view
from .._views.terminal import PLAIN, Screen, render_tree
from .common import write_text

TREE = "tree"
FORMATS = [TREE, *VIEWS, *WRITABLE]


def screen_for(output: Path | None) -> Screen:
    """Plain, unless this is going to a terminal. NO_COLOR is honoured."""
    if output is not None or not sys.stdout.isatty():
        return PLAIN
    colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return Screen(shutil.get_terminal_size().columns, colour)


def choose_format(format: str | None, output: Path | None, utf16: bool = False) -> str:
    format = format or named_format(output) or TREE
    if format not in FORMATS:
        raise ArgmineError(f"--format {format}: choose from {', '.join(FORMATS)}")
    if output is None and format in WRITABLE and format != "jsonl":
        raise ArgmineError(f"--format {format} is not for the terminal: name a place with --output")
    if utf16 and format != "jsonl":
        raise ArgmineError("--utf16 is for --format jsonl")
    return format


def separated(blocks: Iterable[str]) -> Iterator[str]:
    return (f"\n{block}" if number else block for number, block in enumerate(blocks))


def write_graphs(
    graphs: Iterable[ArgumentGraph],
    output: Path | None,
    format: str,
    lang: str,
    like: Path | None = None,
    utf16: bool = False,
) -> None:
    if like is not None or format in set(WRITABLE) - {"jsonl"}:
        write_corpus(graphs, output or Path(), format, lang, like)
    elif format == "jsonl":
        write_text(map(partial(format_line, utf16=utf16), graphs), output)
    elif format == TREE:
        write_text(separated(render_tree(graph, screen_for(output)) for graph in graphs), output)
    else:
        write_text(view(format)(graphs), output)
