"""From the cells of a spreadsheet to rows by column name."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from ..._errors import ArgmineError
from ..columns import SAMPLE_ROWS, Row, Table, is_known
from ..options import ReadOptions

#: For tables that are read whole. JSONL and Parquet are read a row at a time, and have no limit.
MAX_TABLE_BYTES = 2**28
#: As many as Excel has.
MAX_COLUMNS = 16_384
#: How many rows of titles and notes may stand above the header.
_HEADER_REACH = 10
_NAME = re.compile(r"[^\d.!]{1,24}")
#: A row's number and its cells, of which a blank one is "".
Cells = tuple[int, Sequence[Any]]


def table_of(
    where: str, grid: Iterable[Cells | ArgmineError], options: ReadOptions, *, ragged: bool
) -> Table:
    """In a `ragged` grid, cells to the right of the header are columns without a name."""
    filled = (row for row in grid if isinstance(row, ArgmineError) or extent(row[1]))
    head = list(islice(filled, SAMPLE_ROWS))
    sound = [row for row in head if not isinstance(row, ArgmineError)]
    if not sound:
        return Table(where, iter([row for row in head if isinstance(row, ArgmineError)]))
    if any(len(cells) > MAX_COLUMNS for _, cells in sound):
        raise ArgmineError(f"{where}: has more columns than the limit of {MAX_COLUMNS:,}")
    header = _find_header(sound, options)
    names = _names(header[1])
    body = chain(head[head.index(header) + 1 :], filled)
    return Table(where, _rows(where, body, names, header[1], ragged), names)


def extent(cells: Sequence[Any]) -> int:
    """The number of cells up to the last that is filled."""
    return next((i for i in range(len(cells), 0, -1) if cells[i - 1] != ""), 0)


def _find_header(rows: list[Cells], options: ReadOptions) -> Cells:
    """Titles and notes above the header are narrower than the table, or set off by a blank row."""
    extents = [extent(cells) for _, cells in rows]
    usual = max(Counter(extents).items(), key=lambda item: (item[1], item[0]))[0]
    # Where most rows leave their last cells blank, a title is as wide as they are.
    usual = max(usual, min(2, max(extents[:_HEADER_REACH])))
    first = next((i for i, size in enumerate(extents[:_HEADER_REACH]) if size >= usual), 0)
    later = range(first + 1, min(len(rows) - 1, _HEADER_REACH))
    set_off = [i for i in later if rows[i][0] > rows[i - 1][0] + 1 and extents[i] >= usual]
    # The first row may name groups of columns, and a title is as wide as a lone column.
    below = later if usual == 1 else [i for i in later[:1] if _are_names(rows[i][1])]
    for i in (first, *set_off, *reversed(range(first)), *below):
        known = any(is_known(str(cell), options) for cell in rows[i][1])
        if known and (extents[i] > 1 or usual == 1):
            return rows[i]
    return rows[first]


def _are_names(cells: Sequence[Any]) -> bool:
    return all(isinstance(cell, str) and _NAME.fullmatch(cell) for cell in cells)


def _names(cells: Sequence[Any]) -> list[str]:
    names: dict[str, None] = {}
    for number, cell in enumerate(cells, 1):
        name = str(cell) or f"column {number}"
        names[f"{name} (column {number})" if name in names else name] = None
    return list(names)


def _rows(
    where: str,
    body: Iterable[Cells | ArgmineError],
    names: list[str],
    header: Sequence[Any],
    ragged: bool,
) -> Iterator[Row | ArgmineError]:
    named = [name for name, cell in zip(names, header, strict=True) if cell != ""]
    for row in body:
        if isinstance(row, ArgmineError):
            yield row
            continue
        number, cells = row
        if extent(cells) > len(names) and not ragged:
            yield ArgmineError(
                f"{where}:{number}: has {len(cells)} cells, not {len(names)}; "
                "a text that holds the separator needs quotation marks"
            )
        elif list(cells) != list(header):  # tables that were joined repeat it
            filled = {
                names[i] if i < len(names) else f"column {i + 1}": cell
                for i, cell in enumerate(cells)
                if cell != ""
            }
            yield Row(f"{where}:{number}", dict.fromkeys(named, "") | filled)
