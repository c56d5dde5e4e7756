"""The one exception that stands for a user's mistake."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

T = TypeVar("T")


class ArgmineError(ValueError):
    """Input that cannot be used. The message is one line: where, and why.

    It names a parameter in backquotes, which the command line replaces by its flag.
    """


class EncoderUnavailable(ArgmineError):
    """A pretrained encoder that is fetched by name could not be had."""


def attempt(read: Callable[..., T], *arguments: Any) -> T | ArgmineError:
    """The result or the error, for a caller that may go on to the next document."""
    try:
        return read(*arguments)
    except ArgmineError as error:
        return error


def usable(
    outcomes: Iterable[T | ArgmineError], skipped: list[ArgmineError] | None = None
) -> Iterator[T]:
    """An error is raised, unless there is a list to add it to."""
    for outcome in outcomes:
        if not isinstance(outcome, ArgmineError):
            yield outcome
        elif skipped is None:
            raise outcome
        else:
            logging.getLogger("spacy_argmine").warning(f"skipped: {outcome}")
            skipped.append(outcome)


@contextmanager
def located(where: object) -> Iterator[None]:
    """Put `where` before the message of an error."""
    try:
        yield
    except ArgmineError as error:
        raise ArgmineError(f"{where}: {error}") from None
