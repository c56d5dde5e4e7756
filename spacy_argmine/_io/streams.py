"""Records one at a time, from JSONL or Parquet. One that is bad does not stop the rest."""

import json
import sys
from collections.abc import Callable, Collection, Iterator
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from .._errors import ArgmineError, attempt
from . import parquet
from .json_lines import Line, parse_line, read_lines, stream_lines

T = TypeVar("T")
RECORD_SUFFIXES = (".jsonl", parquet.SUFFIX)


def read_records(
    file: Path | None, parse: Callable[[int, str, Any], T], fields: Collection[str] | None = None
) -> Iterator[T | ArgmineError]:
    """`parse` gets each record's number, place and value, with at least `fields`.

    A `file` of None is standard input.
    """
    if file is None:
        lines = stream_lines(sys.stdin.buffer, "standard input")
    else:
        lines = _rows(file, fields) if file.suffix.lower() == parquet.SUFFIX else read_lines(file)
    try:
        for number, (where, line) in enumerate(lines, 1):
            yield attempt(parse_line, where, line, partial(parse, number, where))
    except ArgmineError as error:
        yield error


def _rows(file: Path, fields: Collection[str] | None) -> Iterator[Line]:
    """As lines of JSON, in which dates, decimals and the like are text."""

    def as_text(value: Any) -> str:
        if isinstance(value, bytes):
            raise ArgmineError(f"{file}: has a column of bytes, where text is needed")
        return str(value)

    for where, row in parquet.read_rows(file, fields):
        yield where, row if isinstance(row, ArgmineError) else json.dumps(row, default=as_text)
