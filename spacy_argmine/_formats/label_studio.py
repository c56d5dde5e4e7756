"""Label Studio's tasks, as its JSON and JSON-MIN exports and its cloud storage hold them."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

from .._errors import ArgmineError
from .._graph.graph import ArgumentGraph
from .._graph.records import get
from .._graph.units import CERTAIN, Unit
from .._io.json_lines import format_record
from .documents import Outcomes
from .fields import details_of, flat_fields, joined_label, read_details, read_fields, read_unit
from .names import named
from .notices import summed_up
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

#: The first releases said "completions".
_ANNOTATIONS = ("annotations", "completions")
_MIN_OWN = ("id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time")


def is_label_studio(sample: Sample) -> bool:
    def is_task(task: dict[str, Any]) -> bool:
        return isinstance(task.get("data"), dict) and bool({*_ANNOTATIONS, "predictions"} & {*task})

    return any(map(is_task, map(_as_task, sample.records)))


def _regions(value: Any) -> list[Any]:
    """Of a field of JSON-MIN."""
    is_regions = isinstance(value, list) and all(isinstance(item, dict) for item in value)
    return value if is_regions and all({"start", "labels"} <= {*item} for item in value) else []


def _as_task(record: Any) -> Any:
    """The short form and the stored annotation, in the form of the full export."""
    if not isinstance(record, dict) or isinstance(record.get("data"), dict):
        return record
    if isinstance(record.get("task"), dict) and "result" in record:
        return {**record["task"], "annotations": [record]}
    results = [{"type": "labels", "value": r} for value in record.values() for r in _regions(value)]
    if not results:
        return record
    data = {k: value for k, value in others(record, _MIN_OWN).items() if not _regions(value)}
    return {"id": record.get("id"), "data": data, "annotations": [{"result": results}]}


@summed_up
def read_label_studio(source: Path) -> Outcomes:
    """Predictions are read only where nobody has annotated any task."""
    found = find_records(source, is_label_studio, "Label Studio tasks")
    tasks = [record._replace(value=_as_task(record.value)) for record in found]
    objects = [task.value for task in tasks if isinstance(task.value, dict)]
    is_annotated = any(task.get(field) for task in objects for field in _ANNOTATIONS)
    yield from parse_records(tasks, partial(_parse, is_annotated=is_annotated))


def _parse(record: Record, is_annotated: bool) -> Iterator[ArgumentGraph]:
    task = record.value
    if "data" not in task and "annotation_id" in task:  # JSON-MIN, with nothing marked
        task = {"id": task.get("id"), "data": others(task, _MIN_OWN), "annotations": [{}]}
    if is_annotated:
        versions = [v for field in _ANNOTATIONS for v in get(task, field, list, [])]
    else:
        versions = get(task, "predictions", list, [])[-1:]
    if not all(isinstance(version, dict) for version in versions):
        raise ArgmineError("an annotation must be an object; export with all its details")
    versions = [version for version in versions if not version.get("was_cancelled")]
    versions = [version for version in versions if version.get("ground_truth")] or versions
    if not versions:
        logger.warning(f"{record.where}: is left out, as it is skipped or not annotated")
    for number, version in enumerate(versions, 1):
        results, data = get(version, "result", list, []), get(task, "data", Mapping)
        field = _text_field(data, results)
        about = read_fields(others(data, ("id", field)))
        spans, links = _read_results(results, data[field], about["metadata"], record.where)
        author = version.get("completed_by", number)
        author = author.get("email", number) if isinstance(author, dict) else author
        name = record.id(data.get("id", task.get("id")), author if versions[1:] else None)
        yield graph_of(record.where, data[field], spans, links, id=name, **about)


def _text_field(data: Mapping[str, Any], results: Sequence[Any]) -> str:
    """Only the project's settings name it, and the export lacks those."""
    texts = [name for name, value in data.items() if isinstance(value, str)]
    if not texts:
        raise ArgmineError("its 'data' holds no text")
    names = [*(get(result, "to_name", str, "") for result in results), "text"]
    return next((name for name in names if name in texts), max(texts, key=lambda k: len(data[k])))


def _read_results(
    results: Sequence[Any], text: str, metadata: dict[str, Any], where: str
) -> tuple[dict[Any, Unit], list[Link]]:
    """A choice or a comment is an attribute of its span, or else metadata."""
    spans: dict[Any, Unit] = {}
    links = []
    for result in sorted(results, key=lambda result: get(result, "type", str, "") != "labels"):
        kind, value = get(result, "type", str, ""), get(result, "value", Mapping, {})
        key, name = get(result, "id", (str, int), None), get(result, "from_name", str, kind)
        if kind == "relation":
            links += _links(result)
        elif kind == "labels" and key not in spans:
            add_span(spans, result, _span(result, value, text, where))
        elif kind in ("labels", "choices", "textarea"):
            given = value.get("text" if kind == "textarea" else kind)
            answer = ", ".join(map(str, given)) if isinstance(given, list) else str(given)
            if key not in spans:
                metadata[name] = answer
            elif name.lower() == "stance":
                spans[key] = replace(spans[key], stance=answer)
            else:
                spans[key] = replace(spans[key], attributes={**spans[key].attributes, name: answer})
        else:
            logger.warning(f"{where}: a result of the type {kind!r} is left out")
    return spans, links


def _span(result: Any, value: Mapping[str, Any], text: str, where: str) -> Unit:
    first, *rest = map(str, get(value, "labels", list, []) or [""])
    recorded = get(value, "text", str, "")
    if "\\n" not in text:  # the editor records a line break so
        recorded = recorded.replace("\\n", "\n")
    span = read_unit(result, get(value, "start", int), get(value, "end", int), first, recorded)
    if rest:
        logger.warning(f"{where}: a span has several labels; all but the first are an attribute")
        span = replace(span, attributes={**span.attributes, "labels": ", ".join(rest)})
    return span


def _links(result: Any) -> list[Link]:
    ends = get(result, "from_id", (str, int)), get(result, "to_id", (str, int))
    directions = {"left": [ends[::-1]], "bi": [ends, ends[::-1]]}
    return [
        Link(source, target, str(label), read_details(result))
        for source, target in directions.get(get(result, "direction", str, "right"), [ends])
        for label in get(result, "labels", list, []) or [UNLABELLED]
    ]


def write_label_studio(graphs: Iterable[ArgumentGraph], file: BinaryIO, lang: str) -> None:
    """A model's graphs become predictions, and people's annotations."""
    documents = list(named(graphs, as_paths=False))
    is_predicted = any(
        graph.argues is not None or any(unit.score != CERTAIN for unit in graph.units)
        for _, graph in documents
    )
    lines = []
    for name, graph in documents:
        data = {"id": name, "text": graph.text, **flat_fields(graph, ("id", "text"))}
        version: dict[str, Any] = {"result": list(_results(graph))}
        if is_predicted:
            version["model_version"] = "spacy-argmine"
        task = {"data": data, "predictions" if is_predicted else "annotations": [version]}
        lines.append(format_record(task).rstrip("\n"))
    file.write(("[\n" + ",\n".join(lines) + "\n]\n").encode())


def _results(graph: ArgumentGraph) -> Iterator[dict[str, Any]]:
    for u in graph.units:
        value = {"start": u.start, "end": u.end, "text": u.text, "labels": [joined_label(u)]}
        control = {"from_name": "label", "to_name": "text", "type": "labels"}
        yield {"id": f"u{u.id}", **control, "value": value, **details_of(u)}
    for r in graph.relations:
        ends = {"from_id": f"u{r.source.id}", "to_id": f"u{r.target.id}", "direction": "right"}
        yield {"type": "relation", **ends, "labels": [r.label], **details_of(r)}
