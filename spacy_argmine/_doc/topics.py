"""`doc._.topic` and `argument_scores`, stored beside the graph so that they travel with it."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from operator import itemgetter
from typing import Any

import numpy as np
from spacy.attrs import IDX, SENT_START
from spacy.tokens import Doc, Span

from .._errors import ArgmineError
from .._graph import records
from .._graph.units import Passage
from .._text.sentences import find_sentences, trim
from .span_group import AnchoredGroup
from .storage import KEY


def get_topic(doc: Doc) -> str | None:
    return _stored(doc).get("topic")


def set_topic(doc: Doc, topic: str | None) -> None:
    """A new topic drops the scores that were given for the old one."""
    if topic is not None and not isinstance(topic, str):
        raise TypeError(f"a topic is a string, not {type(topic).__name__}")
    if topic != get_topic(doc):
        if KEY not in doc.spans:
            doc.spans[KEY] = AnchoredGroup(doc, name=KEY)
        # Replaced and not updated, as copies of a Doc may share the dict.
        kept = {key: value for key, value in _stored(doc).items() if key != "passages"}
        doc.spans[KEY].attrs = {**kept, "topic": topic}


def get_passages(doc: Doc) -> list[Passage]:
    return records.parse_passages(_stored(doc))


def set_passages(doc: Doc, passages: Iterable[Passage]) -> None:
    doc.spans[KEY].attrs = {**_stored(doc), "passages": list(map(records.passage_record, passages))}


def get_scores(target: Doc | Span) -> dict[str, float]:
    """Empty unless exactly this text was scored, or it is a sentence with one scored passage."""
    span = target[:]
    items = _stored(span.doc).get("passages", [])
    index, extent = _find(items, span)
    if _extent_at(items, index) == extent:
        return dict(items[index]["scores"])
    # A Doc's sentences also hold the markup and the footnote marks that lie between passages.
    index = bisect_left(items, extent[0], key=itemgetter("start"))
    inside = [item for item in items[index : index + 2] if item["end"] <= extent[1]]
    is_sentence = len(inside) == 1 and _has_boundaries(span.doc) and _is_sentence(span)
    return dict(inside[0]["scores"]) if is_sentence else {}


def set_scores(target: Doc | Span, scores: Mapping[str, float]) -> None:
    doc = target[:].doc
    if not get_topic(doc):
        raise ArgmineError("scores are given for a topic: set doc._.topic first")
    items = list(_stored(doc).get("passages", []))
    index, extent = _find(items, target[:])
    if extent[0] == extent[1]:
        raise ArgmineError("blank text cannot have scores")
    record = records.passage_record(Passage(*extent, records.parse_scores(scores)))
    items[index : index + (_extent_at(items, index) == extent)] = [record]
    doc.spans[KEY].attrs = {**_stored(doc), "passages": items}


def sentence_extents(doc: Doc) -> list[tuple[int, int]]:
    """The Doc's own sentences if it has any boundaries, else ours."""
    text = doc.text
    if not _has_boundaries(doc):
        return find_sentences(text)
    extents = (trim(text, sentence.start_char, sentence.end_char) for sentence in doc.sents)
    return [extent for extent in extents if extent]


def mark_sentences(doc: Doc, starts: Iterable[int]) -> None:
    """Begin a sentence at each of these offsets, unless the Doc has boundaries already."""
    if len(doc) and not _has_boundaries(doc):
        marks = np.full(len(doc), -1, dtype=np.int64)
        tokens = np.searchsorted(doc.to_array(IDX), sorted(starts)[1:], side="right") - 1
        marks[[0, *tokens]] = 1
        column: Any = marks.astype(np.uint64)
        doc.from_array([SENT_START], column)


def install_extensions() -> None:
    Doc.set_extension("topic", getter=get_topic, setter=set_topic, force=True)
    for kind in (Doc, Span):
        kind.set_extension("argument_scores", getter=get_scores, setter=set_scores, force=True)


def _is_sentence(span: Span) -> bool:
    sentence = span[0].sent
    return (sentence.start, sentence.end) == (span.start, span.end)


def _has_boundaries(doc: Doc) -> bool:
    return doc.has_annotation("SENT_START")


def _stored(doc: Doc) -> Mapping[str, Any]:
    return doc.spans[KEY].attrs if KEY in doc.spans else {}


def _find(items: list[Any], span: Span) -> tuple[int, tuple[int, int]]:
    text = span.text
    start, end = trim(text, 0, len(text)) or (0, 0)
    extent = span.start_char + start, span.start_char + end
    return bisect_left(items, extent, key=itemgetter("start", "end")), extent


def _extent_at(items: list[Any], index: int) -> tuple[int, int] | None:
    return (items[index]["start"], items[index]["end"]) if index < len(items) else None
