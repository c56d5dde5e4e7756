"""A second home for a Doc's graph, for when spaCy drops a span group's `attrs`.

Assigning a list of spans leaves `user_data` alone. `Doc.from_docs` and `Span.as_doc` copy an entry
whose key is that of a span's extension, and move its offsets.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from spacy.tokens import Doc

from .._graph import records
from .._graph.graph import ArgumentGraph
from .._graph.units import Relation, Unit

_KEY = ("._.", "argument_backup")


def back_up(doc: Doc, attrs: Mapping[str, Any], length: int) -> None:
    user_data: Any = doc.user_data
    for key in _keys(doc):
        del user_data[key]
    user_data[(*_KEY, 0, length)] = attrs


def is_excerpt(doc: Doc, length: int) -> bool:
    """Whether the Doc was cut out of another, whose graph it brought along."""
    return any(key[2:] != (0, length) for key in _keys(doc))


def recover(doc: Doc, text: str) -> ArgumentGraph:
    """The units of every backup that lie within the text, and the relations between those."""
    keys, user_data = _keys(doc), dict[Any, Any](doc.user_data)
    if keys and not is_excerpt(doc, len(text)):
        return ArgumentGraph.from_dict({**user_data[keys[0]], "text": text})
    units: list[Unit] = []
    relations: list[Relation] = []
    for key in keys:
        stored, links = records.parse_record(user_data[key])
        moved = {id(unit): _moved(unit, key[2]) for unit in stored}
        inside = {i: unit for i, unit in moved.items() if unit.start >= 0 and unit.end <= len(text)}
        units += inside.values()
        relations += [
            replace(r, source=inside[id(r.source)], target=inside[id(r.target)])
            for r in links
            if id(r.source) in inside and id(r.target) in inside
        ]
    return ArgumentGraph(text, units, relations)


def _keys(doc: Doc) -> list[Any]:
    return [key for key in doc.user_data if isinstance(key, tuple) and key[:2] == _KEY]


def _moved(unit: Unit, shift: int) -> Unit:
    fragments = tuple((start + shift, end + shift) for start, end in unit.fragments)
    return replace(unit, start=unit.start + shift, end=unit.end + shift, fragments=fragments)
