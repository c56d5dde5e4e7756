"""INCEpTION's layers, as types of a UIMA type system, and the graph in their annotations."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..._errors import ArgmineError
from ..._graph.graph import ArgumentGraph
from ..._graph.units import CERTAIN, Relation, Unit
from ..documents import trimmed

logger = logging.getLogger("spacy_argmine")

SOURCE, TARGET = "Governor", "Dependent"
#: The layers that a project defines for itself, as against tokens, sentences and the like.
_OWN = ("webanno.custom.", "custom.")
_LABEL_NAMES = ("label", "labels", "type", "value", "category", "kind")
_STRING, _BOOLEAN = "uima.cas.String", "uima.cas.Boolean"
_NUMBERS = ("uima.cas.Float", "uima.cas.Double", "uima.cas.Integer")
_BUILT_IN = ("begin", "end", "sofa", SOURCE, TARGET)


@dataclass(frozen=True)
class Layer:
    type: Any
    #: The range of each feature, by its name.
    features: Mapping[str, str]
    is_relation: bool

    def find(self, name: str, *ranges: str) -> str | None:
        return next(
            (k for k, v in self.features.items() if k.lower() == name and v in ranges), None
        )

    @property
    def stance(self) -> str | None:
        return None if self.is_relation else self.find("stance", _STRING)

    @property
    def score(self) -> str | None:
        return self.find("score", *_NUMBERS[:2])

    @property
    def label(self) -> str | None:
        """A feature with a telling name, or else the first that holds text."""
        named = (self.find(name, _STRING) for name in _LABEL_NAMES)
        texts = (k for k, v in self.features.items() if v == _STRING and k != self.stance)
        return next(filter(None, (*named, *texts)), None)


def layers_of(typesystem: Any) -> list[Layer]:
    layers = []
    for kind in typesystem.get_types():
        features = {f.name: f.rangeType.name for f in kind.all_features}
        if kind.name.startswith(_OWN) and "begin" in features:
            own = {name: value for name, value in features.items() if name not in _BUILT_IN}
            layers.append(Layer(kind, own, SOURCE in features and TARGET in features))
    return layers


def read_graph(cas: Any, name: str, places: Mapping[int, str], file: str) -> ArgumentGraph:
    """`places` says where the annotation with each id stands."""
    text, layers = cas.sofa_string or "", layers_of(cas.typesystem)
    if not layers:
        logger.warning(f"{file}: has no custom layer, so it has no units")
    units: dict[int, Unit] = {}
    relations = []
    for layer in sorted(layers, key=lambda layer: layer.is_relation):
        for item in (i for i in cas.select(layer.type) if i.type.name == layer.type.name):
            where = places.get(item.xmiID, f"{file}: annotation {item.xmiID}")
            label, score, attributes = _values(item, layer, where)
            if not layer.is_relation:
                is_inside = None not in (item.begin, item.end) and 0 <= item.begin <= item.end
                if not is_inside or item.end > len(text):
                    raise ArgmineError(f"{where}: the span lies outside the text")
                if (extent := trimmed(text, item.begin, item.end)) is None:
                    logger.warning(f"{where}: is left out, as it covers no text")
                    continue
                stance = item.get(layer.stance) if layer.stance else None
                units[item.xmiID] = Unit(
                    *extent, label, stance or None, score, attributes=attributes, _where=where
                )
                continue
            source, target = (
                units.get(getattr(item.get(e), "xmiID", -1)) for e in (SOURCE, TARGET)
            )
            if source is None or target is None or source is target:
                logger.warning(f"{where}: is left out, as it does not link two units")
            else:
                relations.append(Relation(source, target, label, score, attributes=attributes))
    return ArgumentGraph(text, units.values(), relations, id=name)


def _values(item: Any, layer: Layer, where: str) -> tuple[str, float, dict[str, str | bool]]:
    """An annotation without a label takes its layer's name."""
    values = {name: item.get(name) for name in layer.features}
    label = values.pop(layer.label or "", None) or layer.type.short_name
    values.pop(layer.stance or "", None)
    score = CERTAIN
    given = values.get(layer.score or "")
    if isinstance(given, int | float) and 0 < given <= 1:
        score = round(values.pop(str(layer.score)), 6)
    attributes: dict[str, str | bool] = {}
    for name, value in values.items():
        if layer.features[name] in (_STRING, _BOOLEAN, *_NUMBERS):
            attributes |= {name: value if value is True else str(value)} if value else {}
        elif getattr(value, "elements", value):
            logger.warning(f"{where}: {name} is left out, as it holds links or several values")
    return label, score, attributes
