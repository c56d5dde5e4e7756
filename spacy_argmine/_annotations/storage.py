"""`doc._.arguments`: the graph, stored as plain data in `doc.spans["arguments"].attrs`.

Those attrs survive DocBin, `to_bytes`, pickling and multiprocessing, which `user_data`
does not. They hold character offsets, which survive retokenisation.
"""

from collections.abc import Mapping
from typing import Any

from spacy.tokens import Doc, Span, SpanGroup

from .._errors import ArgmineError
from .._graph import records
from .._graph.graph import ArgumentGraph
from .._graph.units import Unit
from .span_group import AnchoredGroup, is_edited, realign, seal
from .texts import text_of

KEY = "arguments"


def has_graph(doc: Doc) -> bool:
    """Whether the Doc was annotated at all. That may give no units, but a topic is not enough."""
    if KEY not in doc.spans:
        return False
    group = doc.spans[KEY]
    return len(group) > 0 or "units" in group.attrs or "topic" not in group.attrs


def get_graph(doc: Doc) -> ArgumentGraph:
    if KEY not in doc.spans:
        return ArgumentGraph(text_of(doc))
    group = doc.spans[KEY]
    units, relations = records.parse_record({"units": [], **group.attrs})
    realign(group)
    if is_edited(group):
        units = _follow_edits(doc, group, units)
        kept = set(units)
        relations = [r for r in relations if r.source in kept and r.target in kept]
    return ArgumentGraph(
        text_of(doc),
        units,
        relations,
        id=group.attrs.get("id"),
        topic=group.attrs.get("topic"),
        passages=records.parse_passages(group.attrs),
        _doc=doc,
    )


def require_graph(item: Doc | ArgumentGraph) -> ArgumentGraph:
    """A Doc that no pipeline has analysed is not taken for one without arguments."""
    if isinstance(item, ArgumentGraph):
        return item
    if not isinstance(item, Doc):
        raise TypeError(f"expected a Doc or an ArgumentGraph, got {type(item).__name__}")
    if not has_graph(item):
        raise ArgmineError("this Doc has no arguments yet: pass it through a pipeline first")
    return get_graph(item)


def set_graph(doc: Doc, value: ArgumentGraph | Mapping[str, Any]) -> None:
    """A graph without an id or a topic leaves the Doc's as they are."""
    text = text_of(doc)
    if isinstance(value, Mapping):
        value = ArgumentGraph.from_dict({"text": text, **value})
    if not isinstance(value, ArgumentGraph):
        raise TypeError(f"expected an ArgumentGraph or its dict, got {type(value).__name__}")
    if value.text != text:
        raise ArgmineError("the graph was made for another text than this Doc's")
    spans = [_span(doc, unit) for unit in value.units]
    record = value.to_dict()
    for item in (record, *record["units"]):
        del item["text"]
    kept = dict(doc.spans[KEY].attrs) if KEY in doc.spans else {}
    if value.id is None:
        record["id"] = kept.get("id")
    doc.spans[KEY] = AnchoredGroup(doc, name=KEY, attrs={**kept, **record}, spans=spans)
    seal(doc.spans[KEY])


def install_extensions() -> None:
    Doc.set_extension(KEY, getter=get_graph, setter=set_graph, force=True)


def _span(doc: Doc, unit: Unit) -> Span:
    span = doc.char_span(unit.start, unit.end, unit.label, alignment_mode="expand")
    if not span:
        raise ArgmineError(f"the unit at {unit.start}-{unit.end} covers no token")
    return span


def _key(span: Span) -> tuple[int, int, str]:
    return span.start_char, span.end_char, span.label_


def _follow_edits(doc: Doc, group: SpanGroup, stored: list[Unit]) -> list[Unit]:
    """A unit for each span now in the group: the stored one where the span is unchanged."""
    known = {_key(_span(doc, unit)): unit for unit in stored}
    return [known.pop(key, Unit(*key)) for key in map(_key, group)]
