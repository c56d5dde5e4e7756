"""`doc._.arguments`: the graph, stored as plain data in `doc.spans["arguments"].attrs`.

Those attrs survive DocBin, `to_bytes`, pickling and multiprocessing, which `user_data`
does not. They hold character offsets, which survive retokenisation.
"""

import re
import warnings
from collections.abc import Mapping
from typing import Any

from spacy.tokens import Doc, Span, SpanGroup

from .._errors import ArgmineError
from .._graph.editing import compose, with_units
from .._graph.graph import ArgumentGraph
from .._graph.units import CERTAIN, Unit
from . import backup
from .span_group import AnchoredGroup, is_edited, realign, seal
from .texts import text_of

KEY = "arguments"
_SCORE = re.compile(r"0\.\d{4}")
_LOST = (
    "these spans have lost their stances and relations: to keep them, assign a graph to "
    "doc._.arguments, or use doc.to_json(underscore=['arguments_dict'])"
)


def has_graph(doc: Doc) -> bool:
    """Whether the Doc was annotated at all. That may give no units, but a topic is not enough."""
    if KEY not in doc.spans:
        return backup.is_excerpt(doc, len(text_of(doc)))
    group = doc.spans[KEY]
    return len(group) > 0 or "units" in group.attrs or "topic" not in group.attrs


def get_graph(doc: Doc) -> ArgumentGraph:
    """The graph whose units know their Doc, and so their spans."""
    return stored_graph(doc)._replace(_doc=doc)


def stored_graph(doc: Doc) -> ArgumentGraph:
    """For pipes, which must not change it: the very graph that was set, if it still holds."""
    if KEY not in doc.spans:
        return backup.recover(doc, text_of(doc)) if has_graph(doc) else ArgumentGraph(text_of(doc))
    group = doc.spans[KEY]
    attrs, graph = getattr(group, "parsed", (None, None))
    if graph is not None and attrs is group.attrs and not is_edited(group):
        return graph
    if group.attrs:
        graph = ArgumentGraph.from_dict({"units": [], **group.attrs, "text": text_of(doc)})
    else:
        graph = backup.recover(doc, text_of(doc))
    realign(group)
    return _follow_edits(doc, group, graph) if is_edited(group) else graph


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
    """A graph without an id, a topic or metadata leaves the Doc's as they are."""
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
    for verdict in ("argues", "checks"):
        kept.pop(verdict, None)
    if value.id is None:
        record["id"] = kept.get("id")
    group = AnchoredGroup(doc, name=KEY, attrs={**kept, **record}, spans=spans)
    seal(group)
    is_whole = record["id"] == value.id and kept.keys() <= {*record, "checksum"}
    if is_whole and not any(unit._doc is not None for unit in value.units):
        group.parsed = group.attrs, value
    doc.spans[KEY] = group
    backup.back_up(doc, group.attrs, len(text))


def install_extensions() -> None:
    Doc.set_extension(KEY, getter=get_graph, setter=set_graph, force=True)
    Doc.set_extension("arguments_dict", getter=_as_dict, setter=set_graph, force=True)
    Span.set_extension(KEY, getter=_graph_of_span, force=True)


def _as_dict(doc: Doc) -> dict[str, Any]:
    return stored_graph(doc).to_dict()


def _graph_of_span(span: Span) -> ArgumentGraph:
    """For the text of `span.as_doc()`, which has the whitespace after the span too."""
    end = span.start_char + len(span.text_with_ws)
    return compose(stored_graph(span.doc), [(span.start_char, end)])


def _span(doc: Doc, unit: Unit) -> Span:
    """A predicted unit's score is its `kb_id`, the one field that spaCy never drops."""
    score = "" if unit.score == CERTAIN else f"{unit.score:.4f}"
    span = doc.char_span(unit.start, unit.end, unit.label, score, alignment_mode="expand")
    if not span:
        raise ArgmineError(f"the unit at {unit.start}-{unit.end} covers no token")
    return span


def _key(span: Span) -> tuple[int, int, str]:
    return span.start_char, span.end_char, span.label_


def _follow_edits(doc: Doc, group: SpanGroup, stored: ArgumentGraph) -> ArgumentGraph:
    """A unit for each span now in the group: the stored one where the span is unchanged."""
    known = {_key(_span(doc, unit)): unit for unit in stored.units}
    units = {}
    for number, span in enumerate(group):
        if (unit := known.pop(_key(span), None)) is None:
            is_predicted = _SCORE.fullmatch(span.kb_id_)
            score = float(span.kb_id_) if is_predicted else CERTAIN
            unit = Unit(*_key(span), score=score, id=~number)
            if is_predicted and not stored.units:
                warnings.warn(_LOST, stacklevel=5)
        units[unit.id] = unit
    return with_units(stored, units)
