"""The texts to analyse, from plain text, documents and tables."""

import io
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from .._errors import ArgmineError, attempt, located
from . import documents, rows
from .columns import Columns, Row, find_columns, with_columns
from .documents.document import Document
from .documents.markdown import front_matter
from .json_lines import stream_lines
from .limits import MAX_CHARACTERS, TOO_LONG, check_limits
from .office import office_suffix
from .options import DEFAULTS, ReadOptions
from .sources import Source, find_sources, upload
from .text import decode

__all__ = [
    *("MAX_CHARACTERS", "TEXT_SUFFIXES", "ReadOptions", "Text"),
    *("check_limits", "list_files", "texts_at", "texts_in"),
]

_MARKDOWN = (".md", ".markdown")
TEXT_SUFFIXES = (".txt", ".text", *_MARKDOWN, *documents.READERS, *rows.TABLE_SUFFIXES)
_MAX_BYTES = 4 * (MAX_CHARACTERS + 1)


class Text(NamedTuple):
    """A text to analyse."""

    id: str
    text: str
    #: The file, with the line or row of a record.
    path: str = ""
    #: Plain data that goes with the text into its results.
    metadata: Mapping[str, Any] = {}


_Texts = Iterator[Text | ArgmineError]


def texts_at(
    path: str | Iterable[str], options: ReadOptions = DEFAULTS, *, exclude: Collection[Path] = ()
) -> _Texts:
    """The texts that a path names. One that cannot be used yields its error, and the rest go on.

    Paths that are given together get ids that differ.
    `exclude` holds the resolved paths of outputs, which are never read from a folder.
    """
    for source in find_sources(path, (*TEXT_SUFFIXES, ""), exclude):
        if isinstance(source, ArgmineError):
            yield source
        else:
            yield from _read(source, options)


def texts_in(name: str, data: bytes, options: ReadOptions = DEFAULTS) -> _Texts:
    """The texts of a file that is held in memory."""
    return _read(upload(name, data), options)


def _read(source: Source, options: ReadOptions) -> _Texts:
    try:
        with source.open() as file:
            kind = source.kind(file, TEXT_SUFFIXES)
            if kind in documents.READERS:
                yield from _from_document(source, file, kind, options)
            elif kind in rows.TABLE_SUFFIXES:
                yield from _from_tables(source, file, kind, options)
            elif not kind and (options.text_column or options.id_column) and source.alone:
                yield from _from_tables(source, file, ".csv", options)
            elif options.lines:
                for where, line in stream_lines(file, source.where, options.encoding):
                    number = where.rpartition(":")[2]
                    yield line if isinstance(line, ArgmineError) else _line(source, number, line)
            else:
                yield _from_plain(source, file, options)
    except ArgmineError as error:
        yield error


def _from_plain(source: Source, file: io.BufferedReader, options: ReadOptions) -> Text:
    data = file.read(_MAX_BYTES + 1)
    if len(data) > _MAX_BYTES:
        raise ArgmineError(f"{source.where}: {TOO_LONG}")
    text = decode(data, source.where, options.encoding)
    metadata = front_matter(text) if source.suffix in _MARKDOWN else {}
    return _checked(Text(source.name, text, source.where, metadata))


def _from_document(
    source: Source, file: io.BufferedReader, kind: str, options: ReadOptions
) -> _Texts:
    data = source.read(file, documents.MAX_BYTES)
    if data.startswith((b"PK", b"\xd0")) and kind == ".docx":
        with located(source.where):
            kind = office_suffix(data)
    if kind in rows.TABLE_SUFFIXES:
        yield from _from_tables(source, io.BufferedReader(io.BytesIO(data)), kind, options)
        return
    document = documents.read_document(kind, data, source.where, options.encoding)
    if options.lines:
        yield from _paragraphs(source, document)
    else:
        yield _checked(Text(source.name, document.text, source.where, document.metadata))


def _paragraphs(source: Source, document: Document) -> _Texts:
    metadata = {key: value for key, value in document.metadata.items() if key != "pages"}
    for number, line in enumerate(re.findall(".+", document.text), 1):
        yield _line(source, str(number), line, metadata)


def _line(
    source: Source, number: str, line: str, metadata: Mapping[str, Any] | None = None
) -> Text | ArgmineError:
    name = number if source.alone else f"{source.name}-{number}"
    return attempt(_checked, Text(name, line, f"{source.where}:{number}", metadata or {}))


def _from_tables(
    source: Source, file: io.BufferedReader, kind: str, options: ReadOptions
) -> _Texts:
    tables = rows.read_tables(source, file, kind, options)
    found = with_columns(
        source.where, tables, lambda table, sample: find_columns(table, sample, options)
    )
    for number, (row, columns) in enumerate(found, 1):
        if isinstance(row, ArgmineError):
            yield row
        else:
            yield attempt(_from_row, row, columns, f"{source.name}-{number}")


def _from_row(row: Row, columns: Columns, default_id: str) -> Text:
    with located(row.where):
        name = columns.id_of(row) or default_id
        text = Text(name, columns.text_of(row), row.where, columns.metadata_of(row))
    return _checked(text)


def _checked(text: Text) -> Text:
    with located(text.path):
        check_limits(text.text)
    return text
