"""`argmine mine`"""

import shutil
import sys
from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer
from tqdm import tqdm

from .._errors import ArgmineError
from .._formats.corpus import write_corpus
from .._formats.files import atomic_output
from .._formats.jsonl import format_line
from .._formats.sources import Source, read_sources
from .._graph.graph import ArgumentGraph
from .._inference import mine_texts
from .._loading import DEFAULT_MODEL
from .._views.terminal import render_tree
from .common import GpuId, load_model, notify, progress


class Format(StrEnum):
    tree = "tree"
    jsonl = "jsonl"
    docbin = "docbin"


_BY_SUFFIX = {".jsonl": Format.jsonl, ".spacy": Format.docbin}


def mine(
    paths: Annotated[
        list[str],
        typer.Argument(metavar="PATH...", help="Text files, JSONL, folders, or - for stdin."),
    ],
    model: Annotated[
        str, typer.Option("--model", "-m", help="A bundled name, a package or a folder.")
    ] = DEFAULT_MODEL,
    format: Annotated[
        Format | None,
        typer.Option("--format", "-f", help="Default: what the name of OUT says, else tree."),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="OUT", help="Write to this file.")
    ] = None,
    gpu_id: GpuId = -1,
) -> None:
    """Find the argument graph of each text."""
    format = format or _BY_SUFFIX.get(output.suffix.lower() if output else "", Format.tree)
    if output is None and format is Format.docbin:
        raise ArgmineError("--format docbin is binary: name a file with --output")
    if output is not None and output.resolve() in {Path(path).resolve() for path in paths}:
        raise ArgmineError(f"{output}: is an input too; choose another name for the output")
    errors: list[ArgmineError] = []
    sources = _usable_sources(paths, errors)
    first = next(sources, None)
    if first is None and errors:
        raise typer.Exit(1)
    nlp = load_model(model, gpu_id)
    graphs = progress(mine_texts(nlp, chain([first] if first else [], sources)), "Mining")
    if output is None:
        _print(graphs, format)
    elif format is Format.tree:
        with atomic_output(output) as file:
            file.writelines(tree.encode("utf-8") for tree in _trees(graphs, None))
    else:
        write_corpus(graphs, output, format, nlp.lang or "xx")
    if errors:
        raise typer.Exit(1)


def _usable_sources(paths: list[str], errors: list[ArgmineError]) -> Iterator[Source]:
    for item in chain.from_iterable(map(read_sources, paths)):
        if isinstance(item, Source):
            yield item
        else:
            notify(f"error: {item}")
            errors.append(item)


def _trees(graphs: Iterable[ArgumentGraph], width: int | None) -> Iterator[str]:
    return (("\n" if i else "") + render_tree(graph, width) for i, graph in enumerate(graphs))


def _print(graphs: Iterable[ArgumentGraph], format: Format) -> None:
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
    for chunk in _trees(graphs, width) if format is Format.tree else map(format_line, graphs):
        tqdm.write(chunk, file=sys.stdout, end="")
        sys.stdout.flush()
