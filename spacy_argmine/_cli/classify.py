"""`argmine classify`"""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from .._defaults import DEBATE_MODEL
from .._io import parquet
from .._io.json_lines import format_record
from .._io.texts import ReadOptions
from . import common, jobs
from .output import choose_format, write_json_lines
from .tables import write_table


def classify(
    pairs: Annotated[
        str,
        typer.Argument(
            help='A table or JSONL with a "topic" and a "text" in each record, a folder of such '
            "files, or - for stdin."
        ),
    ],
    model: common.ModelName = DEBATE_MODEL,
    output: common.Output = None,
    text_column: common.TextColumn = None,
    id_column: common.IdColumn = None,
    lines: common.Lines = False,
    encoding: common.Encoding = None,
    processes: jobs.Processes = None,
    ray: jobs.Ray = None,
    ray_device: jobs.RayDevice = None,
    error_log: jobs.ErrorLog = None,
    gpu_id: common.GpuId = -1,
) -> None:
    """Give each record back, in order, with "scores" added."""
    from .._formats.pairs import stream_pairs
    from .._tasks.classifying import Classifying

    chosen = choose_format(None, output, ["jsonl", "json", "csv", "parquet"])
    options = ReadOptions(text_column, id_column, lines, encoding)
    settings = jobs.Settings(
        [pairs], options, output, gpu_id, processes, ray, ray_device, error_log
    )

    def read(paths: list[str], options: ReadOptions, exclude: set[Path]) -> Iterator[Any]:
        return stream_pairs(pairs, options, exclude=exclude)

    with settings.results(Classifying(model), read) as scored:
        if output is not None and chosen == "parquet":
            parquet.write_records(scored, output)
        elif output is not None and chosen == "csv":
            write_table(scored, output)
        else:
            write_json_lines(map(format_record, scored), output, chosen)
