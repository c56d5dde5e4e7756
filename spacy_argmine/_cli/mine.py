"""`argmine mine`"""

from typing import Annotated

import typer

from .._defaults import DEFAULT_MODEL
from .._io.texts import ReadOptions
from . import common, jobs
from .output import FORMATS, graph_format, write_graphs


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
    text_column: common.TextColumn = None,
    id_column: common.IdColumn = None,
    lines: common.Lines = False,
    encoding: common.Encoding = None,
    min_score: Annotated[float, typer.Option(help="Hide units and links that score less.")] = 0.0,
    roles: common.Roles = None,
    utf16: common.Utf16 = False,
    type_system: common.TypeSystem = None,
    processes: jobs.Processes = None,
    ray: jobs.Ray = None,
    ray_device: jobs.RayDevice = None,
    error_log: jobs.ErrorLog = None,
    gpu_id: common.GpuId = -1,
) -> None:
    """Find the argument graph of each text."""
    from .._loading import language_of_model

    format = graph_format(format, output, utf16)
    given = common.parse_roles(roles)
    options = ReadOptions(text_column, id_column, lines, encoding)
    settings = jobs.Settings(
        paths, options, output, gpu_id, processes, ray, ray_device, error_log, type_system
    )
    with settings.graphs(model, topic, min_score) as graphs:
        graphs = (graph.with_roles(given) for graph in graphs) if given else graphs
        write_graphs(graphs, output, format, language_of_model(model), type_system, utf16)
