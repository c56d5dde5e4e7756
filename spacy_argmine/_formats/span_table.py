"""A table with a row for each span, whose text is in a column or in a `.txt` file."""

import csv
from collections.abc import Mapping, Sequence
from pathlib import Path

from .._errors import ArgmineError, attempt, located
from .._graph.graph import ArgumentGraph
from .._graph.units import Unit
from .._graph.vocabulary import SUPPORTS
from .._io.files import Entry, file_entry, unpacked_entries
from .documents import Outcomes, read_text
from .fields import split_label
from .notices import summed_up
from .rows import Row, key_of, read_rows, score_of, whole_number
from .samples import Sample, column_key, find_files, has_columns, is_packed
from .standoff import Link, graph_of
from .table import TABLES

_COLUMNS = {
    "document": ("document", "document_id", "doc_id", "text_id", "essay_id", "file", "filename"),
    "id": ("id",),
    "text": ("full_text", "document_text", "essay_text", "text"),
    "start": ("start", "start_offset", "start_char", "begin", "discourse_start"),
    "end": ("end", "end_offset", "end_char", "discourse_end"),
    "span": ("span", "span_text", "quote", "discourse_text"),
    "label": ("label", "type", "discourse_type", "category", "class"),
    "unit": ("unit", "unit_id", "span_id"),
    "target": ("target", "target_id", "parent"),
    "relation": ("relation", "relation_label"),
    "stance": ("stance",),
    "score": ("score",),
    "topic": ("topic", "prompt"),
}


def _is_header(keys: set[str]) -> bool:
    is_placed = {"start", "end"} <= keys or "span" in keys
    return "label" in keys and is_placed and bool(keys & {"text", "document", "id"})


def is_span_table(sample: Sample) -> bool:
    for number, header in enumerate(sample.headers):
        keys = {key for key, aliases in _COLUMNS.items() if has_columns(header, [aliases])}
        if _is_header(keys):
            may_be_pairs = {"topic", "text", "start", "end"} <= header and "span" not in keys
            return not may_be_pairs or _has_spans_inside_texts(sample.lines[number:])
    return False


def _has_spans_inside_texts(lines: Sequence[str]) -> bool:
    """In a table of pairs, offsets say where the whole of the text came from."""
    delimiter = max("\t,;", key=lines[0].count)
    try:
        header, *rows = csv.reader(lines, delimiter=delimiter)
        cells = [dict(zip(map(column_key, header), row, strict=True)) for row in rows[:1]]
        return any(
            whole_number(c, "end") - whole_number(c, "start") < len(c["text"].strip())
            for c in cells
        )
    except (ValueError, KeyError, csv.Error):  # a text of many lines, so no sentence
        return True


@summed_up
def read_spans(source: Path) -> Outcomes:
    tables = find_files(source, TABLES, is_span_table, "table of spans")
    for name, entry in tables:
        rows = read_rows(entry, _COLUMNS, _is_header, "text, start, end, label")
        if not rows:
            raise ArgmineError(f"{entry.name}: holds no spans")
        files = _text_files(source) if {"document", "id"} & {*rows[0][1]} else {}
        for number, (key, own) in enumerate(_documents(rows, files), 1):
            id = f"{name}/{key or number}" if tables[1:] else key or f"{name}-{number}"
            yield attempt(_read, own, files.get(key), id)


def _text_files(source: Path) -> dict[str, Entry]:
    """By name and by stem: those in the corpus, or beside a lone table or one folder down."""
    if source.is_dir() or is_packed(source):
        entries = [e for e in unpacked_entries(source) if e.path.suffix.lower() == ".txt"]
    else:
        paths = (path for glob in ("*/*.txt", "*.txt") for path in sorted(source.parent.glob(glob)))
        entries = list(map(file_entry, paths))
    return {name: entry for entry in entries for name in (entry.path.stem, entry.path.name)}


def _documents(rows: Sequence[Row], files: Mapping[str, Entry]) -> list[tuple[str, list[Row]]]:
    """Each document's id, or "", and its rows.

    A column `id` that has another value in each row of one text numbers the spans.
    """
    ids = [cells.get("id", "").strip() for _, cells in rows]
    texts = {cells.get("text") for _, cells in rows}
    numbers_spans = "document" in rows[0][1] or (
        len(set(ids)) == len(ids) > len(texts) and None not in texts and ids[0] not in files
    )
    grouped: dict[tuple[str, str], list[Row]] = {}
    key = "", ""
    for (where, cells), id in zip(rows, ids, strict=True):
        name = cells.get("document", "" if numbers_spans else id).strip()
        if name or cells.get("text", "").strip():  # a row with neither continues the one above
            key = name, "" if name else cells["text"]
        grouped.setdefault(key, []).append(
            (where, {"unit": id, **cells} if numbers_spans else cells)
        )
    return [(name, own) for (name, _), own in grouped.items()]


def _read(rows: Sequence[Row], file: Entry | None, id: str) -> ArgumentGraph:
    first = rows[0][0]
    texts = list(dict.fromkeys(c["text"] for _, c in rows if c.get("text", "").strip()))
    if file is None and len(texts) != 1:
        cause = "several texts" if texts else "no text"
        raise ArgmineError(
            f"{first}: the document {id!r} has {cause}: put the whole of it in the column "
            "'text', or in a .txt file of that name"
        )
    text = read_text(file) if file else texts[0]
    spans: dict[object, Unit] = {}
    links = []
    for where, cells in rows:
        if not any(cells.get(name, "").strip() for name in ("start", "end", "span", "label")):
            continue  # a text without spans
        with located(where):
            key = key_of(cells.get("unit", "")) or (where,)
            if key in spans:
                raise ArgmineError(f"two spans of the document have the id {key!r}")
            spans[key] = _span(cells, text, where)
        if target := key_of(cells.get("target", "")):
            links.append(Link(key, target, cells.get("relation", "").strip() or SUPPORTS))
    topic = next(filter(None, (cells.get("topic", "").strip() for _, cells in rows)), None)
    with located(first):
        return graph_of(
            first, text, spans, links, id=id, metadata={"topic": topic} if topic else {}
        )


def _span(cells: Mapping[str, str], text: str, where: str) -> Unit:
    """A span without offsets is looked for by its words."""
    recorded = cells.get("span", "")
    if not recorded and cells.get("text", "").split() != text.split():
        recorded = cells.get("text", "")  # the text is in a file, and this is the span's
    if cells.get("start", "").strip() or not recorded.strip():
        given = {"start": "", "end": "", **cells}
        start, end = whole_number(given, "start"), whole_number(given, "end")
    elif (count := text.count(recorded := recorded.strip())) == 1:
        start, end = text.index(recorded), text.index(recorded) + len(recorded)
    else:
        raise ArgmineError(f"the span stands {count} times in the text: give its start and end")
    label, stance = split_label(cells["label"].strip())
    if not label:
        raise ArgmineError("the span has no label")
    stance = cells.get("stance", "").strip() or stance
    return Unit(start, end, label, stance, text=recorded.strip(), _where=where, **score_of(cells))
