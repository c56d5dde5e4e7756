"""doccano's JSONL, of sequence labelling with or without relations.

Its offsets count as JavaScript does, where an emoji is two.
"""

import logging
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

from .._errors import ArgmineError
from .._graph.graph import ArgumentGraph
from .._graph.records import get
from .._graph.units import Unit
from .._io.json_lines import format_record
from .documents import Outcomes
from .fields import details_of, flat_fields, joined_label, read_details, read_fields, read_unit
from .names import named
from .notices import summed_up
from .offsets import Utf16
from .samples import Sample
from .standoff import (
    UNLABELLED,
    Link,
    Record,
    add_span,
    find_records,
    graph_of,
    others,
    parse_records,
)

logger = logging.getLogger("spacy_argmine")

#: Where the spans are, by the kind of project and the release.
_SPANS = ("entities", "label", "labels", "annotations")
_OWN = ("id", "text", "data", "relations", "meta", "comments", "Comments", *_SPANS)


def _is_span(item: Any) -> bool:
    if isinstance(item, list):
        return [type(value) for value in item] == [int, int, str]
    return isinstance(item, dict) and "start_offset" in item


def is_doccano(sample: Sample) -> bool:
    if not sample.fields & {"text", "data"} or sample.fields & {"units", "spans"}:
        return False
    if items := [item for field in _SPANS for item in sample.items(field)]:
        return any(map(_is_span, items))
    return "entities" in sample.fields or all(r.get("label") == [] for r in sample.records)


@summed_up
def read_doccano(source: Path) -> Outcomes:
    yield from parse_records(find_records(source, is_doccano, "doccano records"), _parse)


def _parse(record: Record) -> Iterator[ArgumentGraph]:
    row = record.value
    text = get(row, "data" if "data" in row and "text" not in row else "text", str)
    field = next((name for name in _SPANS if isinstance(row.get(name), list)), None)
    if field is None:
        raise ArgmineError("has no list 'entities' or 'label'")
    spans: dict[Any, Unit] = {}
    for item in row[field]:
        if not _is_span(item):
            raise ArgmineError(f"{field!r} holds {str(item)[:40]!r}, which is no span")
        if isinstance(item, list):
            item = dict(zip(("start_offset", "end_offset", "label"), item, strict=True))
        extent = get(item, "start_offset", int), get(item, "end_offset", int)
        add_span(spans, item, read_unit(item, *extent, str(get(item, "label", (str, int)))))
    links = [
        Link(
            get(r, "from_id", (str, int)),
            get(r, "to_id", (str, int)),
            get(r, "type", str, UNLABELLED),
            read_details(r),
        )
        for r in get(row, "relations", list, [])
    ]
    about = read_fields(others(row, _OWN) | get(row, "meta", Mapping, {}))
    spans = _in_code_points(text, spans, record.where)
    yield graph_of(record.where, text, spans, links, id=record.id(row.get("id")), **about)


def _in_code_points(text: str, spans: dict[Any, Unit], where: str) -> dict[Any, Unit]:
    """Scripts that write this format count code points, which shows in where the spans end."""

    def is_clean(candidates: Mapping[Any, Unit]) -> bool:
        offsets = [offset for span in candidates.values() for offset in (span.start, span.end)]
        return all(n in (0, len(text)) or _is_word_edge(text, n) for n in offsets)

    index = Utf16(text).index
    moved = {k: replace(u, start=index(u.start), end=index(u.end)) for k, u in spans.items()}
    if not is_clean(moved) and is_clean(spans):
        logger.warning(f"{where}: its offsets are read as code points, which alone fit its words")
        return spans
    return moved


def _is_word_edge(text: str, offset: int) -> bool:
    return 0 < offset < len(text) and not text[offset - 1 : offset + 1].isalnum()


def write_doccano(graphs: Iterable[ArgumentGraph], file: BinaryIO, lang: str) -> None:
    """In the form for a project with relations. No two spans of the file have one id."""
    first = 0
    for name, graph in named(graphs, as_paths=False):
        offset = Utf16(graph.text).offset
        entities = [
            {
                "id": first + u.id,
                "label": joined_label(u),
                "start_offset": offset(u.start),
                "end_offset": offset(u.end),
                **details_of(u),
            }
            for u in graph.units
        ]
        relations = [
            {"from_id": first + r.source.id, "to_id": first + r.target.id, "type": r.label}
            | details_of(r)
            for r in graph.relations
        ]
        first += len(entities)
        row = {"id": name, "text": graph.text, "entities": entities, "relations": relations}
        file.write(format_record(row | flat_fields(graph, (*_OWN, "units", "spans"))).encode())
