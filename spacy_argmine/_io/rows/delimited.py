"""CSV and TSV, with the separator that a spreadsheet's locale chose."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from ..._errors import ArgmineError
from ..columns import SAMPLE_ROWS, Table, is_known
from ..options import ReadOptions
from ..sources import Source
from ..tables import split_unquoted
from ..text import BOM, decode
from .grid import MAX_TABLE_BYTES, Cells, table_of

_SEPARATORS = "\t;,|"
#: Excel's way to name the separator.
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*(?=\n)', re.IGNORECASE)
#: No text holds this, so it separates nothing.
_ONE_COLUMN = "\0"
_SAMPLE_CHARACTERS = 2**21


def read_delimited(source: Source, file: io.BufferedReader, options: ReadOptions) -> list[Table]:
    text = decode(source.read(file, MAX_TABLE_BYTES), source.where, options.encoding)
    text = re.sub(r"\r+\n|\r", "\n", text.lstrip(BOM)).rstrip("\x1a")
    # The default, of 131,072 characters in a cell, is the same for the whole process.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_TABLE_BYTES))
    if declared := _DECLARED.match(text):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = _find_separator(text[:_SAMPLE_CHARACTERS], options)
    return [table_of(source.where, _split(text, separator, source.where), options, ragged=False)]


def _find_separator(text: str, options: ReadOptions) -> str:
    """The one that gives a header, and else the one that gives the most rows of one width."""

    def merit(separator: str) -> tuple[bool, float]:
        found = islice(_split(text, separator, ""), SAMPLE_ROWS)
        rows = [row[1] for row in found if not isinstance(row, ArgmineError) and any(row[1])]
        known = [row for row in rows[:10] if any(is_known(cell, options) for cell in row[:500])]
        widths = Counter(len(row) for row in rows)
        if separator == _ONE_COLUMN:
            # Commas in the texts below a lone name separate nothing.
            return any(not set(row[0]) & set(_SEPARATORS) for row in known), 0.5
        if wide := [row for row in known if len(row) > 1]:
            return True, 0.25 + widths[len(wide[0])] / len(rows)
        return False, max((n for width, n in widths.items() if width > 1), default=0) / len(
            rows or " "
        )

    return max(_SEPARATORS + _ONE_COLUMN, key=merit)


def _split(text: str, separator: str, where: str) -> Iterator[Cells | ArgmineError]:
    if separator == "\t" and (rows := split_unquoted(text)):
        yield from ((number, [cell.strip() for cell in row]) for number, row in enumerate(rows, 1))
        return
    reader = csv.reader(io.StringIO(text), delimiter=separator, strict=True, skipinitialspace=True)
    number = 1
    try:
        for cells in reader:
            yield number, [cell.strip() for cell in cells]
            number = reader.line_num + 1
    except csv.Error:
        cause = "unbalanced quotation marks; the rows from here on are not read"
        yield ArgmineError(f"{where}:{number}: {cause}")
