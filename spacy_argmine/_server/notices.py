"""The library's notices, which may quote a client's files, go to that client and into no log."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_COLLECTED: ContextVar[list[str] | None] = ContextVar("collected", default=None)


def _divert(record: logging.LogRecord) -> bool:
    if (collected := _COLLECTED.get()) is None:
        return True
    if record.levelno >= logging.WARNING:
        collected.append(record.getMessage())
    return False


logging.getLogger("spacy_argmine").addFilter(_divert)


@contextmanager
def collecting(notices: list[str]) -> Iterator[None]:
    token = _COLLECTED.set(notices)
    try:
        yield
    finally:
        _COLLECTED.reset(token)
