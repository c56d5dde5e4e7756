"""CSV that a spreadsheet opens as text, and never as formulas."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

#: What a spreadsheet takes for the start of a formula, after any spaces.
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")


def csv_bytes(rows: Iterable[Sequence[Any]]) -> bytes:
    """Excel needs the byte-order mark. Every text is quoted, whatever separator is assumed."""
    table = io.StringIO()
    csv.writer(table, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_inert, rows))
    return table.getvalue().encode("utf-8-sig")


def _inert(row: Sequence[Any]) -> Iterator[Any]:
    return (f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row)
