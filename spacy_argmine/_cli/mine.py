"""`argmine mine`"""

from typing import Annotated

import typer

from .._defaults import DEFAULT_MODEL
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
    from .._loading import language_of_model

    format = choose_format(format, output, utf16)
    settings = jobs.Settings(output, gpu_id, processes, ray, error_log)
    with settings.graphs(paths, model, topic, min_score) as graphs:
        write_graphs(graphs, output, format, language_of_model(model), type_system, utf16)
