"""Which column of a table holds the texts, and which the ids."""

import json
import logging
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from statistics import mean
from typing import Any, NamedTuple

from .._errors import ArgmineError
from .._graph import records
from .limits import UNSPACED
from .options import ReadOptions

logger = logging.getLogger("spacy_argmine")

#: Rows by which the columns are judged.
SAMPLE_ROWS = 100
_TEXT_WORDS = frozenset(
    (
        *("text", "essay", "body", "content", "comment", "response", "answer"),
        *("argument", "post", "review", "message", "submission", "sentence"),
        *("article", "candidate", "hypothesis"),
    )
)
_ID_WORDS = frozenset(("id", "uid", "uuid", "identifier"))
_WRITERS = frozenset(("name", "student", "pupil", "filename", "file"))
_OTHER_WORDS = frozenset(("timestamp", "time", "date", "email", "author", "title", "topic"))
#: A cell of this many words is prose.
_PROSE_WORDS = 5
_WORD = re.compile(f"[{UNSPACED}]{{1,2}}|[^\\s{UNSPACED}]+")
_SURROGATE = re.compile("[\ud800-\udfff]")
#: In our own records, these are the results of an earlier run.
_GRAPH_FIELDS = ("version", "units", "relations", "passages", "argues", "checks", "metadata")
_MAX_IDS_WATCHED = 100_000


class Row(NamedTuple):
    where: str
    cells: Mapping[str, Any]


class Table(NamedTuple):
    where: str
    rows: Iterator[Row | ArgmineError]
    #: The names in a spreadsheet's header row. Records of JSON have no header, and have types.
    header: Sequence[str] | None = None


@dataclass(frozen=True)
class Columns:
    text: str
    id: str | None = None
    topic: str | None = None
    #: Whether a cell must be of the right type, as in JSON.
    typed: bool = True

    def text_of(self, row: Row) -> str:
        return self._string(row, self.text)

    def topic_of(self, row: Row) -> str:
        return self._string(row, self.topic or "topic")

    def id_of(self, row: Row) -> str:
        if self.id is None:
            return ""
        value = records.get(row.cells, self.id, (str, int) if self.typed else object, "")
        return _SURROGATE.sub("?", str(value))

    def metadata_of(self, row: Row) -> dict[str, Any]:
        """The other cells, as plain JSON data."""
        cells = {key: value for key, value in row.cells.items() if key not in (self.text, self.id)}
        if "units" in cells and self.typed:
            own: Any = cells.get("metadata")
            with suppress(TypeError, ValueError):  # Parquet holds it as a string
                own = json.loads(own)
            cells = {k: v for k, v in cells.items() if k not in _GRAPH_FIELDS and v is not None}
            cells |= own if isinstance(own, dict) else {}
        elif "pages" in cells:  # the key of the offsets at which pages start
            cells["pages_column"] = cells.pop("pages")
        if not cells:
            return {}
        try:
            data = json.dumps(cells, ensure_ascii=False).encode("utf-8", errors="replace")
            return dict(json.loads(data, parse_constant=lambda _: None))
        except RecursionError:
            raise ArgmineError("is too deeply nested") from None

    def _string(self, row: Row, column: str) -> str:
        text = records.get(row.cells, column, str) if self.typed else str(row.cells.get(column, ""))
        if _SURROGATE.search(text):
            raise ArgmineError("the text holds half of a surrogate pair")
        return text


def with_columns(
    where: str, tables: Iterable[Table], find: Callable[[Table, list[Row]], Columns]
) -> Iterator[tuple[Row | ArgmineError, Columns]]:
    """The rows of a file's tables. A workbook's sheet without texts only gets a notice."""
    refused: list[ArgmineError] = []
    any_read = False
    for table in tables:
        head = list(islice(table.rows, SAMPLE_ROWS))
        sample = [row for row in head if isinstance(row, Row)]
        try:
            columns = find(table, sample) if sample else Columns("text")
        except ArgmineError as error:
            refused.append(error)
            continue
        any_read = any_read or bool(head)
        yield from ((row, columns) for row in _watch_ids(chain(head, table.rows), columns))
    if not any_read and refused:
        raise refused[0]
    if not any_read:
        logger.warning(f"{where}: has no rows to read")
    for refusal in refused:
        logger.warning(f"left out {refusal}")


def _watch_ids(
    rows: Iterable[Row | ArgmineError], columns: Columns
) -> Iterator[Row | ArgmineError]:
    seen: set[str] = set()
    watching = columns.id is not None and columns.topic is None
    for row in rows:
        if watching and isinstance(row, Row) and (name := _cell(row, columns.id)):
            if name in seen:
                logger.warning(f"{row.where}: the id {name!r} is that of an earlier row too")
            watching = name not in seen and len(seen) < _MAX_IDS_WATCHED
            seen.add(name)
        yield row


def find_columns(
    table: Table, sample: list[Row], options: ReadOptions, topics: Sequence[str] = ()
) -> Columns:
    """`topics` are the names that a column of topics may have, if one is needed."""
    names = list(table.header or dict.fromkeys(name for row in sample for name in row.cells))
    listed = ", ".join(repr(name[:60]) for name in names[:30]) + (" ..." if names[30:] else "")

    def fail(cause: str) -> ArgmineError:
        return ArgmineError(f"{table.where}: {cause}; its columns are {listed}")

    def chosen(wanted: str, parameter: str) -> str:
        if (name := _named(names, wanted)) is None:
            raise fail(f"`{parameter}` is {wanted!r}, but there is no such column")
        return name

    topic = next(filter(None, (_named(names, name) for name in topics)), None)
    if topics and topic is None:
        raise fail("has no column 'topic'")
    name = chosen(options.id_column, "id_column") if options.id_column else None
    if options.text_column:
        text: str | None = chosen(options.text_column, "text_column")
    else:
        text = _text_column([other for other in names if other not in (topic, name)], sample)
        if text and table.header and _is_data(text, names):
            raise ArgmineError(
                f"{table.where}: its first row looks like a text, and not like a header; "
                "add a row of column names, or give `text_column` if it is one"
            )
    if text is None:
        raise fail("give `text_column`, since it is not plain which column holds the texts")
    if name is None and not topics:
        name = _id_column([other for other in names if other != text], sample, table.where)
    return Columns(text, name, topic, typed=table.header is None)


def is_known(name: str, options: ReadOptions) -> bool:
    """Whether a cell marks its row as a header."""
    if options.text_column and _key(name) == _key(options.text_column):
        return True
    return len(name) < 40 and len(_words(name)) <= 2 and _has_word(name, _TEXT_WORDS | _ID_WORDS)


def _named(names: Sequence[str], wanted: str) -> str | None:
    if wanted in names:
        return wanted
    numbered = {str(number): name for number, name in enumerate(names, 1)}
    return next((name for name in names if _key(name) == _key(wanted)), numbered.get(wanted))


def _key(name: str) -> str:
    return " ".join(name.casefold().split())


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def _has_word(name: str, words: Collection[str]) -> bool:
    return any(word.removesuffix("s") in words for word in _words(name))


def _cell(row: Row, name: str | None) -> str:
    value = row.cells.get(name or "")
    return str(value) if isinstance(value, str | int) else ""


def _text_column(names: Sequence[str], sample: list[Row]) -> str | None:
    if exact := _named(names, "text"):
        return exact
    lengths = {}
    for name in names:
        cells = [x for row in sample if isinstance(x := row.cells.get(name), str) and x.strip()]
        if cells:
            # A prompt that every row repeats is no text of theirs.
            repeated = len(cells) > 1 and len(set(cells)) == 1
            lengths[name] = 0 if repeated else mean(len(_WORD.findall(x[:5000])) for x in cells)
    prose = [name for name in lengths if lengths[name] >= _PROSE_WORDS]
    candidates = prose or list(lengths)
    known = [x for x in candidates if _has_word(x, _TEXT_WORDS) and not _has_word(x, _ID_WORDS)]
    if len(prose) == 1:
        return prose[0]
    if len(known) == 1 and (not prose or known[0] == max(prose, key=lengths.__getitem__)):
        return known[0]
    return None


def _is_data(text: str, names: Sequence[str]) -> bool:
    """Whether the name of the column of texts is itself one. A form's question is not."""
    labels = _ID_WORDS | _WRITERS | _OTHER_WORDS
    if any(name != text and _has_word(name, labels) for name in names):
        return False
    is_long = len(_WORD.findall(text)) >= _PROSE_WORDS
    return text.endswith((".", "!")) or (is_long and not text.endswith(("?", ":", ")")))


def _id_column(names: Sequence[str], sample: list[Row], where: str) -> str:
    if exact := _named(names, "id"):
        return exact

    def is_unique(name: str) -> bool:
        cells = [cell for row in sample if (cell := _cell(row, name))]
        return len(set(cells)) == len(cells) > len(sample) / 2

    ids = [name for name in names if _ID_WORDS.intersection(_words(name))]
    writers = [name for name in names if _words(name) and _WRITERS.issuperset(_words(name))]
    unique = list(filter(is_unique, ids)) or list(filter(is_unique, writers))
    if len(unique) > 1:
        listed = " or ".join(map(repr, unique))
        logger.warning(f"{where}: the rows are numbered; `id_column` takes ids from {listed}")
    # A later record of JSON may have an id where the first ones have none.
    return unique[0] if len(unique) == 1 else "id"
