"""Working out how the offsets of a BRAT file were counted.

A text is often saved again after it was annotated, and tools disagree about whether a
byte-order mark, a carriage return or the second half of an emoji counts. The text recorded
with each annotation tells which counting was used.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from ..._io.text import BOM

Fragments = tuple[tuple[int, int], ...]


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


def _countings(text: str) -> Iterator[Sequence[int]]:
    """Tables from counted offset to index in `text`, the plainest first."""
    yield range(len(text) + 1)
    has_bom = text.startswith(BOM)
    for encoding, line_end, marks in product((None, "utf-16-le", "utf-8"), (None, 1, 2), (0, 1)):
        positions = [int(has_bom)] * (marks * _width(BOM, encoding))
        for index in range(has_bom, len(text)):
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
    if not all(start <= end < len(positions) for start, end in mention.fragments):
        return None
    fragments = tuple((positions[start], positions[end]) for start, end in mention.fragments)
    covered = " ".join(text[start:end] for start, end in fragments)
    if mention.recorded and _words(covered) != _words(mention.recorded):
        return None
    return fragments


def _words(text: str) -> list[str]:
    return text.replace(BOM, "").split()
