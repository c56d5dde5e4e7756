"""The commands under one name, and the one place where errors become messages."""

import io
import logging
import sys
from typing import Annotated

import typer

from .. import __version__
from .._errors import ArgmineError
from .agree import agree
from .calibrate import calibrate
from .check import check
from .classify import classify
from .common import notify
from .convert import convert
from .evaluate import evaluate
from .feedback import feedback
from .mine import mine
from .rank import rank
from .score import score
from .split import split
from .sweep import sweep
from .train import train
from .vote import vote

app = typer.Typer(
    name="argmine",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    mine,
    feedback,
    rank,
    classify,
    convert,
    check,
    agree,
    train,
    calibrate,
    split,
    evaluate,
    score,
    vote,
    sweep,
):
    app.command()(command)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"spacy-argmine {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Find the arguments in text: theses, claims, premises, and what supports or attacks what."""


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        notify(f"note: {record.getMessage()}")


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    logging.getLogger("spacy_argmine").handlers = [_Notices()]
    try:
        app(arguments, prog_name="argmine")
    except (ArgmineError, OSError) as error:
        notify(f"error: {error}")
        sys.exit(1)
