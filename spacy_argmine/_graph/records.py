"""Units and relations as plain data: the format of JSONL lines and of stored Docs."""

from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

from .._errors import ArgmineError
from .units import CERTAIN, Passage, Relation, Unit

VERSION = 1
_REQUIRED = object()


def unit_record(unit: Unit) -> dict[str, Any]:
    record: dict[str, Any] = {
        "id": unit.id,
        "start": unit.start,
        "end": unit.end,
        "text": unit.text,
        "label": unit.label,
        "stance": unit.stance,
        "score": unit.score,
    }
    if unit.fragments:
        record["fragments"] = [list(fragment) for fragment in unit.fragments]
    if unit.attributes:
        record["attributes"] = dict(unit.attributes)
    return record


def relation_record(relation: Relation) -> dict[str, Any]:
    record = {
        "source": relation.source.id,
        "target": relation.target.id,
        "label": relation.label,
        "score": relation.score,
    }
    return {**record, "attributes": dict(relation.attributes)} if relation.attributes else record


def passage_record(passage: Passage) -> dict[str, Any]:
    return {"start": passage.start, "end": passage.end, "scores": dict(passage.scores)}


def parse_passages(data: Mapping[str, Any]) -> list[Passage]:
    return [
        Passage(
            get(item, "start", int),
            get(item, "end", int),
            parse_scores(get(item, "scores", Mapping, {})),
        )
        for item in get(data, "passages", (list, tuple), ())
    ]


def parse_scores(scores: Mapping[str, Any]) -> dict[str, float]:
    """A null score is a label that is not known."""
    for label, value in scores.items():
        if value is not None and not (isinstance(value, Real) and 0 <= float(value) <= 1):
            raise ArgmineError(f"the score of {label!r} must be a number from 0 to 1")
    return {str(label): float(value) for label, value in scores.items() if value is not None}


def parse_record(data: Mapping[str, Any]) -> tuple[list[Unit], list[Relation]]:
    """Check the shape of a record and return its units and relations."""
    version = get(data, "version", int, VERSION)
    if not 1 <= version <= VERSION:
        raise ArgmineError(
            f"format version {version} is unknown to this release, which reads up to "
            f"version {VERSION}; upgrade spacy-argmine"
        )
    units: dict[int | str, Unit] = {}
    for position, item in enumerate(get(data, "units", (list, tuple))):
        key = get(item, "id", (int, str), position)
        if key in units:
            raise ArgmineError(f"two units have the id {key!r}")
        units[key] = _parse_unit(item)
    items = get(data, "relations", (list, tuple), ())
    return list(units.values()), [_parse_relation(item, units) for item in items]


def get(data: Any, key: str, kind: type | tuple[type, ...], default: Any = _REQUIRED) -> Any:
    """The value of a field, which must be of `kind`. A null counts as absent."""
    if not isinstance(data, Mapping):
        raise ArgmineError(f"expected an object, found {type(data).__name__}")
    value = data.get(key)
    if value is None:
        if default is _REQUIRED:
            raise ArgmineError(f"the field {key!r} is missing")
        return default
    if not isinstance(value, kind) or isinstance(value, bool):
        raise ArgmineError(f"the field {key!r} cannot be of type {type(value).__name__}")
    return value


def _parse_unit(item: Any) -> Unit:
    fragments = get(item, "fragments", (list, tuple), ())
    if not all(is_range(fragment) for fragment in fragments):
        raise ArgmineError("the field 'fragments' must hold [start, end] pairs")
    return Unit(
        get(item, "start", int),
        get(item, "end", int),
        get(item, "label", str, ""),
        get(item, "stance", str, None),
        float(get(item, "score", (int, float), CERTAIN)),
        fragments=tuple((start, end) for start, end in fragments),
        attributes=dict(get(item, "attributes", Mapping, {})),
        text=get(item, "text", str, ""),
    )


def is_range(value: Any) -> bool:
    return isinstance(value, Sequence) and [type(offset) for offset in value] == [int, int]


def _parse_relation(item: Any, units: Mapping[int | str, Unit]) -> Relation:
    ends = [get(item, end, (int, str)) for end in ("source", "target")]
    for key in ends:
        if key not in units:
            raise ArgmineError(f"a relation names unit {key!r}, which does not exist")
    score = float(get(item, "score", (int, float), CERTAIN))
    label, attributes = get(item, "label", str), dict(get(item, "attributes", Mapping, {}))
    return Relation(units[ends[0]], units[ends[1]], label, score, attributes=attributes)
