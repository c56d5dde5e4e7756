"""JSON, JSONL and Parquet."""

import io
import json
from collections.abc import Iterable, Iterator
from typing import Any

from ..._errors import ArgmineError, attempt
from .. import parquet
from ..columns import Row, Table, is_known
from ..json_lines import Line, parse_line, stream_lines
from ..options import ReadOptions
from ..sources import Source
from ..text import BOM, decode
from .grid import MAX_TABLE_BYTES

_Rows = Iterator[Row | ArgmineError]


def read_json_lines(source: Source, file: io.BufferedReader, options: ReadOptions) -> list[Table]:
    return [Table(source.where, _parsed(stream_lines(file, source.where, options.encoding)))]


def read_json(source: Source, file: io.BufferedReader, options: ReadOptions) -> list[Table]:
    text = decode(source.read(file, MAX_TABLE_BYTES), source.where, options.encoding).lstrip(BOM)
    try:
        items = _items(json.loads(text), options)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "too large or too deeply nested")
        if cause == "Extra data":  # JSONL under another name
            lines = stream_lines(io.BytesIO(text.encode("utf-8")), source.where)
            return [Table(source.where, _parsed(lines))]
        line = getattr(error, "lineno", 1)
        raise ArgmineError(f"{source.where}:{line}: not JSON ({cause})") from None
    rows = (
        _row(f"{source.where}: item {number}", {"text": item} if isinstance(item, str) else item)
        for number, item in enumerate(items, 1)
    )
    return [Table(source.where, rows)]


def read_parquet(
    source: Source, file: io.BufferedReader, options: ReadOptions, *, keep_bytes: bool = False
) -> list[Table]:
    """Dates, decimals and the like become text. A column of bytes is left out, or else refused."""

    def as_text(value: Any) -> str:
        if isinstance(value, bytes):
            raise ArgmineError(f"{source.where}: has a column of bytes, where text is needed")
        return str(value)

    names = parquet.column_names(file, source.where, with_bytes=keep_bytes)
    if "text" not in names and not options.text_column:
        raise ArgmineError(
            f"{source.where}: give `text_column`, one of {', '.join(map(repr, names))}, "
            "since the file has no column 'text'"
        )
    lines = (
        (where, row if isinstance(row, ArgmineError) else json.dumps(row, default=as_text))
        for where, row in parquet.stream_rows(file, source.where, names)
    )
    return [Table(source.where, _parsed(lines))]


def _items(data: Any, options: ReadOptions) -> list[Any]:
    """The records of a list, of an object around one, of an object by id, or of one by column."""
    if isinstance(data, list):
        return data
    if not isinstance(data, dict) or isinstance(data.get(options.text_column or "text"), str):
        return [data]
    values = list(data.values())
    lists = [value for value in values if isinstance(value, list) and value]
    of_records = [items for items in lists if isinstance(items[0], dict)]
    if len(of_records) == 1 and not any(len(x) > 200 for x in values if isinstance(x, str)):
        return of_records[0]
    if any(is_known(key, options) and key.isalpha() for key in data) or options.text_column in data:
        if all(isinstance(value, dict) for value in values):
            keys = dict.fromkeys(key for column in values for key in column)
            return [{name: column.get(key) for name, column in data.items()} for key in keys]
        if len(lists) == len(values) and len(set(map(len, lists))) == 1:
            return [dict(zip(data, row, strict=True)) for row in zip(*lists, strict=True)]
        return [data]
    if all(isinstance(value, dict) for value in values):
        return [{"id": key, **record} for key, record in data.items()]
    if all(isinstance(value, str) and " " in value for value in values):
        return [{"id": key, "text": text} for key, text in data.items()]
    return [data]


def _parsed(lines: Iterable[Line]) -> _Rows:
    try:
        for where, line in lines:
            record = attempt(parse_line, where, line, lambda record: record)
            yield record if isinstance(record, ArgmineError) else _row(where, record)
    except ArgmineError as error:
        yield error


def _row(where: str, record: Any) -> Row | ArgmineError:
    if isinstance(record, dict):
        return Row(where, record)
    return ArgmineError(f"{where}: expected an object, found {type(record).__name__}")
