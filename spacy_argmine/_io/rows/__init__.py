"""Files with a text in each row. A row that is bad does not stop the rest."""

import io
from collections.abc import Callable, Iterable

from ..columns import Table
from ..options import ReadOptions
from ..sources import Source
from .delimited import read_delimited
from .records import read_json, read_json_lines, read_parquet
from .xlsx import read_xlsx

_READERS: dict[str, Callable[[Source, io.BufferedReader, ReadOptions], Iterable[Table]]] = {
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".xlsx": read_xlsx,
    ".json": read_json,
    ".jsonl": read_json_lines,
    ".ndjson": read_json_lines,
    ".parquet": read_parquet,
}
TABLE_SUFFIXES = tuple(_READERS)


def read_tables(
    source: Source, file: io.BufferedReader, kind: str, options: ReadOptions
) -> Iterable[Table]:
    """A workbook has a table for each sheet, and any other file has one."""
    return _READERS[kind](source, file, options)
