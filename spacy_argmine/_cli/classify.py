"""`argmine classify`"""

from typing import Annotated

import typer

from .._defaults import DEBATE_MODEL
from .._io import parquet
from .._io.json_lines import format_record
from . import common, jobs


def classify(
    pairs: Annotated[
        str,
        typer.Argument(
            help='JSONL or Parquet with a "topic" and a "text" in each record, a folder of such '
            "files, or - for stdin."
        ),
    ],
    model: common.ModelName = DEBATE_MODEL,
    output: common.Output = None,
    processes: jobs.Processes = None,
    ray: jobs.Ray = None,
    error_log: jobs.ErrorLog = None,
    gpu_id: common.GpuId = -1,
) -> None:
    """Give each record back, in order, with "scores" added."""
    from .._formats.pairs import stream_pairs
    from .._tasks.classifying import Classifying

    settings = jobs.Settings(output, gpu_id, processes, ray, error_log)
    with settings.results(Classifying(model), [pairs], stream_pairs(pairs)) as scored:
        if output is not None and output.suffix.lower() == parquet.SUFFIX:
            parquet.write_records(scored, output)
        else:
            common.write_text(map(format_record, scored), output)
