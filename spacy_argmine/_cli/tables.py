"""The results of a command as one table, or as one JSON array."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from .._graph.graph import ArgumentGraph
from .._graph.records import unit_record
from .._io.output import atomic_output
from .._io.spreadsheets import Row, dump_table
from .._views.about import about_columns, page_number

_UNIT_COLUMNS = ("unit", "start", "end", "label", "stance", "score", "text")
_LINK_COLUMNS = ("target", "relation", "relation_score")


def json_array(lines: Iterable[str]) -> Iterator[str]:
    """From lines of JSON, which stay one a line."""
    yield "["
    for number, line in enumerate(lines):
        yield (",\n" if number else "\n") + line.rstrip("\n")
    yield "\n]\n"


def write_table(rows: Iterable[Row], path: Path, columns: Iterable[str] = ()) -> None:
    with atomic_output(path) as file:
        dump_table(rows, file, columns)


def unit_rows(graph: ArgumentGraph) -> Iterator[Row]:
    """A row for each unit with its link, another for each further link, or one if it has none."""
    links: dict[int, list[Row]] = {}
    for relation in [*graph.relations, *graph.ties]:
        values = relation.target.id, relation.label, relation.score
        links.setdefault(relation.source.id, []).append(
            dict(zip(_LINK_COLUMNS, values, strict=True))
        )
    empty = {"document": graph.id, **dict.fromkeys(_UNIT_COLUMNS + _LINK_COLUMNS)}
    about = about_columns(graph)
    if not graph.units:
        yield {**empty, **about}
    for unit in graph.units:
        record = {**unit_record(unit), "unit": unit.id}
        own = {column: record[column] for column in _UNIT_COLUMNS}
        if page := page_number(graph.metadata, unit.start):
            own["page"] = page
        yield from ({**empty, **own, **link, **about} for link in links.get(unit.id, [{}]))
