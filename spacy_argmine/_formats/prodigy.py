"""Prodigy's tasks, as `db-out` saves them and `spans.manual` and `rel.manual` load them."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, BinaryIO

from .._graph.graph import ArgumentGraph
from .._graph.records import get
from .._graph.units import Unit
from .._io.json_lines import format_record
from .documents import Outcomes
from .fields import details_of, joined_label, nested_fields, read_details, read_fields, read_unit
from .names import named
from .notices import summed_up
from .samples import Sample
from .standoff import UNLABELLED, Link, Record, find_records, graph_of, others, parse_records

logger = logging.getLogger("spacy_argmine")

_OWN = ["id", "text", "tokens", "spans", "relations", "answer", "meta", "config", "versions"]
_OWN += ["sessions", "default", "view_id"]


def is_prodigy(sample: Sample) -> bool:
    """A task in which nothing was marked may have no spans."""
    is_marking = "_input_hash" in sample.fields and "tokens" in sample.fields
    is_ours = "units" in sample.fields
    return "text" in sample.fields and ("spans" in sample.fields or is_marking) and not is_ours


@summed_up
def read_prodigy(source: Path) -> Outcomes:
    yield from parse_records(find_records(source, is_prodigy, "Prodigy tasks"), _parse)


def _parse(record: Record) -> Iterator[ArgumentGraph]:
    task = record.value
    if (answer := get(task, "answer", str, "accept")) != "accept":
        logger.warning(f"{record.where}: is left out, as its answer is {answer!r}")
        return
    items = get(task, "spans", list, [])
    spans = dict(enumerate(map(_span, items)))
    keys: dict[Any, int] = {}
    for key, item in reversed(list(enumerate(items))):
        extent = item["start"], item["end"]
        keys[extent] = keys[*extent, get(item, "label", str, None)] = key

    def find(relation: Any, role: str) -> int | None:
        span = get(relation, f"{role}_span", Mapping)
        extent = get(span, "start", int), get(span, "end", int)
        return keys.get((*extent, get(span, "label", str, None)), keys.get(extent))

    links = [
        Link(find(r, "head"), find(r, "child"), get(r, "label", str, UNLABELLED), read_details(r))
        for r in get(task, "relations", list, [])
    ]
    about = read_fields({k: v for k, v in others(task, _OWN).items() if not k.startswith("_")})
    about["metadata"] |= get(task, "meta", Mapping, {})
    if annotator := task.get("_annotator_id") or task.get("_session_id"):
        about["metadata"].setdefault("annotator", annotator)
    name = record.id(task.get("id", about["metadata"].get("id")))
    yield graph_of(record.where, get(task, "text", str), spans, links, id=name, **about)


def _span(item: Any) -> Unit:
    start, end = get(item, "start", int), get(item, "end", int)
    return read_unit(item, start, end, get(item, "label", str, ""), get(item, "text", str, ""))


def write_prodigy(graphs: Iterable[ArgumentGraph], file: BinaryIO, lang: str) -> None:
    """Tasks bring their tokens, which are split wherever a unit begins or ends."""
    from .._doc.docs import annotated_doc  # these import spaCy, which reading does not need
    from .._doc.languages import blank

    nlp = blank(lang)
    for name, graph in named(graphs, as_paths=False):
        file.write(format_record(_task(name, graph, annotated_doc(nlp, graph))).encode())


def _task(name: str, graph: ArgumentGraph, doc: Any) -> dict[str, Any]:
    tokens = [
        {
            "text": t.text,
            "start": t.idx,
            "end": t.idx + len(t),
            "id": t.i,
            "ws": bool(t.whitespace_),
        }
        for t in doc
    ]
    spans = []
    for unit in graph.units:
        span = doc.char_span(unit.start, unit.end, alignment_mode="expand")
        extent = {"start": span.start_char, "end": span.end_char}
        numbers = {"token_start": span.start, "token_end": span.end - 1}
        spans.append({**extent, **numbers, "label": joined_label(unit)})
    relations = [
        {
            "head": spans[r.source.id]["token_end"],
            "child": spans[r.target.id]["token_end"],
            "head_span": spans[r.source.id],
            "child_span": spans[r.target.id],
            "label": r.label,
            **details_of(r),
        }
        for r in graph.relations
    ]
    spans = [span | details_of(unit) for span, unit in zip(spans, graph.units, strict=True)]
    fields = nested_fields(graph)
    task = {"id": name, "text": graph.text, "meta": fields.pop("metadata", {}), **fields}
    return {**task, "tokens": tokens, "spans": spans, "relations": relations}
