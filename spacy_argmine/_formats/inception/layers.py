"""INCEpTION's layers, and the graphs in their annotations."""

import json
import logging
import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from ..._errors import ArgmineError, attempt, located
from ..._graph.graph import ArgumentGraph
from ..._graph.units import Relation, Unit
from ..documents import Outcomes, trimmed
from ..fields import read_details, read_fields, split_label
from ..standoff import check_text

logger = logging.getLogger("spacy_argmine")

SOURCE, TARGET = "Governor", "Dependent"
#: The layers of the template "Basic span/relation annotation". Each has only a `label`.
SPAN, RELATION = "custom.Span", "custom.Relation"
ENTITY = "de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity"
#: A key and a value about the document. Every project knows this type, and shows it nowhere.
FIELD = "de.tudarmstadt.ukp.dkpro.core.api.metadata.type.MetaDataStringField"
#: The key of the field with the scores and attributes that the layers have no feature for.
DETAILS = "spacy-argmine"
#: The value of a feature that points to other annotations.
LINKS = object()
_LABEL_NAMES = ("label", "labels", "type", "value", "category", "kind")
_REMARK = re.compile(
    r"comment|note|remark|descri|explan|rationale|identifier|kommentar|notiz|merkung|^ur[il]$",
    re.IGNORECASE,
)
_MAX_LABEL_WORDS = 4


@dataclass
class Annotation:
    layer: str
    where: str
    #: By feature: text, a number, a truth value, a list of texts, `LINKS` or None.
    values: dict[str, Any]
    #: Of a span, in code points.
    extent: tuple[int, int] | None = None
    #: Of a relation: the keys of its source and its target. With neither, it is the document's.
    ends: tuple[Hashable, Hashable] | None = None


@dataclass
class Document:
    id: str
    where: str
    text: str
    annotations: dict[Hashable, Annotation] = field(default_factory=dict)


def is_custom(layer: str) -> bool:
    """Whether a project defined it for itself, unlike tokens, sentences and the like."""
    return layer.startswith(("webanno.custom.", "custom."))


def is_read(layer: str) -> bool:
    return is_custom(layer) or layer in (ENTITY, FIELD)


def label_feature(names: Sequence[str]) -> str | None:
    """Among features that hold text: one with a telling name, or the first that is no remark."""
    known = [name for wanted in _LABEL_NAMES for name in names if _plain(name) == wanted]
    rest = [name for name in names if _plain(name) != "stance" and not _REMARK.search(name)]
    return next(iter([*known, *rest]), None)


def _plain(feature: str) -> str:
    return feature.lower().rstrip("_")  # cassis spells `type` as `type_`


def signature(item: Unit | Relation) -> str:
    """Its key among the details. An annotation that someone has changed has none there."""
    if isinstance(item, Unit):
        return f"{item.start}-{item.end} {item.label}"
    return f"{signature(item.source)} {item.label} {signature(item.target)}"


def read_graphs(found: Iterable[Document | ArgmineError], source: object) -> Outcomes:
    """All documents are seen first, so that one choice of layers and features holds for all."""
    outcomes = list(found)
    documents = [outcome for outcome in outcomes if isinstance(outcome, Document)]
    layers = _layers(documents, source)
    labels = {layer: _label_feature(layer, own, source) for layer, own in layers.items()}
    for outcome in outcomes:
        yield outcome if isinstance(outcome, ArgmineError) else attempt(_graph, outcome, labels)


def _layers(documents: Sequence[Document], source: object) -> dict[str, list[Annotation]]:
    """Named entities are units where relations link them, or where there are no other spans."""
    layers: dict[str, list[Annotation]] = defaultdict(list)
    linked: set[str] = set()
    for document in documents:
        for item in document.annotations.values():
            if item.layer != FIELD and (item.extent or item.ends):
                layers[item.layer].append(item)
            ends = (document.annotations.get(key) for key in item.ends or ())
            linked.update(end.layer for end in ends if end)
    has_own_spans = any(is_custom(layer) and own[0].extent for layer, own in layers.items())
    if has_own_spans and ENTITY in layers.keys() - linked:
        del layers[ENTITY]
        logger.warning(f"{source}: named entities are left out, as it has spans of its own layers")
    if documents and not layers:
        logger.warning(f"{source}: has nothing on a custom layer or on Named entity, so no units")
    return layers


def _label_feature(layer: str, items: Sequence[Annotation], source: object) -> str | None:
    values: dict[str, list[Any]] = defaultdict(list)
    for item in items:
        for name, value in item.values.items():
            values[name] += value if isinstance(value, list) else [] if value is None else [value]

    def holds_labels(name: str) -> bool:
        if not all(isinstance(value, str) for value in values[name]):
            return False
        words = [len(value.split()) for value in values[name]]
        return _plain(name) in _LABEL_NAMES or 0 < max(words, default=0) <= _MAX_LABEL_WORDS

    chosen = label_feature(list(filter(holds_labels, values)))
    if chosen and _plain(chosen) not in _LABEL_NAMES:
        logger.warning(f"{source}: the labels of {_short(layer)!r} are its feature {chosen!r}")
    return chosen


def _short(layer: str) -> str:
    return layer.rpartition(".")[2]


def _graph(document: Document, labels: Mapping[str, str | None]) -> ArgumentGraph:
    text, fields = document.text, _fields(document)
    details: dict[str, Any] = {}
    with suppress(ValueError, TypeError, RecursionError):
        details = dict(json.loads(fields.pop(DETAILS, "{}")))

    def detailed(item: Any) -> Any:
        if (own := details.get(signature(item))) is None:
            return item
        changes = read_details(own)
        if isinstance(item, Unit) and "stance" in own:
            changes["stance"] = str(own["stance"])
        return replace(item, **changes)

    with located(document.where):
        check_text(text)
    items = [(key, item) for key, item in document.annotations.items() if item.layer in labels]
    units: dict[Hashable, Unit] = {}
    for key, item in items:
        if item.extent is None:
            continue
        if not 0 <= item.extent[0] <= item.extent[1] <= len(text):
            raise ArgmineError(f"{item.where}: the span lies outside the text")
        if (extent := trimmed(text, *item.extent)) is None:
            logger.warning(f"{item.where}: is left out, as it covers no text")
            continue
        label, own = _values(item, labels[item.layer])
        label, stance = split_label(label)
        own = {"stance": stance, **own}
        units[key] = detailed(Unit(*extent, label, _where=item.where, **own))
    relations = []
    for _, item in items:
        if item.ends is not None:
            source, target = map(units.get, item.ends)
            if source is None or target is None or source is target:
                logger.warning(f"{item.where}: is left out, as it does not link two units")
            else:
                label, own = _values(item, labels[item.layer])
                relations.append(detailed(Relation(source, target, label, **own)))
    with located(document.where):
        return ArgumentGraph(text, units.values(), relations, id=document.id, **read_fields(fields))


def _fields(document: Document) -> dict[str, Any]:
    """What the file says of the whole document, in fields or on layers of document metadata."""
    fields = {}
    for item in document.annotations.values():
        if item.layer == FIELD:
            fields[str(item.values.get("key"))] = item.values.get("value") or ""
        elif not item.extent and not item.ends:
            fields |= {k: v for k, v in item.values.items() if v is not None and v is not LINKS}
    return fields


def _values(item: Annotation, feature: str | None) -> tuple[str, dict[str, Any]]:
    """The label, which is else the layer's name, and the score and the attributes."""
    values = dict(item.values)
    label = values.pop(feature or "", None)
    if isinstance(label, list):
        label, *rest = label or [None]
        if rest:
            values[str(feature)] = rest
            logger.warning(f"{item.where}: has several labels; all but the first are an attribute")
    attributes: dict[str, str | bool] = {}
    own: dict[str, Any] = {"attributes": attributes}
    for name, value in values.items():
        if value is LINKS:
            logger.warning(f"{item.where}: {name!r} is left out, as it holds links")
        elif name.lower() == "score" and isinstance(value, float) and 0 < value <= 1:
            own["score"] = round(value, 6)
        elif name.lower() == "stance" and item.extent and isinstance(value, str) and value:
            own["stance"] = value
        elif isinstance(value, list) and value:
            attributes[name] = ", ".join(map(str, value))
        elif value:
            attributes[name] = value if value is True else str(value)
    return label or _short(item.layer), own
