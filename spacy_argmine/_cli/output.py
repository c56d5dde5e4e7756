"""Choosing the format of a command's results, and writing them."""

import os
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from .._corpus import write_corpus
from .._errors import ArgmineError
from .._formats.jsonl import format_line
from .._formats.table import WRITABLE
from .._graph.graph import ArgumentGraph
from .._views.table import VIEWS, named_format, view
from .._views.terminal import PLAIN, Screen, render_outline, render_tree
from .common import write_text
from .tables import json_array, unit_rows, write_table

_TERMINAL = {"tree": render_tree, "outline": render_outline}
FORMATS = list(dict.fromkeys([*_TERMINAL, *VIEWS, "json", *WRITABLE]))
_SUFFIXES = {".csv": "csv", ".json": "json", ".ndjson": "jsonl"}
#: Such a name promises something other than plain text, and does not say what to write instead.
_NOT_PLAIN = (
    *(".tsv", ".xlsx", ".xls", ".ods", ".docx", ".doc", ".odt", ".rtf", ".pdf", ".png"),
    *(".zip", ".gz", ".xml", ".xmi", ".ann", ".xaif"),
)


class Format(StrEnum):
    """Those of `rank`."""

    text = "text"
    jsonl = "jsonl"
    json = "json"
    csv = "csv"
    html = "html"


FormatOption = Annotated[
    Format | None,
    typer.Option("--format", "-f", help="Default: what the name of OUT says, else text."),
]


def screen_for(output: Path | None) -> Screen:
    """Plain, unless this is going to a terminal. NO_COLOR is honoured."""
    if output is not None or not sys.stdout.isatty():
        return PLAIN
    colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return Screen(shutil.get_terminal_size().columns, colour)


def choose_format(format: str | None, output: Path | None, choices: Sequence[str]) -> str:
    """The one that is asked for, else the one that `output` names, else the first."""
    listed = ", ".join(choices)
    if format is None and output is not None:
        suffix = output.suffix.lower()
        format = _SUFFIXES.get(suffix) or named_format(output)
        if format not in choices and (format or suffix in _NOT_PLAIN):
            raise ArgmineError(f"{output}: the name says none of this command's formats: {listed}")
    format = format or choices[0]
    if format not in choices:
        raise ArgmineError(f"--format {format}: choose from {listed}")
    if output is None and format in WRITABLE and format not in ("jsonl", "json"):
        raise ArgmineError(f"--format {format} is not for the terminal: name a place with --output")
    return format


def graph_format(format: str | None, output: Path | None, utf16: bool = False) -> str:
    format = choose_format(format, output, FORMATS)
    if utf16 and format not in ("jsonl", "json"):
        raise ArgmineError("--utf16 is for --format jsonl or json")
    return format


def write_json_lines(lines: Iterable[str], output: Path | None, format: str) -> None:
    """As they are for "jsonl", and as one array for "json"."""
    write_text(json_array(lines) if format == "json" else lines, output)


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
    if like is not None:
        write_corpus(graphs, output or Path(), format, lang, like)
    elif format in ("jsonl", "json"):
        write_json_lines(map(partial(format_line, utf16=utf16), graphs), output, format)
    elif format == "csv" and output is not None and output.suffix.lower() == ".csv":
        write_table((row for graph in graphs for row in unit_rows(graph)), output)
    elif format in WRITABLE:
        write_corpus(graphs, output or Path(), format, lang)
    elif format in _TERMINAL:
        screen = screen_for(output)
        write_text(separated(_TERMINAL[format](graph, screen) for graph in graphs), output)
    else:
        write_text(view(format)(graphs), output)
