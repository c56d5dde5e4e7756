"""Our own tables: one of documents, one of units and one of relations."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

from .._errors import ArgmineError, attempt, located
from .._graph import records
from .._graph.graph import ArgumentGraph
from .._graph.units import Unit
from .._io.files import Entry, file_entry, unpacked_entries
from .._io.output import Files
from .._io.spreadsheets import csv_bytes
from .documents import Outcomes, common_folder
from .fields import ARGUES, METADATA, flat_fields, read_fields
from .names import named
from .notices import summed_up
from .rows import Row, key_of, read_rows, score_of, whole_number
from .samples import Sample, is_packed
from .standoff import Link, graph_of

_DOCUMENTS, _UNITS, _RELATIONS = "documents.csv", "units.csv", "relations.csv"
_HEADERS = {
    _UNITS: ("document", "unit", "start", "end", "label", "stance", "score", "text"),
    _RELATIONS: ("document", "source", "target", "label", "score", "source_text", "target_text"),
    _DOCUMENTS: ("document", ARGUES, "units", "text"),
}
_REQUIRED = {
    _UNITS: {"document", "unit", "start", "end", "label"},
    _RELATIONS: {"document", "source", "target", "label"},
    _DOCUMENTS: {"document", ARGUES, "text"},
}
#: The apostrophes that keep a cell from being a formula. A text's own get one more.
_GUARDED = re.compile(r"'+(?:\s*[=+\-@＝＋－＠]|[\t\r\n])")


def csv_files(graphs: Iterable[ArgumentGraph], lang: str) -> Files:
    units: list[Sequence[Any]] = [(*_HEADERS[_UNITS], "attributes", "fragments")]
    relations: list[Sequence[Any]] = [(*_HEADERS[_RELATIONS], "attributes")]
    documents = []
    for name, graph in named(graphs, as_paths=False):
        for u in graph.units:
            more = _as_json(dict(u.attributes)), _as_json(u.fragments)
            units.append((name, u.id, u.start, u.end, u.label, u.stance, u.score, u.text, *more))
        for r in graph.relations:
            more = r.source.text, r.target.text
            attributes = _as_json(dict(r.attributes))
            relations.append((name, r.source.id, r.target.id, r.label, r.score, *more, attributes))
        own = {"document": name, "units": len(graph), "text": graph.text}
        documents.append(own | flat_fields(graph, _HEADERS[_DOCUMENTS], as_text=True))
    columns = list(dict.fromkeys([*_HEADERS[_DOCUMENTS], *(k for row in documents for k in row)]))
    tables: dict[str, list[Sequence[Any]]] = {
        _UNITS: units,
        _RELATIONS: relations,
        _DOCUMENTS: [columns, *([row.get(name) for name in columns] for row in documents)],
    }
    for file, rows in tables.items():
        yield file, csv_bytes([_guarded(cell) for cell in row] for row in rows)


def _as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False) if value else ""


def _guarded(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and _GUARDED.match(cell) else cell


def _unguarded(cell: str) -> str:
    return cell[1:] if _GUARDED.match(cell) else cell


def is_csv(sample: Sample) -> bool:
    return sample.name in _REQUIRED and any(_REQUIRED[sample.name] <= h for h in sample.headers)


@summed_up
def read_csv(source: Path) -> Outcomes:
    """A folder or an archive, with the tables in it or in each of its folders, or one table."""
    if source.is_dir() or is_packed(source):
        entries = unpacked_entries(source)
    else:
        entries = [file_entry(p) for name in _HEADERS if (p := source.with_name(name)).is_file()]
    folders: dict[PurePosixPath, dict[str, Entry]] = defaultdict(dict)
    for entry in entries:
        if entry.path.name.lower() in _HEADERS:
            folders[entry.path.parent][entry.path.name.lower()] = entry
    if not folders:
        raise ArgmineError(f"{source}: holds no {_DOCUMENTS}")
    wrapper = common_folder(source, (folder / _UNITS for folder in folders))
    for folder, tables in folders.items():
        if missing := sorted({_DOCUMENTS, _UNITS} - tables.keys()):
            raise ArgmineError(f"{next(iter(tables.values())).name}: needs {missing[0]} beside it")
        yield from _read_folder(tables, "".join(f"{x}/" for x in folder.relative_to(wrapper).parts))


def _read_folder(tables: Mapping[str, Entry], prefix: str) -> Outcomes:
    rows: dict[str, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for file in (_DOCUMENTS, _UNITS, _RELATIONS):
        if file in tables:
            columns = {name: [name] for name in (*_HEADERS[file], METADATA)}
            wanted = ", ".join(sorted(_REQUIRED[file]))
            for where, raw in read_rows(tables[file], columns, _REQUIRED[file].issubset, wanted):
                cells = {_unguarded(name): _unguarded(cell) for name, cell in raw.items()}
                rows[cells["document"].strip()][file].append((where, cells))
    for name, own in rows.items():
        if len(own[_DOCUMENTS]) == 1:
            yield attempt(_read, own, prefix + name)
        else:
            where = [*own[_DOCUMENTS], *own[_UNITS], *own[_RELATIONS]][-1][0]
            yield ArgmineError(f"{where}: the document {name!r} needs one row in {_DOCUMENTS}")


def _read(rows: Mapping[str, list[Row]], name: str) -> ArgumentGraph:
    spans: dict[str, Unit] = {}
    for where, cells in rows[_UNITS]:
        with located(where):
            if (key := key_of(cells["unit"])) in spans:
                raise ArgmineError(f"two units of the document have the number {key}")
            spans[key] = replace(_unit(cells), _where=where)
    links = []
    for where, cells in rows[_RELATIONS]:
        with located(where):
            details = {**score_of(cells), "attributes": _from_json(cells, "attributes", dict)}
            ends = key_of(cells["source"]), key_of(cells["target"])
            links.append(Link(*ends, cells["label"].strip(), details))
    [(where, cells)] = rows[_DOCUMENTS]
    fields = {k: v for k, v in cells.items() if k and v and k not in ("document", "units", "text")}
    with located(where):
        return graph_of(where, cells["text"], spans, links, id=name, **read_fields(fields))


def _unit(cells: Mapping[str, str]) -> Unit:
    fragments = _from_json(cells, "fragments", list)
    if not all(map(records.is_range, fragments)):
        raise ArgmineError("the fragments must be [start, end] pairs")
    return Unit(
        whole_number(cells, "start"),
        whole_number(cells, "end"),
        cells["label"].strip(),
        cells.get("stance", "").strip() or None,
        fragments=tuple(map(tuple, fragments)),
        attributes=_from_json(cells, "attributes", dict),
        text=cells.get("text", ""),
        **score_of(cells),
    )


def _from_json(cells: Mapping[str, str], column: str, kind: type) -> Any:
    try:
        value = json.loads(cells[column]) if cells.get(column, "").strip() else kind()
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, kind):
        raise ArgmineError(f"the {column} are not JSON as this format has it")
    return value
