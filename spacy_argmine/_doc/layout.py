"""A Doc as the models read it: words in sentences in paragraphs, free of formatting."""

from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import IDX, LENGTH
from spacy.tokens import Doc

from .._graph.units import Unit
from .._text.characters import core, plain
from .._text.paragraphs import find_paragraphs
from .texts import text_of

Ints = NDArray[np.int64]


class Place(IntEnum):
    """Where a paragraph stands. `ONLY` is the one paragraph besides any title."""

    TITLE = 0
    FIRST = 1
    MIDDLE = 2
    LAST = 3
    ONLY = 4


class Gap(IntEnum):
    """What begins at a word."""

    WORD = 1
    SENTENCE = 2
    PARAGRAPH = 3


@dataclass(frozen=True)
class Layout:
    """Every field has an entry for each word: a token that is not blank, a mark or an emoji."""

    words: list[str]
    tokens: Ints
    starts: Ints
    ends: Ints
    gaps: Ints
    places: Ints

    def __len__(self) -> int:
        return len(self.words)

    def numbers(self, gap: Gap) -> Ints:
        """The number of each word's sentence or paragraph."""
        return np.cumsum(self.gaps >= gap) - 1

    def ranges(self, gap: Gap) -> list[tuple[int, int]]:
        """The words of each sentence or paragraph."""
        starts = np.flatnonzero(self.gaps >= gap).tolist()
        return list(zip(starts, [*starts[1:], len(self)], strict=False))

    def offsets(self, start: int, end: int) -> tuple[int, int]:
        """The characters of a range of words."""
        return int(self.starts[start]), int(self.ends[end - 1])

    def locate(self, unit: Unit) -> tuple[int, int]:
        """The range of words that a unit touches. It is empty if there are none."""
        first = np.searchsorted(self.ends, unit.start, side="right")
        return int(first), int(np.searchsorted(self.starts, unit.end))


_CACHE: "WeakKeyDictionary[Doc, tuple[bytes, Layout]]" = WeakKeyDictionary()


def get_layout(doc: Doc) -> Layout:
    """The Doc's layout, computed once for all pipes unless its tokens change."""
    extents = doc.to_array([IDX, LENGTH]).astype(np.int64)
    key = extents.tobytes()
    if doc not in _CACHE or _CACHE[doc][0] != key:
        _CACHE[doc] = key, _read(text_of(doc), extents.tolist())
    return _CACHE[doc][1]


def forget_layout(doc: Doc) -> None:
    _CACHE.pop(doc, None)


@lru_cache(maxsize=2**16)
def _word(token: str) -> tuple[str, int, int]:
    start, end = core(token) or (0, 0)
    return plain(token[start:end]).strip(), start, end


def _read(text: str, extents: list[list[int]]) -> Layout:
    words, rows = [], []
    for index, (offset, length) in enumerate(extents):
        word, start, end = _word(text[offset : offset + length])
        if word:
            words.append(word)
            rows.append((index, offset + start, offset + end))
    tokens, starts, ends = np.array(rows, dtype=np.int64).reshape(-1, 3).T
    paragraphs = find_paragraphs(text)
    numbers = np.searchsorted(paragraphs.starts, starts, side="right") - 1
    gaps = _sentence_gaps(words, starts, ends)
    gaps[np.diff(numbers, prepend=-2) > 0] = Gap.PARAGRAPH
    places = _places(len(paragraphs.starts), paragraphs.titled)[numbers]
    return Layout(words, tokens, starts, ends, gaps, places)


def _sentence_gaps(words: list[str], starts: Ints, ends: Ints) -> Ints:
    """Sentences by punctuation alone, so that they do not depend on the pipes that ran."""
    gaps = np.full(len(words), Gap.WORD, dtype=np.int64)
    ended = False
    for i, word in enumerate(words):
        if word[0] in ".!?。" and not word[-1].isalnum():
            ended = True
        elif ended and not (word in "\"')]" and starts[i] == ends[i - 1]):
            gaps[i] = Gap.SENTENCE
            ended = False
    return gaps


def _places(count: int, titled: bool) -> Ints:
    body = count - titled
    places = [Place.FIRST, *[Place.MIDDLE] * (body - 2), Place.LAST] if body > 1 else [Place.ONLY]
    return np.array([Place.TITLE] * titled + places, dtype=np.int64)
