"""Tables whose cells must come back exactly, since offsets count every character in them."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from .._errors import ArgmineError
from .._io.files import Entry
from .._io.text import BOM, decode
from .samples import HEADER_REACH, column_key

#: A row's place for messages, and its cells by column.
Row = tuple[str, dict[str, str]]
#: By a column's key, the names that it may have, the best first.
Columns = Mapping[str, Sequence[str]]
#: Spreadsheets and data frames write a whole number with a fraction too.
_WHOLE = re.compile(r"(\d{1,9})(?:[.,]00?)?")


def read_rows(
    entry: Entry, columns: Columns, is_header: Callable[[set[str]], bool], wanted: str
) -> list[Row]:
    """A column that is none of `columns` keeps its name. `wanted` is for the error."""
    text = decode(entry.read(), entry.name).lstrip(BOM)
    lines = io.StringIO(text, newline="")
    filled = ((number, line) for number, line in enumerate(lines, 1) if line.strip(",;\t\r\n "))
    for _, (number, line) in zip(range(HEADER_REACH), filled, strict=False):
        for delimiter in "\t,;":
            # Only where the header has a space after each delimiter is that no part of a text.
            is_spaced = line.count(f"{delimiter} ") == line.count(delimiter)
            style: Any = {"delimiter": delimiter, "skipinitialspace": is_spaced}
            names = _keys(next(csv.reader([line[:100_000]], **style)), columns)
            if is_header(set(names)):
                limit = csv.field_size_limit(len(text) + 1)
                try:
                    return list(_rows(lines.read(), style, names, entry.name, number + 1))
                finally:
                    csv.field_size_limit(limit)
    raise ArgmineError(f"{entry.name}: has no header row with the columns {wanted}")


def _keys(header: Sequence[str], columns: Columns) -> list[str]:
    names, spelt = list(header), [column_key(name) for name in header]
    for key, aliases in columns.items():
        if found := [spelt.index(alias) for alias in aliases if alias in spelt]:
            names = [f"{name} " if name == key else name for name in names]  # it has lost its key
            names[found[0]] = key
    return names


def _rows(body: str, style: Any, names: list[str], file: str, first: int) -> Iterator[Row]:
    if repeated := [name for name in names if name and names.count(name) > 1]:
        raise ArgmineError(f"{file}: has two columns named {repeated[0]!r}")
    # Most TSV is written without quoting, and then a quotation mark is text.
    cells_are_bare = style["delimiter"] == "\t" and any(
        line.count("\t") == len(names) - 1 and re.search(r'(?:^|\t)"[^"\t]*"[^"\t]', line)
        for line in body.splitlines()
    )
    reader = csv.reader(
        io.StringIO(body, newline=""),
        **style,
        quoting=csv.QUOTE_NONE if cells_are_bare else csv.QUOTE_MINIMAL,
        strict=True,
    )
    where = f"{file}:{first}"
    try:
        for cells in reader:
            if any(map(str.strip, cells[len(names) :])):
                raise ArgmineError(f"{where}: has {len(cells)} cells, not {len(names)}")
            if any(map(str.strip, cells)):
                yield where, dict.fromkeys(names, "") | dict(zip(names, cells, strict=False))
            where = f"{file}:{first + reader.line_num}"
    except csv.Error as error:
        raise ArgmineError(f"{where}: unbalanced quotation marks ({error})") from None


def whole_number(cells: Mapping[str, str], column: str) -> int:
    if (match := _WHOLE.fullmatch(cell := cells[column].strip())) is None:
        raise ArgmineError(f"the {column} {cell[:20]!r} is no whole number")
    return int(match[1])


def key_of(cell: str) -> str:
    """A span's id, equal however a spreadsheet spells the number."""
    return match[1] if (match := _WHOLE.fullmatch(cell.strip())) else cell.strip()


def score_of(cells: Mapping[str, str]) -> dict[str, Any]:
    """As an argument of a unit or a relation, if the row has one."""
    if not (cell := cells.get("score", "").strip()):
        return {}
    try:
        return {"score": float(cell.replace(",", "."))}
    except ValueError:
        raise ArgmineError(f"the score {cell[:20]!r} is no number") from None
