"""Excel workbooks."""

import datetime
import io
import logging
import re
import warnings
from collections.abc import Iterator
from typing import Any

from ..._errors import ArgmineError, located
from ..columns import Table
from ..office import office_suffix, unpacked
from ..options import ReadOptions
from ..sources import Source
from .grid import MAX_TABLE_BYTES, Cells, extent, table_of

logger = logging.getLogger("spacy_argmine")

#: Blank cells count, up to the last one of their row.
MAX_CELLS = 5_000_000
_MAX_UNPACKED_BYTES = 2**27
#: Excel's escape for a control character, such as a carriage return.
_ESCAPE = re.compile(r"_x(00[01][0-9A-F])_")


def read_xlsx(source: Source, file: io.BufferedReader, options: ReadOptions) -> list[Table]:
    data = source.read(file, MAX_TABLE_BYTES)
    try:
        with located(source.where), warnings.catch_warnings(action="ignore"):
            if data.startswith(b"\xd0"):
                office_suffix(data)  # says whether it is locked or old
            sheets = dict(_sheets(data, source.where))
    except ArgmineError:
        raise
    except Exception:  # a damaged file fails in many ways
        raise ArgmineError(f"{source.where}: not an .xlsx workbook, or a damaged one") from None
    places = {
        name: f"{source.where}[{name}]" if len(sheets) > 1 else source.where for name in sheets
    }
    return [table_of(places[name], grid, options, ragged=True) for name, grid in sheets.items()]


def _sheets(data: bytes, where: str) -> Iterator[tuple[str, list[Cells]]]:
    from openpyxl import load_workbook

    book = load_workbook(unpacked(data, _MAX_UNPACKED_BYTES), read_only=True, data_only=True)
    count = 0
    for sheet in book.worksheets:
        if sheet.sheet_state != "visible":
            logger.warning(f"{where}: left out the hidden sheet {sheet.title!r}")
            continue
        sheet.reset_dimensions()  # many programs state them wrongly
        grid: list[Cells] = []
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            if (count := count + max(len(values), 1)) > MAX_CELLS:
                raise ArgmineError(
                    f"has more cells than the limit of {MAX_CELLS:,}; save it as CSV"
                )
            cells = list(map(_plain, values))
            if size := extent(cells):
                grid.append((number, cells[:size]))
        if grid:
            yield sheet.title, grid


def _plain(value: Any) -> str | float:
    if value is None:
        return ""
    if isinstance(value, str):
        text = _ESCAPE.sub(lambda match: chr(int(match[1], 16)), value)
        return re.sub(r"\r\n?", "\n", text).strip()
    if isinstance(value, datetime.datetime):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return int(value)
    return value if isinstance(value, int | float) else str(value)
