"""The one exception that stands for a user's mistake."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

T = TypeVar("T")


class ArgmineError(ValueError):
    """Input that cannot be used. The message is one line: where, and why."""


class EncoderUnavailable(ArgmineError):
    """A pretrained encoder that is fetched by name could not be had."""


def attempt(read: Callable[..., T], *arguments: Any) -> T | ArgmineError:
    """The result or the error, for a caller that may go on to the next document."""
    try:
        return read(*arguments)
    except ArgmineError as error:
        return error


@contextmanager
def located(where: object) -> Iterator[None]:
    """Put `where` before the message of an error."""
    try:
        yield
    except ArgmineError as error:
        raise ArgmineError(f"{where}: {error}") from None
