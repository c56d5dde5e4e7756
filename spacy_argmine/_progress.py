"""Progress bars, which only the command line turns on."""

from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")
#: The logging level of what the command line says of its work, and Python by default does not.
STATUS = 25
IS_SHOWN = ContextVar("is_shown", default=False)


def progress(
    items: Iterable[T], label: str, total: int | None = None, unit: str = "doc"
) -> Iterator[T]:
    """Show a bar on standard error, if that is a terminal and the work lasts over a second."""
    disable = None if IS_SHOWN.get() else True
    return iter(tqdm(items, label, total, unit=unit, delay=1, leave=False, disable=disable))
