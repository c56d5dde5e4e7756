"""The results of a command as one table, or as one JSON array."""

import codecs
import json
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from .._graph.feedback import Feedback
from .._graph.graph import ArgumentGraph
from .._graph.records import unit_record
from .._io.output import atomic_output
from .._io.spreadsheets import csv_bytes
from .._views.about import page_number

Row = Mapping[str, Any]
_UNIT_COLUMNS = ("unit", "start", "end", "label", "stance", "score", "text")
_LINK_COLUMNS = ("target", "relation", "relation_score")


def json_array(lines: Iterable[str]) -> Iterator[str]:
    """From lines of JSON, which stay one a line."""
    yield "["
    for number, line in enumerate(lines):
        yield (",\n" if number else "\n") + line.rstrip("\n")
    yield "\n]\n"


def write_table(rows: Iterable[Row], path: Path, columns: Iterable[str] = ()) -> None:
    """As CSV. Any row may bring a new column, so all are seen before the first is written."""
    header = dict.fromkeys(columns)
    with atomic_output(path) as file, tempfile.TemporaryFile("w+", encoding="ascii") as spool:
        for row in map(_flat, rows):
            header |= dict.fromkeys(row)
            spool.write(json.dumps(row) + "\n")
        spool.seek(0)
        file.write(csv_bytes([[*map(_cell, header)]]))
        for row in map(json.loads, spool):
            line = csv_bytes([[_cell(row.get(column)) for column in header]])
            file.write(line.removeprefix(codecs.BOM_UTF8))


def _flat(record: Row) -> dict[str, Any]:
    """Scores get a column each, and so does metadata, under its own names where they are free."""
    row = {key: value for key, value in record.items() if key not in ("scores", "metadata")}
    for name in filter(record.__contains__, ("scores", "metadata")):
        if not isinstance(record[name], Mapping):
            row[name] = record[name]
            continue
        for key, value in record[name].items():
            column = key if name == "metadata" else f"{name}.{key}"
            while column in row:
                column = f"{name}.{column}"
            row[column] = value
    return row


def _cell(value: Any) -> Any:
    if isinstance(value, bool | list | dict):
        value = json.dumps(value, ensure_ascii=False)
    return value.encode(errors="backslashreplace").decode() if isinstance(value, str) else value


def unit_rows(graph: ArgumentGraph) -> Iterator[Row]:
    """A row for each unit with its link, another for each further link, or one if it has none."""
    links: dict[int, list[Row]] = {}
    for relation in [*graph.relations, *graph.ties]:
        values = relation.target.id, relation.label, relation.score
        links.setdefault(relation.source.id, []).append(
            dict(zip(_LINK_COLUMNS, values, strict=True))
        )
    empty = {"document": graph.id, **dict.fromkeys(_UNIT_COLUMNS + _LINK_COLUMNS)}
    about = _about(graph)
    if not graph.units:
        yield {**empty, **about}
    for unit in graph.units:
        record = {**unit_record(unit), "unit": unit.id}
        own = {column: record[column] for column in _UNIT_COLUMNS}
        if page := page_number(graph.metadata, unit.start):
            own["page"] = page
        yield from ({**empty, **own, **link, **about} for link in links.get(unit.id, [{}]))


def feedback_row(graph: ArgumentGraph, feedback: Feedback) -> Row:
    advice = (
        r.message if r.is_about_all else f'{r.message} "{graph.text[r.start : r.end]}"'
        for r in feedback.findings
    )
    return {
        "document": graph.id,
        **feedback.counts,
        "findings": ", ".join(remark.code for remark in feedback.findings),
        "advice": "\n".join(advice),
        **_about(graph),
    }


def _about(graph: ArgumentGraph) -> Row:
    judged = {} if graph.argues is None else {"argues": graph.argues}
    metadata = dict(graph.metadata)
    if page_number(metadata, 0):  # a table has no use for the pages' offsets
        del metadata["pages"]
    return {**judged, "metadata": metadata}
