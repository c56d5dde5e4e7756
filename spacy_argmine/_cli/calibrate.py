"""`argmine calibrate`"""

from pathlib import Path
from typing import Annotated

import typer

from . import common


def calibrate(
    model: Annotated[str, typer.Argument(help="A bundled name, a package or a folder.")],
    corpus: Annotated[Path, typer.Argument(help="Gold documents that it was not trained on.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The folder for the new pipeline.")
    ],
    roles: common.Roles = None,
    gpu_id: common.GpuId = -1,
) -> None:
    """Make a pipeline's scores the probability of being exactly right."""
    from .._tasks.training import calibrate

    calibrate(model, corpus, output, roles=common.parse_roles(roles), gpu_id=gpu_id)
