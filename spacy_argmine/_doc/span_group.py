"""A span group that stays on its text when the Doc is retokenised.

spaCy keeps a stored span's character offsets but not its token numbers up to date. After a
merge the spans slide, and once one slides off the end, `doc.to_bytes()` fails.
"""

import struct
import zlib
from functools import partial
from typing import Any

import srsly
from spacy.tokens import Doc, Span, SpanGroup

#: A span in `SpanGroup.to_bytes`: id, kb_id, label, start, end, start_char, end_char.
_STORED_SPAN = struct.Struct(">QQQllll")


class AnchoredGroup(SpanGroup):
    #: `attrs`, and the graph that they were made from, which spares the next pipe parsing them.
    parsed: tuple[Any, Any] = None, None

    def __getitem__(self, i: int) -> Span:
        try:
            span = super().__getitem__(i)
            if not _has_slid(self, span.start, span.end, span.start_char, span.end_char):
                return span
        except IndexError:
            pass
        realign(self)
        return super().__getitem__(i)

    def copy(self, doc: Doc | None = None) -> "AnchoredGroup":
        """spaCy's own would give a plain group."""
        realign(self)
        plain = super().copy(doc)
        return AnchoredGroup(plain.doc, name=plain.name, attrs=plain.attrs, spans=plain)

    def to_bytes(self) -> bytes:
        realign(self)
        return super().to_bytes()


def seal(group: SpanGroup) -> None:
    """Record the group's spans as they stand, for `is_edited`."""
    group.attrs["checksum"] = _checksum(group)


def is_edited(group: SpanGroup) -> bool:
    """Whether someone has changed the spans since `seal`. Retokenising is no edit."""
    return bool(group.attrs.get("checksum") != _checksum(group))


def realign(group: SpanGroup) -> None:
    """Put each span back on the tokens at its character offsets."""
    slid = [(i, row) for i, row in enumerate(_rows(group)) if _has_slid(group, *row[3:])]
    if not slid:
        return
    edited = is_edited(group)
    for i, (span_id, kb_id, label, _, _, start, end) in slid:
        span = group.doc.char_span(start, end, label, kb_id, alignment_mode="expand")
        if span is not None:
            span.id = span_id
            group[i] = span  # type: ignore[index]  # missing from spaCy's stubs
    if not edited:
        seal(group)


def _rows(group: SpanGroup) -> list[tuple[int, ...]]:
    """The spans as numbers. Unlike Span objects, those may lie outside the Doc."""
    try:
        spans = map(partial(SpanGroup.__getitem__, group), range(len(group)))
        return [(s.id, s.kb_id, s.label, s.start, s.end, s.start_char, s.end_char) for s in spans]
    except IndexError:  # only now, as srsly scans its entry points on every call
        stored: Any = srsly.msgpack_loads(SpanGroup.to_bytes(group))
        return [_STORED_SPAN.unpack(span) for span in stored["spans"]]


def _checksum(group: SpanGroup) -> int:
    return zlib.crc32(repr([(row[2], row[5], row[6]) for row in _rows(group)]).encode("ascii"))


def _has_slid(group: SpanGroup, start: int, end: int, start_char: int, end_char: int) -> bool:
    doc = group.doc
    if start == end:
        return False
    if end > len(doc):
        return True
    return (doc[start].idx, doc[end - 1].idx + len(doc[end - 1])) != (start_char, end_char)
