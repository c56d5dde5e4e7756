"""`argmine mine`"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer
from spacy.language import Language

from .._errors import ArgmineError
from .._graph.confidence import check_min_score, sure_part
from .._graph.graph import ArgumentGraph
from .._inference import mine_texts
from .._loading import DEFAULT_MODEL
from . import common
from .output import FORMATS, choose_format, write_graphs


def mine(
    paths: common.Paths,
    model: common.ModelName = DEFAULT_MODEL,
    topic: Annotated[
        str | None, typer.Option(help="For a model that needs one, such as debate.")
    ] = None,
    format: Annotated[
        str | None,
        typer.Option(
            "--format", "-f", help=f"{', '.join(FORMATS)}. Default: by the name of OUT, else tree."
        ),
    ] = None,
    output: common.Output = None,
    min_score: Annotated[float, typer.Option(help="Hide units and links that score less.")] = 0.0,
    utf16: common.Utf16 = False,
    type_system: common.TypeSystem = None,
    gpu_id: common.GpuId = -1,
) -> None:
    """Find the argument graph of each text."""
    format = choose_format(format, output, utf16)
    check_min_score(min_score)
    common.check_output(output, paths)
    with mined(paths, model, gpu_id, topic) as (nlp, graphs):
        sure = (sure_part(graph, min_score) for graph in graphs)
        write_graphs(sure, output, format, nlp.lang or "xx", type_system, utf16)


@contextmanager
def mined(
    paths: list[str], model: str, gpu_id: int, topic: str | None = None
) -> Iterator[tuple[Language, Iterator[ArgumentGraph]]]:
    """The graphs of the texts that can be used. If any cannot, the command ends with status 1."""
    errors: list[ArgmineError] = []
    sources = common.usable_sources(paths, errors)
    nlp = common.load_model(model, gpu_id)
    if not topic and any("doc._.topic" in nlp.get_pipe_meta(p).requires for p in nlp.pipe_names):
        raise ArgmineError(f"{model}: needs a topic; give one with --topic to argmine mine")
    yield nlp, common.progress(mine_texts(nlp, sources, topic), "Mining")
    if errors:
        raise typer.Exit(1)
