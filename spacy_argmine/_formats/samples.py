"""A look into a file, to tell its format, and finding the files of one format."""

import io
import json
import logging
import re
import zipfile
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import Any

from .._errors import ArgmineError
from .._io.files import Entry, file_entry, unpacked_entries
from .._io.text import BOM
from .documents import common_folder
from .table import JSON

logger = logging.getLogger("spacy_argmine")

#: How many lines or records are looked at, and how many may be titles above a table's header.
_LINES, HEADER_REACH = 30, 10
_MAX_LINE = 50_000_000
_WHOLE_JSON = (".json", ".xaif")


class Sample:
    """`path`, where the file has one, spares reading all of it."""

    def __init__(self, entry: Entry, path: Path | None = None) -> None:
        self.name = entry.path.name.lower()
        self._entry, self._path = entry, path

    def _open(self) -> io.TextIOWrapper:
        """Only the ASCII in it matters here. The reader judges the rest, and reports any fault."""
        try:
            file: Any = self._path.open("rb") if self._path else io.BytesIO(self._entry.read())
        except OSError as error:
            raise ArgmineError(f"{self._entry.name}: {error.strerror}") from None
        encoding = json.detect_encoding(file.read(4))
        file.seek(0)
        return io.TextIOWrapper(file, encoding, errors="replace")

    @cached_property
    def lines(self) -> list[str]:
        """The first that are not blank."""
        with self._open() as file:
            lines = (x.strip(f"{BOM}\n") for x in iter(partial(file.readline, _MAX_LINE), ""))
            return list(islice(filter(str.strip, lines), _LINES))

    @cached_property
    def _whole(self) -> Any:
        """The value of a file that is one piece of JSON, or the error."""
        if not self.name.endswith(_WHOLE_JSON):
            return None
        try:
            with self._open() as file:
                return json.loads(file.read().lstrip(BOM))
        except (ValueError, RecursionError) as error:
            return error

    @cached_property
    def records(self) -> list[dict[str, Any]]:
        """The first objects of JSON lines or of an array, or the one that the file is."""
        values: list[Any] = []
        if isinstance(self._whole, list | dict):
            values = self._whole[:_LINES] if isinstance(self._whole, list) else [self._whole]
        elif self.name.endswith(JSON):
            for line in self.lines:
                with suppress(ValueError, RecursionError):
                    values.append(json.loads(line))
        return [value for value in values if isinstance(value, dict)]

    @cached_property
    def fields(self) -> set[str]:
        return {name for record in self.records for name in record}

    @property
    def json_fault(self) -> str | None:
        if not isinstance(self._whole, json.JSONDecodeError):
            return None
        return f"line {self._whole.lineno} is not JSON ({self._whole.msg})"

    @cached_property
    def headers(self) -> list[set[str]]:
        """The cells of each line that may be a table's header, as `column_key` spells them."""
        return [set(map(column_key, re.split("[\t,;]", x))) for x in self.lines[:HEADER_REACH]]

    def items(self, field: str) -> list[Any]:
        """What the records' lists of that name hold."""
        lists = (record.get(field) for record in self.records)
        return [item for items in lists if isinstance(items, list) for item in items]


def column_key(name: str) -> str:
    return "_".join(name.strip().strip('"').lower().replace("-", " ").split())


def has_columns(names: Collection[str], columns: Iterable[Collection[str]]) -> bool:
    """Each of `columns` lists the names that one may have."""
    return all(any(alias in names for alias in aliases) for aliases in columns)


def holds_pairs(sample: Sample) -> bool:
    from .pairs import _COLUMNS  # only now, as it imports the readers of every kind of table

    is_json = sample.name.endswith(JSON)
    headers = [set(map(column_key, sample.fields))] if is_json else sample.headers
    return any(has_columns(header, _COLUMNS) for header in headers)


def is_packed(path: Path) -> bool:
    return path.is_file() and (path.suffix.lower() == ".zip" or zipfile.is_zipfile(path))


def find_files(
    source: Path, endings: tuple[str, ...], test: Callable[[Sample], bool], what: str
) -> list[tuple[str, Entry]]:
    """The file, or those of a folder or archive that pass `test`, each behind its name for ids.

    JSON that is too damaged to be tested is kept, for the reader to say where.
    """
    if not source.is_dir() and not is_packed(source):
        return [(source.stem, file_entry(source))]
    kept, others = [], []
    for entry in unpacked_entries(source):
        if (sample := Sample(entry)).name.endswith(endings):
            if test(sample) or (sample.name.endswith(JSON) and not sample.records):
                kept.append(entry)
            else:
                others.append(entry)
    if not kept:
        raise ArgmineError(f"{source}: holds no {what}")
    if others:
        logger.warning(f"left out {len(others)} file(s) without {what}, such as {others[0].name}")
    wrapper = common_folder(source, (entry.path for entry in kept))
    return [(e.path.relative_to(wrapper).with_suffix("").as_posix(), e) for e in kept]
