"""`argmine mine`"""

import shutil
import sys
from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import Annotated

import typer

from .._errors import ArgmineError
from .._formats.corpus import write_corpus
from .._formats.jsonl import format_line
from .._graph.graph import ArgumentGraph
from .._inference import mine_texts
from .._loading import DEFAULT_MODEL
from .._views.terminal import render_tree
from . import common


class Format(StrEnum):
    tree = "tree"
    jsonl = "jsonl"
    docbin = "docbin"


_BY_SUFFIX = {".jsonl": Format.jsonl, ".spacy": Format.docbin}


def mine(
    paths: common.Paths,
    model: common.ModelName = DEFAULT_MODEL,
    topic: Annotated[
        str | None, typer.Option(help="For a model that needs one, such as debate.")
    ] = None,
    format: Annotated[
        Format | None,
        typer.Option("--format", "-f", help="Default: what the name of OUT says, else tree."),
    ] = None,
    output: common.Output = None,
    gpu_id: common.GpuId = -1,
) -> None:
    """Find the argument graph of each text."""
    format = format or _BY_SUFFIX.get(output.suffix.lower() if output else "", Format.tree)
    if output is None and format is Format.docbin:
        raise ArgmineError("--format docbin is binary: name a file with --output")
    common.check_output(output, paths)
    errors: list[ArgmineError] = []
    sources = common.usable_sources(paths, errors)
    nlp = common.load_model(model, gpu_id)
    if not topic and any("doc._.topic" in nlp.get_pipe_meta(p).requires for p in nlp.pipe_names):
        raise ArgmineError(f"{model}: needs a topic; give one with --topic")
    graphs = common.progress(mine_texts(nlp, sources, topic), "Mining")
    if format is Format.tree:
        width = shutil.get_terminal_size().columns if not output and sys.stdout.isatty() else None
        common.write_text(_trees(graphs, width), output)
    elif output is None:
        common.write_text(map(format_line, graphs), None)
    else:
        write_corpus(graphs, output, format, nlp.lang or "xx")
    if errors:
        raise typer.Exit(1)


def _trees(graphs: Iterable[ArgumentGraph], width: int | None) -> Iterator[str]:
    return (("\n" if i else "") + render_tree(graph, width) for i, graph in enumerate(graphs))
