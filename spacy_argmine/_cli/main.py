"""A command by its name, and the one place where errors become messages."""

import io
import logging
import sys
from functools import wraps
from importlib import import_module
from typing import Any

import typer

from .._errors import ArgmineError
from .common import notify


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        notify(f"note: {record.getMessage()}")


def load_command(name: str) -> Any:
    """The function of that name, in the module of that name."""
    function = getattr(import_module(f".{name}", __package__), name)

    @wraps(function)
    def run(**options: Any) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        logging.getLogger("spacy_argmine").handlers = [_Notices()]
        try:
            function(**options)
        except BrokenPipeError:  # Typer ends quietly on it
            raise
        except (ArgmineError, OSError) as error:
            notify(f"error: {error}")
            raise typer.Exit(1) from None

    app = typer.Typer(add_completion=False, rich_markup_mode=None)
    app.command()(run)
    return typer.main.get_command(app)
