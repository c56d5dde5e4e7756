"""A Doc as the models read it: words in sentences in paragraphs, free of formatting."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property, lru_cache
from itertools import accumulate
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import IDX, LENGTH
from spacy.tokens import Doc

from .._graph.units import Unit
from .._text.characters import core, plain
from .._text.lines import Paragraphs, paragraphs_of
from .._text.prose import Prose
from .._text.stops import sentence_gaps
from .texts import prose_of, text_of

Ints = NDArray[np.int64]

#: A word, or one of the marks that follow it.
_JOINED_WORD = re.compile(r"""\S*[^\s.!?,;:"”)\]]|\S""")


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
    """Every array has an entry for each word of the prose: not for blanks, markup or emoji."""

    words: list[str]
    #: Words share a token only where the tokenizer has joined them across markup.
    tokens: Ints
    #: Offsets in the Doc's text.
    starts: Ints
    ends: Ints
    gaps: Ints
    places: Ints
    #: Whether the prose has a space before the word, which markup hides from the offsets.
    spaced: NDArray[np.bool_]
    #: As `find_paragraphs` gives them.
    paragraphs: Paragraphs

    def __len__(self) -> int:
        return len(self.words)

    def numbers(self, gap: Gap) -> Ints:
        """The number of each word's sentence or paragraph."""
        return self._numbers[gap]

    @cached_property
    def _numbers(self) -> dict[Gap, Ints]:
        return {gap: np.cumsum(self.gaps >= gap) - 1 for gap in Gap}

    def ranges(self, gap: Gap) -> list[tuple[int, int]]:
        """The words of each sentence or paragraph."""
        starts = np.flatnonzero(self.gaps >= gap).tolist()
        return list(zip(starts, [*starts[1:], len(self)], strict=False))

    def offsets(self, start: int, end: int) -> tuple[int, int]:
        """The characters of a range of words."""
        return int(self.starts[start]), int(self.ends[end - 1])

    def locate(self, unit: Unit) -> tuple[int, int]:
        """The range of words that a unit touches. It is empty if there are none."""
        first = self.ends.searchsorted(unit.start, side="right")
        return int(first), int(self.starts.searchsorted(unit.end))


_CACHE: "WeakKeyDictionary[Doc, tuple[bytes, Layout]]" = WeakKeyDictionary()


def get_layout(doc: Doc) -> Layout:
    """The Doc's layout, computed once for all pipes unless its tokens change."""
    key = doc.to_array(LENGTH).tobytes()
    if doc not in _CACHE or _CACHE[doc][0] != key:
        extents = doc.to_array([IDX, LENGTH]).astype(np.int64)
        _CACHE[doc] = key, _read(text_of(doc), prose_of(doc), extents)
    return _CACHE[doc][1]


def break_paragraphs(doc: Doc, words: list[int]) -> None:
    """Begin a paragraph at each of these words, until the layout is forgotten.

    The layout's `paragraphs` stay those that the writer made.
    """
    layout = get_layout(doc)
    gaps = layout.gaps.copy()
    gaps[words] = Gap.PARAGRAPH
    numbers = np.cumsum(gaps == Gap.PARAGRAPH) - 1
    places = _places(numbers[-1] + 1, layout.places[0] == Place.TITLE)[numbers]
    _CACHE[doc] = _CACHE[doc][0], replace(layout, gaps=gaps, places=places)


def forget_layout(doc: Doc) -> None:
    _CACHE.pop(doc, None)


@lru_cache(maxsize=2**16)
def _word(token: str) -> tuple[str, int, int]:
    start, end = core(token) or (0, 0)
    return plain(token[start:end]).strip(), start, end


def _read(text: str, prose: Prose, extents: Ints) -> Layout:
    is_clean = prose.text == text
    sources = np.array([prose.starts, prose.ends] if not is_clean else [], dtype=np.int64)
    pieces = _pieces(extents) if is_clean else _changed_pieces(extents, prose.text, sources[0])
    words, rows = [], []
    for token, first, last in pieces:
        word, start, end = _word(prose.text[first:last])
        if word:
            words.append(word)
            rows.append((token, first + start, first + end))
    tokens, starts, ends = np.array(rows, dtype=np.int64).reshape(-1, 3).T
    spaced = starts > np.r_[-1, ends][:-1]
    paragraphs = paragraphs_of(prose.text)
    numbers = np.searchsorted(paragraphs.starts, starts, side="right") - 1
    gaps = np.full(len(words), Gap.WORD, dtype=np.int64)
    gaps[_sentence_starts(words, spaced)] = Gap.SENTENCE
    gaps[np.diff(numbers, prepend=-2) > 0] = Gap.PARAGRAPH
    places = _places(len(paragraphs.starts), paragraphs.titled)[numbers]
    if not is_clean:
        starts, ends = sources[0, starts], sources[1, ends - 1]
        tokens = _spread(tokens, len(extents))
    placed = Paragraphs([prose.starts[start] for start in paragraphs.starts], paragraphs.titled)
    return Layout(words, tokens, starts, ends, gaps, places, spaced, placed)


def _pieces(extents: Ints) -> Iterator[tuple[int, int, int]]:
    """Each token's number and characters."""
    return ((i, start, start + length) for i, (start, length) in enumerate(extents.tolist()))


def _changed_pieces(extents: Ints, prose: str, sources: Ints) -> Iterator[tuple[int, int, int]]:
    """The same in the prose. A token that joins words across markup gives each of them."""
    bounds = np.searchsorted(sources, np.cumsum(extents, axis=1)).tolist()
    for i, ((start, end), length) in enumerate(zip(bounds, extents[:, 1].tolist(), strict=True)):
        piece = prose[start:end].strip()
        if len(piece) == length and piece.isprintable() and " " not in piece:
            yield i, start, end
        else:
            yield from ((i, *match.span()) for match in _JOINED_WORD.finditer(prose, start, end))


def _spread(tokens: Ints, count: int) -> Ints:
    """Of words that share a token, the last takes the next token if that holds only markup."""
    shares = np.diff(tokens, prepend=-1) == 0
    return tokens + (shares & (np.diff(tokens, append=count) > 1))


def _sentence_starts(words: list[str], spaced: NDArray[np.bool_]) -> Ints:
    """The words after a stop. Only the tokenizer tells a stop from an abbreviation.

    The sentences so depend on no pipe that ran, and hold for any language.
    """
    spelt = [f" {w}" if space else w for w, space in zip(words, spaced.tolist(), strict=True)]
    ends = list(accumulate(map(len, spelt)))
    stops = {i for i, word in enumerate(words) if word[0] in ".!?。" and not word[-1].isalnum()}
    offsets = {ends[i] - len(words[i]) for i in stops}
    gaps = sentence_gaps("".join(spelt), lambda *marks: not offsets.isdisjoint(range(*marks)))
    following = (bisect_right(ends, end) for _, end in gaps)
    starts = (i + 1 if i in stops else i for i in following)
    return np.array([i for i in starts if i < len(words)], dtype=np.int64)


def _places(count: int, titled: bool) -> Ints:
    title = [Place.TITLE] if titled else []
    body = count - len(title)
    places = [Place.FIRST, *[Place.MIDDLE] * (body - 2), Place.LAST] if body > 1 else [Place.ONLY]
    return np.array(title + places, dtype=np.int64)
