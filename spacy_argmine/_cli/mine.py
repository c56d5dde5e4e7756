"""`argmine mine`"""

import shutil
import sys
from collections.abc import Iterable, Iterator
from typing import Annotated

import typer

from .._errors import ArgmineError
from .._formats.corpus import WRITERS, format_by_name, write_corpus
from .._formats.jsonl import format_line
from .._graph.graph import ArgumentGraph
from .._inference import mine_texts
from .._loading import DEFAULT_MODEL
from .._views.terminal import render_tree
from . import common

_TREE = "tree"


def mine(
    paths: common.Paths,
    model: common.ModelName = DEFAULT_MODEL,
    topic: Annotated[
        str | None, typer.Option(help="For a model that needs one, such as debate.")
    ] = None,
    format: Annotated[
        str | None,
        typer.Option(
            "--format",
            "-f",
            help=f"{', '.join([_TREE, *WRITERS])}. Default: what the name of OUT says, else tree.",
        ),
    ] = None,
    output: common.Output = None,
    type_system: common.TypeSystem = None,
    gpu_id: common.GpuId = -1,
) -> None:
    """Find the argument graph of each text."""
    format = format or (output and format_by_name(output)) or _TREE
    if format not in (_TREE, *WRITERS):
        raise ArgmineError(f"--format {format}: choose from {', '.join([_TREE, *WRITERS])}")
    if output is None and format not in (_TREE, "jsonl"):
        raise ArgmineError(f"--format {format} is not for the terminal: name a place with --output")
    common.check_output(output, paths)
    errors: list[ArgmineError] = []
    sources = common.usable_sources(paths, errors)
    nlp = common.load_model(model, gpu_id)
    if not topic and any("doc._.topic" in nlp.get_pipe_meta(p).requires for p in nlp.pipe_names):
        raise ArgmineError(f"{model}: needs a topic; give one with --topic")
    graphs = common.progress(mine_texts(nlp, sources, topic), "Mining")
    if format == _TREE:
        width = shutil.get_terminal_size().columns if not output and sys.stdout.isatty() else None
        common.write_text(_trees(graphs, width), output)
    elif output is None:
        common.write_text(map(format_line, graphs), None)
    else:
        write_corpus(graphs, output, format, nlp.lang or "xx", type_system)
    if errors:
        raise typer.Exit(1)


def _trees(graphs: Iterable[ArgumentGraph], width: int | None) -> Iterator[str]:
    return (("\n" if i else "") + render_tree(graph, width) for i, graph in enumerate(graphs))
