"""Writing UIMA CAS as INCEpTION imports it, in XMI and in JSON."""

import json
import logging
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..._errors import ArgmineError, located
from ..._graph.graph import ArgumentGraph
from ..._graph.units import Relation, Unit
from ..._io.files import file_entry
from ..._io.output import Files
from ..._io.xml import NOT_XML
from ..fields import details_of, flat_fields, joined_label
from ..inception.layers import (
    DETAILS,
    ENTITY,
    FIELD,
    RELATION,
    SOURCE,
    SPAN,
    TARGET,
    is_custom,
    label_feature,
    signature,
)
from ..names import named
from .library import TYPE_SYSTEM, cassis, read_type_system

logger = logging.getLogger("spacy_argmine")

_STRING, _STRINGS, _BOOLEAN = "uima.cas.String", "uima.cas.StringArray", "uima.cas.Boolean"
_FLOATS = ("uima.cas.Float", "uima.cas.Double")


@dataclass(frozen=True)
class _Layer:
    type: Any
    #: The range of each feature, by its name.
    features: Mapping[str, str]

    @property
    def is_relation(self) -> bool:
        return SOURCE in self.features and TARGET in self.features

    @property
    def label(self) -> str | None:
        return label_feature([k for k, v in self.features.items() if v in (_STRING, _STRINGS)])

    def find(self, name: str, *ranges: str) -> str | None:
        found = (k for k, v in self.features.items() if k.lower() == name and v in ranges)
        return next(found, None)


def cas_files(
    graphs: Iterable[ArgumentGraph], lang: str, *, as_json: bool, like: Path | None = None
) -> Files:
    """`like` is a project's type system, whose layers are used in place of the basic ones.

    INCEpTION passes over an unknown feature in XMI, but refuses JSON that has one. So JSON uses
    the basic layers as they are, with the stance in the label and the rest in a field.
    """
    documents = list(named(graphs))
    is_basic = as_json and like is None
    typesystem = read_type_system(file_entry(like)) if like else _basic_types()
    if like is None and not as_json:
        _add_features(typesystem, [graph for _, graph in documents])
    if not typesystem.contains_type(FIELD):
        field = typesystem.create_type(FIELD)
        for feature in ("key", "value"):
            typesystem.create_feature(field, feature, _STRING)
    layers, dropped = _layers(typesystem), set[str]()
    for name, graph in documents:
        with located(f"document {name}"):
            fields = {k: str(v) for k, v in flat_fields(graph, [DETAILS], as_text=True).items()}
            texts = graph.text, *fields, *fields.values()
            if not as_json and any(map(NOT_XML.search, texts)):
                raise ArgmineError("holds a control character, which XML cannot: use cas-json")
            cas = cassis().Cas(typesystem)
            cas.sofa_string, cas.sofa_mime = graph.text, "text/plain"
            _annotate(cas, graph, layers, dropped, is_basic)
            for key, value in (fields | (_details(graph) if is_basic else {})).items():
                cas.add(typesystem.get_type(FIELD)(begin=0, end=0, key=key, value=value))
        content = cas.to_json(pretty_print=True) if as_json else cas.to_xmi(pretty_print=True)
        yield f"{name}.{'json' if as_json else 'xmi'}", content.encode()
    if not as_json:
        yield TYPE_SYSTEM, typesystem.to_xml().encode()
    if dropped:
        logger.warning(
            f"left out what the layers have no feature for: {', '.join(sorted(dropped))}"
        )


def _details(graph: ArgumentGraph) -> dict[str, str]:
    items: list[Unit | Relation] = [*graph.units, *graph.relations]
    details = {signature(item): own for item in items if (own := details_of(item))}
    return {DETAILS: json.dumps(details, ensure_ascii=False)} if details else {}


def _basic_types() -> Any:
    typesystem = cassis().TypeSystem()
    span, relation = typesystem.create_type(SPAN), typesystem.create_type(RELATION)
    for end in (SOURCE, TARGET):
        typesystem.create_feature(relation, end, span)
    for kind in (span, relation):
        typesystem.create_feature(kind, "label", _STRING)
    return typesystem


def _add_features(typesystem: Any, graphs: Sequence[ArgumentGraph]) -> None:
    typesystem.create_feature(typesystem.get_type(SPAN), "stance", _STRING)
    for kind, part in (
        (typesystem.get_type(SPAN), "units"),
        (typesystem.get_type(RELATION), "relations"),
    ):
        typesystem.create_feature(kind, "score", "uima.cas.Double")
        items = [item for graph in graphs for item in getattr(graph, part)]
        for name in sorted({name for item in items for name in item.attributes}):
            taken = {feature.name.lower() for feature in kind.all_features} | {"type", "self"}
            if re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII) and name.lower() not in taken:
                is_flag = all(isinstance(i.attributes.get(name, True), bool) for i in items)
                typesystem.create_feature(kind, name, _BOOLEAN if is_flag else _STRING)


def _layers(typesystem: Any) -> list[_Layer]:
    """The custom layers, and Named entity if none of those is of spans."""
    layers = [
        _Layer(kind, {feature.name: feature.rangeType.name for feature in kind.all_features})
        for kind in typesystem.get_types()
    ]
    own = [layer for layer in layers if is_custom(layer.type.name) and "begin" in layer.features]
    if all(layer.is_relation for layer in own):
        own += [layer for layer in layers if layer.type.name == ENTITY]
    return own


def _annotate(
    cas: Any, graph: ArgumentGraph, layers: Sequence[_Layer], dropped: set[str], is_basic: bool
) -> None:
    def add(item: Unit | Relation, extent: Unit, more: Mapping[str, Any], **ends: Any) -> Any:
        layer = _layer_for(item.label, [x for x in layers if x.is_relation == bool(ends)])
        label: Any = joined_label(item) if is_basic and isinstance(item, Unit) else item.label
        if layer.features.get(layer.label or "") == _STRINGS:
            label = cas.typesystem.get_type(_STRINGS)(elements=[label])
        values = {layer.label: label, layer.find("score", *_FLOATS): item.score}
        for name, value in ({} if is_basic else {**item.attributes, **more}).items():
            feature = layer.find(name.lower(), _BOOLEAN if isinstance(value, bool) else _STRING)
            if feature and feature != layer.label:
                values[feature] = value
            else:
                dropped.add(name)
        known = {name: value for name, value in values.items() if name}
        annotation = layer.type(begin=extent.start, end=extent.end, **known, **ends)
        cas.add(annotation)
        return annotation

    spans = [
        add(unit, unit, {"stance": unit.stance} if unit.stance else {}) for unit in graph.units
    ]
    dropped.update("fragments" for unit in graph.units if unit.fragments)
    for r in graph.relations:
        add(r, r.target, {}, **{SOURCE: spans[r.source.id], TARGET: spans[r.target.id]})


def _layer_for(label: str, layers: Sequence[_Layer]) -> _Layer:
    chosen = [layer for layer in layers if layer.type.short_name == label]
    chosen = chosen or [layer for layer in layers if layer.label]
    if len(chosen) != 1:
        found = ", ".join(layer.type.short_name for layer in chosen) or "none"
        raise ArgmineError(
            f"{label!r} needs one custom layer to go in; the type system has {found}"
        )
    return chosen[0]
