"""Rows of CSV, TSV and Excel tables, by column name."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

from .._errors import ArgmineError
from .files import Entry
from .text import BOM, decode

#: A row's place for messages, and its cells by lower-case column name.
Row = tuple[str, dict[str, str]]
#: How many rows of titles and notes may stand above the header.
_HEADER_REACH = 10
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')
_Numbered = Iterable[tuple[int, Sequence[str]]]


def read_table(entry: Entry, columns: Sequence[Sequence[str]]) -> Iterator[Row]:
    """Each of `columns` lists the names of a column that must be there; the first is its key."""
    text = decode(entry.read(), entry.name).lstrip(BOM)
    for delimiter in "\t,;":
        lines = io.StringIO(text, newline=None)
        for number, line in zip(range(1, _HEADER_REACH + 1), lines, strict=False):
            header = [name.strip().strip('"') for name in line.split(delimiter)]
            if names := _name_columns(header, columns):
                rows = _split(lines.read(), delimiter, len(names), number + 1, entry.name)
                return _by_name(rows, names, entry.name)
    raise _no_header(entry, columns)


def read_bare_table(entry: Entry, names: Sequence[str]) -> Iterator[Row]:
    """Tab-separated values without a header, in which a quotation mark is text."""
    lines = io.StringIO(decode(entry.read(), entry.name).lstrip(BOM), newline=None)
    rows = ((number, line.split("\t")) for number, line in enumerate(lines, 1))
    return _by_name(rows, names, entry.name)


def read_workbook(entry: Entry, columns: Sequence[Sequence[str]]) -> Iterator[Row]:
    """The first sheet of an .xls file whose first row has the columns."""
    import xlrd

    try:
        book = xlrd.open_workbook(file_contents=entry.read(), logfile=io.StringIO())
    except Exception:  # a damaged file fails in many ways
        raise ArgmineError(f"{entry.name}: not an .xls workbook, or a damaged one") from None
    for sheet in book.sheets():
        rows = [[str(cell) for cell in sheet.row_values(i)] for i in range(sheet.nrows)]
        if rows and (names := _name_columns(rows[0], columns)):
            return _by_name(enumerate(rows[1:], 2), names, entry.name)
    raise _no_header(entry, columns)


def _no_header(entry: Entry, columns: Sequence[Sequence[str]]) -> ArgmineError:
    wanted = ", ".join(names[0] for names in columns)
    return ArgmineError(f"{entry.name}: has no header row with the columns {wanted}")


def rename(names: Sequence[str], columns: Sequence[Sequence[str]]) -> list[str]:
    """The names in lower case, with the best match for each of `columns` given its key."""
    names = [name.strip().lower() for name in names]
    for aliases in columns:
        if found := [alias for alias in aliases if alias in names]:
            names[names.index(found[0])] = aliases[0]
    return names


def _name_columns(header: Sequence[str], columns: Sequence[Sequence[str]]) -> list[str] | None:
    names = rename(header, columns)
    return names if all(aliases[0] in names for aliases in columns) else None


def split_unquoted(text: str, width: int | None = None) -> list[list[str]] | None:
    """The cells of each line, if all have `width` of them or else the same number.

    Most TSV is written without quoting, where an open quotation mark would swallow rows.
    """
    lines = text.split("\n")
    widths = {line.count("\t") + 1 for line in lines if line.strip()}
    if widths - {width or max(widths | {2})}:
        return None
    return [list(map(_unquote, line.split("\t"))) for line in lines]


def _unquote(cell: str) -> str:
    match = _QUOTED.fullmatch(cell)
    return match[1].replace('""', '"') if match else cell


def _split(body: str, delimiter: str, width: int, first: int, name: str) -> _Numbered:
    if delimiter == "\t" and (rows := split_unquoted(body, width)):
        yield from enumerate(rows, first)
        return
    reader = csv.reader(io.StringIO(body), delimiter=delimiter, strict=True, skipinitialspace=True)
    number = first
    try:
        for cells in reader:
            yield number, cells
            number = first + reader.line_num
    except csv.Error as error:
        cause = "a cell is too long" if "limit" in str(error) else "unbalanced quotation marks"
        raise ArgmineError(f"{name}:{number}: {cause} ({error})") from None


def _by_name(rows: _Numbered, names: Sequence[str], file: str) -> Iterator[Row]:
    if repeated := [name for name in names if name and names.count(name) > 1]:
        raise ArgmineError(f"{file}: has two columns named {repeated[0]!r}")
    needed = max(i for i, name in enumerate(names) if name) + 1
    for number, raw in rows:
        cells = [cell.strip() for cell in raw]
        if any(cells):
            if len(cells) < needed or any(cells[len(names) :]):
                raise ArgmineError(f"{file}:{number}: has {len(cells)} cells, not {len(names)}")
            yield f"{file}:{number}", dict(zip(names, cells, strict=False))
