"""Carrying a graph's stances, scores and metadata in formats that have no place for them."""

import json
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

from .._graph import records
from .._graph.graph import ArgumentGraph
from .._graph.units import CERTAIN, Relation, Unit

ARGUES, METADATA = "argues", "metadata"
_STANCES = ("for", "against", "pro", "con")


def joined_label(unit: Unit) -> str:
    """`Claim:For`, for a tool that shows one label."""
    return f"{unit.label}:{unit.stance}" if _is_joined(unit) else unit.label


def _is_joined(unit: Unit) -> bool:
    return (unit.stance or "").lower() in _STANCES


def split_label(label: str) -> tuple[str, str | None]:
    """The inverse of `joined_label`: the label and the stance."""
    name, colon, stance = label.rpartition(":")
    return (name, stance) if colon and stance.lower() in _STANCES else (label, None)


def details_of(item: Unit | Relation) -> dict[str, Any]:
    """What its offsets and its joined label do not say."""
    details: dict[str, Any] = {} if item.score == CERTAIN else {"score": item.score}
    if item.attributes:
        details["attributes"] = dict(item.attributes)
    if isinstance(item, Unit) and item.stance and not _is_joined(item):
        details["stance"] = item.stance
    return details


def read_details(record: Any) -> dict[str, Any]:
    """The score and the attributes, as arguments of a unit or a relation."""
    return {
        "score": float(records.get(record, "score", (int, float), CERTAIN)),
        "attributes": dict(records.get(record, "attributes", Mapping, {})),
    }


def read_unit(record: Any, start: int, end: int, label: str, recorded: str = "") -> Unit:
    """The inverse of `joined_label` and `details_of`."""
    label, stance = split_label(label)
    stance = stance or records.get(record, "stance", str, None)
    return Unit(start, end, label, stance, text=recorded, **read_details(record))


def nested_fields(graph: ArgumentGraph) -> dict[str, Any]:
    """`argues` and `metadata`, where the graph has them."""
    fields: dict[str, Any] = {} if graph.argues is None else {ARGUES: graph.argues}
    return {**fields, METADATA: graph.metadata} if graph.metadata else fields


def flat_fields(
    graph: ArgumentGraph, reserved: Collection[str] = (), *, as_text: bool = False
) -> dict[str, Any]:
    """`argues`, and a field for each item of the metadata, with any others under `metadata`.

    The others are those with a reserved name. With `as_text`, they are JSON text, and include
    whatever text cannot give back; a number then stands in both places.
    """
    fields: dict[str, Any] = {} if graph.argues is None else {ARGUES: graph.argues}
    rest = {}
    for name, value in graph.metadata.items():
        has_field = bool(name.strip()) and name.strip().lower() not in (*reserved, ARGUES, METADATA)
        if has_field and not as_text:
            fields[name] = value
        elif has_field and isinstance(value, str | int | float):
            fields[name] = str(value)
        if not has_field or (as_text and not (isinstance(value, str) and value)):
            rest[name] = value
    if rest:
        fields[METADATA] = json.dumps(rest, ensure_ascii=False, default=str) if as_text else rest
    return fields


def read_fields(fields: Mapping[str, Any]) -> dict[str, Any]:
    """The inverse of both, as arguments of a graph. Another program's fields are metadata."""
    metadata, argues = dict(fields), None
    with suppress(ValueError):
        if 0 <= (number := float(str(fields.get(ARGUES)).replace(",", "."))) <= 1:
            argues = number
            del metadata[ARGUES]
    rest = fields.get(METADATA)
    if isinstance(rest, str):
        with suppress(ValueError, RecursionError):
            rest = json.loads(rest)
    if isinstance(rest, Mapping):
        del metadata[METADATA]
        metadata |= rest
    return {ARGUES: argues, METADATA: metadata}
