"""One notice in place of many alike."""

import logging
import re
import threading
from collections.abc import Callable, Hashable, Iterator
from functools import wraps
from typing import ParamSpec, TypeVar

logger = logging.getLogger("spacy_argmine")

P = ParamSpec("P")
T = TypeVar("T")
_QUOTED = re.compile(r"(?<!\w)'[^']*'(?!\w)")


class _Tally(logging.Filter):
    """Holds this thread's warnings back. Those of one line of code that quote alike are alike."""

    def __init__(self) -> None:
        super().__init__()
        self._thread = threading.get_ident()
        self._held: dict[Hashable, list[str]] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        if record.levelno != logging.WARNING or record.thread != self._thread:
            return True
        message = record.getMessage()
        kind = record.pathname, record.lineno, *_QUOTED.findall(message)
        self._held.setdefault(kind, []).append(message)
        return False

    def release(self) -> None:
        for first, *rest in self._held.values():
            more = f" (and {len(rest):,} more like it; argmine check lists them)" if rest else ""
            logger.warning(first + more)


def summed_up(read: Callable[P, Iterator[T]]) -> Callable[P, Iterator[T]]:
    """Makes a reader give each kind of notice once, unless the details are being logged."""

    @wraps(read)
    def reading(*arguments: P.args, **options: P.kwargs) -> Iterator[T]:
        outcomes, tally = read(*arguments, **options), _Tally()
        if logger.isEnabledFor(logging.INFO):
            yield from outcomes
            return
        try:
            while True:
                logger.addFilter(tally)  # only while the reader runs, and not its caller
                try:
                    outcome = next(outcomes)
                except StopIteration:
                    return
                finally:
                    logger.removeFilter(tally)
                yield outcome
        finally:
            tally.release()

    return reading
