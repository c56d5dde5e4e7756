"""The check that every command makes before it writes."""

from collections.abc import Iterable
from pathlib import Path

from .._errors import ArgmineError


def check_output(output: Path | None, inputs: Iterable[str | Path]) -> None:
    if output is not None and output.resolve() in {Path(path).resolve() for path in inputs}:
        raise ArgmineError(f"{output}: is an input too; choose another name for the output")
