"""A command by its name, and the one place where errors become messages."""

import io
import logging
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import wraps
from importlib import import_module
from typing import Any

import typer

from .._errors import ArgmineError
from .._progress import IS_SHOWN, STATUS
from .common import FLAGS, notify, with_flags


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        message = with_flags(record.getMessage())
        notify(message if record.levelno == STATUS else f"note: {message}")


def load_command(name: str) -> Any:
    """The function of that name, in the module of that name."""
    function = getattr(import_module(f".{name}", __package__), name)

    @wraps(function)
    def run(**options: Any) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        logger = logging.getLogger("spacy_argmine")
        logger.handlers = [_Notices()]
        logger.setLevel(STATUS)
        IS_SHOWN.set(True)
        FLAGS.set(_flags_of(command))
        try:
            with _ending_tidily():
                function(**options)
        except BrokenPipeError:  # Typer ends quietly on it
            raise
        except (ArgmineError, OSError) as error:
            notify(f"error: {with_flags(error)}")
            raise typer.Exit(1) from None

    app = typer.Typer(add_completion=False, rich_markup_mode=None)
    app.command()(run)
    command = typer.main.get_command(app)
    return command


@contextmanager
def _ending_tidily() -> Iterator[None]:
    """Let a command that is told to end remove its temporary files, as it does on Ctrl-C."""
    if threading.current_thread() is not threading.main_thread():  # only that one gets signals
        yield
        return
    before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before or signal.SIG_DFL)


def _flags_of(command: Any) -> dict[str, str]:
    own = {p.name: p.opts[0] for p in command.params if p.opts[0].startswith("--")}
    return {"format": "--from", "topic": "--topic", **own}
