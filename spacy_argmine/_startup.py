"""Starting a process."""

import gc
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


def without_quotes(arguments: Iterable[str]) -> list[str]:
    """On Windows, `spacy project run` leaves a path's quotes on it. Without them it would split a
    path with spaces, there as elsewhere."""

    def is_quoted(text: str) -> bool:
        has_quotes = len(text) > 2 and text[0] == text[-1] == "'"
        return has_quotes and (os.name == "nt" or os.path.exists(text[1:-1]))  # noqa: PTH110

    return [text[1:-1] if is_quoted(text) else text for text in arguments]


@contextmanager
def without_collection() -> Iterator[None]:
    """Importing and loading make many objects and little garbage. Once torch is imported, each
    full pass of the collector that they set off takes a quarter of a second."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
