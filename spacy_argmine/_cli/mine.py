"""`argmine mine`"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from .._formats.sources import Source, read_sources
from .._graph.confidence import check_min_score, sure_part
from .._graph.graph import ArgumentGraph
from .._jobs.tasks import Mining
from .._loading import DEFAULT_MODEL, language_of_model
from . import common, jobs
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
    processes: jobs.Processes = None,
    ray: jobs.Ray = None,
    error_log: jobs.ErrorLog = None,
    gpu_id: common.GpuId = -1,
) -> None:
    """Find the argument graph of each text."""
    format = choose_format(format, output, utf16)
    check_min_score(min_score)
    job = jobs.Job(output, gpu_id, processes, ray, error_log)
    with mined(paths, Mining(model, topic), job) as graphs:
        sure = (sure_part(graph, min_score) for graph in graphs)
        write_graphs(sure, output, format, language_of_model(model), type_system, utf16)


@contextmanager
def mined(paths: list[str], task: Mining, job: jobs.Job) -> Iterator[Iterator[ArgumentGraph]]:
    job.check(paths)
    items = (
        (item.path, {"id": item.id, "text": item.text}) if isinstance(item, Source) else item
        for path in paths
        for item in read_sources(path)
    )
    with job.results(task, items) as records:
        yield map(ArgumentGraph.from_dict, records)
