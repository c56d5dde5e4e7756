"""Where words and units stand in their text, as small integers for embedding.

Trained weights depend on these definitions: new features need a new architecture version.
"""

import zlib

import numpy as np

from .._text.windows import cut
from .layout import Gap, Ints, Layout, Place

#: How many values each column takes.
WORD_FEATURES = (len(Place), len(Gap) + 1, 10)
UNIT_FEATURES = (len(Place), 10, 4, 4, 5, 5, 8, 5, 5, 3, 3)
PAIR_FEATURES = (17, 5, 9)
#: The most words beside a unit that count as its discourse marker.
_MARKER_WORDS = 12


def bucket(name: str, buckets: int) -> int:
    """A hash that is the same on every machine, for names that come from no fixed list."""
    return zlib.crc32(name.encode("utf-8", "replace")) % buckets


def word_features(layout: Layout) -> Ints:
    """(words, 3): the paragraph's place, what begins at the word, and its tenth of the text."""
    return np.stack([layout.places, layout.gaps, _tenths(np.arange(len(layout)), layout)], axis=1)


def unit_features(layout: Layout, spans: Ints) -> Ints:
    """(units, 11) for word ranges in text order: positions in text, paragraph and sentence."""
    first = spans[:, 0]
    paragraphs, sentences = layout.numbers(Gap.PARAGRAPH), layout.numbers(Gap.SENTENCE)
    titled = int(layout.places[0] == Place.TITLE)
    paragraph, sentence = paragraphs[first], sentences[first]
    opening = sentences[np.searchsorted(paragraphs, paragraph)]
    closing = sentences[np.searchsorted(paragraphs, paragraph, side="right") - 1]
    before, after = _neighbours(paragraph)
    columns = [
        layout.places[first],
        _tenths(first, layout),
        paragraph - titled,
        paragraphs[-1] - paragraph,
        before,
        after,
        before + after,
        sentence - opening,
        closing - sentence,
        *_neighbours(sentence),
    ]
    return np.clip(np.stack(columns, axis=1), 0, np.array(UNIT_FEATURES) - 1)


def unit_positions(layout: Layout, spans: Ints) -> Ints:
    """(units, 3): the number of each unit, of its paragraph and of its sentence.

    Their differences, clipped to `PAIR_FEATURES`, describe a pair of units.
    """
    first = spans[:, 0]
    numbers = [layout.numbers(gap)[first] for gap in (Gap.PARAGRAPH, Gap.SENTENCE)]
    return np.stack([np.arange(len(spans)), *numbers], axis=1)


def unit_windows(positions: Ints, limit: int) -> list[tuple[int, int]]:
    """Ranges of at most `limit` units, cut between paragraphs if possible, or else sentences."""
    return cut((np.diff(positions, axis=0, prepend=0) > 0).sum(axis=1).tolist(), limit)


def unit_regions(layout: Layout, spans: Ints) -> Ints:
    """(units, 5, 2): the word ranges whose mean vectors describe a unit.

    They are its first word, its last word, all its words, and the words of its
    sentence before and after it that belong to no neighbouring unit.
    """
    start, end = spans.T
    sentences = layout.numbers(Gap.SENTENCE)
    left = np.maximum(np.searchsorted(sentences, sentences[start]), np.r_[0, end[:-1]])
    right = np.searchsorted(sentences, sentences[end - 1], side="right")
    right = np.minimum(right, np.r_[start[1:], len(layout)])
    regions = [
        (start, start + 1),
        (end - 1, end),
        (start, end),
        (np.clip(left, start - _MARKER_WORDS, start), start),
        (end, np.clip(right, end, end + _MARKER_WORDS)),
    ]
    return np.array(regions).transpose(2, 0, 1)


def _tenths(words: Ints, layout: Layout) -> Ints:
    """Titles are left out of the count, so that removing one changes nothing."""
    title = int((layout.places == Place.TITLE).sum())
    return np.maximum(words - title, 0) * 10 // max(len(layout) - title, 1)


def _neighbours(groups: Ints) -> tuple[Ints, Ints]:
    """How many items of the same group come before and after each item."""
    index = np.arange(len(groups))
    last = np.searchsorted(groups, groups, side="right") - 1
    return index - np.searchsorted(groups, groups), last - index
