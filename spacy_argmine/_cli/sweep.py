"""`argmine sweep`"""

import json
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from .._errors import ArgmineError
from .._views.scores import render_sweep
from .common import GpuId


def sweep(
    config: Annotated[Path, typer.Argument(help="A spaCy config with one pair classifier.")],
    corpus: Annotated[
        Path, typer.Argument(help="A folder with train, dev and test, as .spacy or .jsonl.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A JSON file. Runs that it holds are skipped.")
    ],
    runs: Annotated[
        Path | None, typer.Option(help="A YAML file that gives each run's settings by its name.")
    ] = None,
    only: Annotated[list[str] | None, typer.Option(help="Do only this run. Repeatable.")] = None,
    vary: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=A,B", help="Try each of these values. Repeatable."),
    ] = None,
    leave_one_out: Annotated[
        bool,
        typer.Option("--leave-one-out", help="Test on each topic of the whole CORPUS in turn."),
    ] = False,
    gpu_id: GpuId = -1,
) -> None:
    """Train and score a pair classifier under many settings, resuming where it stopped."""
    from .._tasks.sweeping import sweep

    results = sweep(
        config,
        corpus,
        output,
        runs=runs,
        only=only or (),
        vary=dict(map(_parse_values, vary or [])),
        leave_one_out=leave_one_out,
        gpu_id=gpu_id,
    )
    sys.stdout.write(render_sweep(results))


def _parse_values(option: str) -> tuple[str, list[Any]]:
    key, _, values = option.partition("=")
    if not values:
        raise ArgmineError(f"--vary {option}: expected KEY=A,B")
    try:
        return key, json.loads(f"[{values}]")
    except ValueError:
        return key, values.split(",")
