"""A user's own pairs: CSV, TSV or JSONL with a topic, a text and labels."""

import logging
import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from .._errors import ArgmineError, attempt, located
from .._graph import records
from .._graph.graph import ArgumentGraph
from .._graph.pairs import Pair, graph_of
from .._io.columns import Columns, Row, Table, find_columns, with_columns
from .._io.files import file_entry
from .._io.json_lines import parse_line, read_lines
from .._io.limits import check_limits
from .._io.options import DEFAULTS, ReadOptions
from .._io.rows import TABLE_SUFFIXES, read_tables
from .._io.rows.records import read_parquet
from .._io.sources import Source, find_sources
from .._io.tables import read_table, rename
from .documents import Outcomes

logger = logging.getLogger("spacy_argmine")

_COLUMNS = (
    ("topic", "motion", "question", "context", "premise", "sentence1"),
    ("text", "sentence", "candidate", "answer", "argument", "hypothesis", "sentence2"),
)
_LABEL = ("label", "gold_label", "class")
#: The name of the label of a binary task.
POSITIVE = "positive"
_TRUTHS = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
_UNKNOWN = ("n/a", "#n/a", "na", "nan", "null", "?")
_Row = tuple[str, Mapping[str, Any]]
_Record = tuple[str, dict[str, Any]]


def read_pairs(path: Path) -> Outcomes:
    rows = _read_rows(path)
    if not rows:
        raise ArgmineError(f"{path}: holds no pairs")
    if any("label" in row for _, row in rows):
        scores = _from_label(rows)
    elif any("scores" in row for _, row in rows):
        scores = [_from_scores(where, row) for where, row in rows]
    else:
        scores = _from_columns(rows, path)
    if unlabelled := [where for (where, _), found in zip(rows, scores, strict=True) if not found]:
        logger.warning(f"{len(unlabelled)} pair(s) have no label, such as {unlabelled[0]}")
    for number, ((where, row), found) in enumerate(zip(rows, scores, strict=True), 1):
        yield attempt(make_graph, where, row, found, _cell(row, "id") or f"{path.stem}-{number}")


def make_graph(
    where: str, row: Mapping[str, Any], scores: dict[str, float], id: str
) -> ArgumentGraph:
    try:
        return graph_of(parse_pair(row)._replace(scores=scores), id)
    except ArgmineError as error:
        raise ArgmineError(f"{where}: {error}") from None


def parse_pair(record: Any) -> Pair:
    pair = Pair(records.get(record, "topic", str).strip(), records.get(record, "text", str))
    for name, value in (("topic", pair.topic), ("text", pair.text)):
        if not value.strip():
            raise ArgmineError(f"the {name} is empty")
        check_limits(value)
    return pair


def stream_pairs(
    path: str | Iterable[str], options: ReadOptions = DEFAULTS, *, exclude: Collection[Path] = ()
) -> Iterator[_Record | ArgmineError]:
    """The rows of a table, a folder of them or "-" that hold a pair, each behind its place.

    Whatever their columns are called, the records have a "topic" and a "text".
    """
    for source in find_sources(path, TABLE_SUFFIXES, exclude):
        if isinstance(source, ArgmineError):
            yield source
            continue
        try:
            yield from stream_pairs_of(source, options)
        except ArgmineError as error:
            yield error


def stream_pairs_of(source: Source, options: ReadOptions) -> Iterator[_Record | ArgmineError]:
    def find(table: Table, sample: list[Row]) -> Columns:
        return find_columns(table, sample, options, topics=_COLUMNS[0])

    with source.open() as file:
        kind = source.kind(file, TABLE_SUFFIXES)
        if kind == ".parquet":  # every column comes back, so none may be left out
            tables: Iterable[Table] = read_parquet(source, file, options, keep_bytes=True)
        elif kind in (*TABLE_SUFFIXES, ""):
            tables = read_tables(source, file, kind or ".csv", options)
        elif source.suffix == ".xlsx":
            tables = read_tables(source, file, ".xlsx", options)
        else:
            raise ArgmineError(f"{source.where}: is no table ({', '.join(TABLE_SUFFIXES)})")
        for row, columns in with_columns(source.where, tables, find):
            yield row if isinstance(row, ArgmineError) else attempt(_record, row, columns)


def _record(row: Row, columns: Columns) -> _Record:
    keys = {columns.topic: "topic", columns.text: "text", columns.id: "id"}
    record = {}
    for name, value in row.cells.items():
        displaced = name not in keys and any(name == new for old, new in keys.items() if old)
        record[f"{name}_column" if displaced else keys.get(name, name)] = value
    with located(row.where):
        record |= {"topic": columns.topic_of(row), "text": columns.text_of(row)}
        parse_pair(record)
    return row.where, record


def _read_rows(path: Path) -> list[_Row]:
    columns = (*_COLUMNS, _LABEL)

    def renamed(row: Any) -> dict[str, Any]:
        if not isinstance(row, Mapping):
            raise ArgmineError(f"expected an object, found {type(row).__name__}")
        return dict(zip(rename(list(row), columns), row.values(), strict=True))

    if path.suffix.lower() in (".jsonl", ".json"):
        return [(where, parse_line(where, line, renamed)) for where, line in read_lines(path)]
    rows = [(where, renamed(row)) for where, row in read_table(file_entry(path), _COLUMNS)]
    # Files that were joined repeat their header.
    if headers := {at for at, row in rows if _is_header(row)}:
        logger.warning(f"{min(headers)}: repeats the header, and is no pair")
    return [(where, row) for where, row in rows if where not in headers]


def _is_header(row: Mapping[str, Any]) -> bool:
    return rename(list(row.values()), (*_COLUMNS, _LABEL)) == list(row)


def _label(row: Mapping[str, Any], name: str) -> str:
    """Empty if it is unknown."""
    return "" if (cell := _cell(row, name)).lower() in _UNKNOWN else cell


def _cell(row: Mapping[str, Any], name: str) -> str:
    return "" if row.get(name) is None else str(row[name]).strip()


def _number(cell: str) -> float | None:
    try:
        number = float(cell.replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def _truth(cell: str) -> float | None:
    return number if (number := _number(cell)) in (0, 1) else _TRUTHS.get(cell.lower())


def _from_label(rows: list[_Row]) -> list[dict[str, float]]:
    for where, row in rows:
        if isinstance(row.get("label"), list | dict):
            raise ArgmineError(f"{where}: a label is one value; give several as scores")
    written = [_label(row, "label") for _, row in rows]
    # Spellings that differ only in case are one label: the commonest, or else that in lower case.
    counts = Counter(written)
    spellings = {name.lower(): name for name in sorted(counts, key=lambda n: (counts[n], n))}
    values = [spellings[name.lower()] for name in written]
    classes = sorted(set(values) - {""})
    truths = {name: truth for name in classes if (truth := _truth(name)) is not None}
    if len(truths) == len(classes):
        return [{POSITIVE: truths[value]} if value else {} for value in values]
    numbers = set(map(_number, classes)) - {None}
    if numbers and numbers <= {0, 1}:
        at = next(i for i, value in enumerate(values) if value and value not in truths)
        raise ArgmineError(
            f"{rows[at][0]}: the label {values[at]!r} stands among 0s and 1s; "
            "leave an unknown one blank"
        )
    return [{name: float(name == value) for name in classes} if value else {} for value in values]


def _from_scores(where: str, row: Mapping[str, Any]) -> dict[str, float]:
    try:
        return records.parse_scores(records.get(row, "scores", Mapping, {}))
    except ArgmineError as error:
        raise ArgmineError(f"{where}: {error}") from None


def _from_columns(rows: list[_Row], path: Path) -> list[dict[str, float]]:
    """A column is a label if it holds only 0, 1 and blanks."""
    others = sorted({name for _, row in rows for name in row} - {"topic", "text", "id", ""})
    labels = []
    for name in others:
        odd = (at for at, row in rows if _truth(_label(row, name) or "0") is None)
        if where := next(odd, None):
            logger.warning(f"{where}: {name!r} is not 0 or 1, so that column is no label")
        else:
            labels.append(name)
    if not labels:
        raise ArgmineError(f"{path}: has no column 'label', and none that holds only 0 and 1")
    return [
        {name: truth for name in labels if (truth := _truth(_label(row, name))) is not None}
        for _, row in rows
    ]
