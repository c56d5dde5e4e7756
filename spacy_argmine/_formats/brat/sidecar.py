"""`metadata.conf`: what BRAT's own files cannot say. It is JSON, and BRAT does not open it."""

import json
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import chain, count
from typing import Any, NamedTuple

from ..._errors import ArgmineError, located
from ..._graph.editing import with_units
from ..._graph.graph import ArgumentGraph
from ..._graph.records import get
from ..._io.files import Entry
from ..documents import read_json

SIDECAR = "metadata.conf"
_NAME = re.compile(r"[a-zA-Z0-9_][a-zA-Z0-9_-]*")
_VALUE = re.compile(r"[^\s,|<]+")


class Sidecar(NamedTuple):
    #: The real spelling of each name or value that BRAT would not take, by the one written.
    names: Mapping[str, str] = {}
    #: The `argues` and `metadata` of each document, by its path.
    documents: Mapping[str, Any] = {}

    def encode(self) -> bytes:
        return json.dumps(self._asdict(), ensure_ascii=False, indent=2).encode() + b"\n"


def read_sidecar(entry: Entry) -> Sidecar:
    record = read_json(entry)
    with located(entry.name):
        names, documents = (get(record, key, Mapping, {}) for key in Sidecar._fields)
        if not all(isinstance(name, str) for name in names.values()):
            raise ArgmineError("the field 'names' must hold text")
        return Sidecar(names, {key: get(documents, key, Mapping) for key in documents})


def spellings(graphs: Iterable[ArgumentGraph]) -> dict[str, str]:
    """A spelling of its own for each name and each value that BRAT would not take."""
    names, values = set[str](), set[str]()
    for graph in graphs:
        values.update(unit.stance for unit in graph.units if unit.stance)
        for item in chain[Any](graph.units, graph.relations):
            names.update([item.label, *item.attributes])
            values.update(value for value in item.attributes.values() if isinstance(value, str))
    wanted = {v: re.sub(r"[\s,|<]+", "_", v) or "_" for v in values if not _VALUE.fullmatch(v)}
    wanted |= {name: _ascii(name) for name in names if not _NAME.fullmatch(name)}
    taken, chosen = names | values, {}
    for real, base in sorted(wanted.items()):
        candidates = chain([base], (f"{base}-{number}" for number in count(2)))
        chosen[real] = next(candidate for candidate in candidates if candidate not in taken)
        taken.add(chosen[real])
    return chosen


def _ascii(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name.replace("ß", "ss"))
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return re.sub(r"[^a-zA-Z0-9_-]+", "_", bare).strip("_-") or "Label"


def respelt(graph: ArgumentGraph, names: Mapping[str, str]) -> ArgumentGraph:
    """With each label, stance, attribute and value as `names` has it."""

    def spell(name: Any) -> Any:
        return names.get(name, name)

    def change(item: Any, **more: Any) -> Any:
        attributes = {spell(name): spell(value) for name, value in item.attributes.items()}
        return replace(item, label=spell(item.label), attributes=attributes, **more)

    if not names:
        return graph
    units = {unit.id: change(unit, stance=spell(unit.stance)) for unit in graph.units}
    return with_units(graph, units, map(change, graph.relations))
