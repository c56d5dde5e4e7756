"""CSV that a spreadsheet opens as text, and never as formulas."""

import codecs
import csv
import io
import json
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, BinaryIO

#: What a spreadsheet takes for the start of a formula, after any spaces.
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")


def csv_bytes(rows: Iterable[Sequence[Any]]) -> bytes:
    """Excel needs the byte-order mark. Every text is quoted, whatever separator is assumed."""
    table = io.StringIO()
    csv.writer(table, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_inert, rows))
    return table.getvalue().encode("utf-8-sig")


def _inert(row: Sequence[Any]) -> Iterator[Any]:
    return (f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row)


Row = Mapping[str, Any]


def dump_table(rows: Iterable[Row], file: BinaryIO, columns: Iterable[str] = ()) -> None:
    """As CSV. Any row may bring a new column, so all are seen before the first is written."""
    header = dict.fromkeys(columns)
    with tempfile.TemporaryFile("w+", encoding="ascii") as spool:
        for row in map(_flat, rows):
            header |= dict.fromkeys(row)
            spool.write(json.dumps(row) + "\n")
        spool.seek(0)
        file.write(csv_bytes([[*map(_cell, header)]]))
        for row in map(json.loads, spool):
            line = csv_bytes([[_cell(row.get(column)) for column in header]])
            file.write(line.removeprefix(codecs.BOM_UTF8))


def _flat(record: Row) -> dict[str, Any]:
    """Scores get a column each, and so does metadata, under its own names where they are free."""
    row = {key: value for key, value in record.items() if key not in ("scores", "metadata")}
    for name in filter(record.__contains__, ("scores", "metadata")):
        if not isinstance(record[name], Mapping):
            row[name] = record[name]
            continue
        for key, value in record[name].items():
            column = key if name == "metadata" else f"{name}.{key}"
            while column in row:
                column = f"{name}.{column}"
            row[column] = value
    return row


def _cell(value: Any) -> Any:
    if isinstance(value, bool | list | dict):
        value = json.dumps(value, ensure_ascii=False)
    return value.encode(errors="backslashreplace").decode() if isinstance(value, str) else value
