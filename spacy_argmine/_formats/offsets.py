"""Working out how the offsets of an annotation file were counted.

A text is often saved again after it was annotated, and tools disagree about whether a
byte-order mark, a carriage return or the second half of an emoji counts. The text recorded
with each annotation tells which counting was used.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from .._io.text import BOM

Fragments = tuple[tuple[int, int], ...]
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


class Utf16:
    """Between a text's code points and the offsets of Java and JavaScript."""

    def __init__(self, text: str) -> None:
        self._indices = [match.start() for match in _ASTRAL.finditer(text)]
        self._second_halves = [index + n for n, index in enumerate(self._indices, 1)]

    def offset(self, index: int) -> int:
        return index + bisect_left(self._indices, index)

    def index(self, offset: int) -> int:
        return offset - bisect_left(self._second_halves, offset)


class Mention(NamedTuple):
    fragments: Fragments
    #: The covered text as the file records it, or "" if it does not.
    recorded: str


def resolve(text: str, mentions: Sequence[Mention]) -> list[Fragments | None]:
    """Each mention's fragments as offsets into `text`, under the counting that fits best.

    None stands for a mention whose recorded text is not where that counting puts it.
    """
    best: list[Fragments | None] | None = None
    for positions in _countings(text):
        found = [_place(text, mention, positions) for mention in mentions]
        if best is None or found.count(None) < best.count(None):
            best = found
        if None not in best:
            break
    assert best is not None
    return best


def mismatch(text: str, mention: Mention) -> str:
    """The end of the message for a mention that `resolve` could not place."""
    found = " ".join(text[start:end] for start, end in mention.fragments)
    longer = Mention(tuple((start, end + 1) for start, end in mention.fragments), mention.recorded)
    cause = "was the text edited after it was annotated?"
    if mention.recorded and _place(text, longer, range(len(text) + 1)):
        cause = "the end must be one past the last character, so add 1 to it"
    shown = f"the file records {_short(mention.recorded)!r}, and the text has {_short(found)!r}"
    return f"does not match the text at its offsets: {shown}; {cause}"


def _short(text: str) -> str:
    return text if len(text) <= 60 else f"{text[:28]}...{text[-28:]}"


def _countings(text: str) -> Iterator[Sequence[int]]:
    """Tables from counted offset to index in `text`, the plainest first."""
    yield range(len(text) + 1)
    first = 1 if text.startswith(BOM) else 0
    encodings = (None, "utf-16-le", "utf-8")
    for encoding, line_end, counts_mark in product(encodings, (None, 1, 2), (False, True)):
        positions = [first] * _width(BOM, encoding) if counts_mark else []
        for index in range(first, len(text)):
            width = _width(text[index], encoding)
            if line_end is not None and text[index] in "\r\n":
                second_half = index > 0 and text[index - 1 : index + 1] == "\r\n"
                width = 0 if second_half else line_end
            positions += [index] * width
        yield [*positions, len(text)]


def _width(character: str, encoding: str | None) -> int:
    if encoding is None:
        return 1
    return len(character.encode(encoding)) // (2 if encoding == "utf-16-le" else 1)


def _place(text: str, mention: Mention, positions: Sequence[int]) -> Fragments | None:
    if not all(0 <= start <= end < len(positions) for start, end in mention.fragments):
        return None
    fragments = tuple((positions[start], positions[end]) for start, end in mention.fragments)
    covered = " ".join(text[start:end] for start, end in fragments)
    if mention.recorded and _words(covered) != _words(mention.recorded):
        return None
    return fragments


def _words(text: str) -> list[str]:
    return text.replace(BOM, "").split()
