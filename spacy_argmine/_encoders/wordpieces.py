"""From Docs to windows of wordpieces, a paragraph at a time and with nothing cut off."""

import zlib
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc
from tokenizers import Tokenizer

from .._bridge import as_tensors
from .._doc.layout import Gap, Ints, Layout, Place, get_layout
from .._errors import ArgmineError
from .._text.windows import cut, pack
from .module import EncoderInputs

#: Words set before a window to tell the transformer where it stands. They are prompts, not
#: labels: fine-tuning gives them their meaning, in any language.
_PLACE_CUES = {
    Place.TITLE: "title",
    Place.FIRST: "introduction",
    Place.MIDDLE: "body",
    Place.LAST: "conclusion",
    Place.ONLY: "text",
}
#: By whether the window opens and whether it closes its paragraph.
_PART_CUES = {
    (True, True): "",
    (True, False): " start",
    (False, False): " middle",
    (False, True): " end",
}


class _Paragraph(NamedTuple):
    pieces: list[int]
    place: int
    strength: Ints  # (pieces,): the Gap before each piece, or 0 inside a word


class _Window(NamedTuple):
    """Some of a paragraph's pieces, within their frame."""

    before: list[int]
    text: list[int]
    after: list[int]


class Wordpiecer:
    def __init__(self, stored: str | bytes, max_pieces: int) -> None:
        """`stored` is the tokenizer's JSON, as text or compressed."""
        json = stored.encode() if isinstance(stored, str) else zlib.decompress(stored)
        self._tokenizer = Tokenizer.from_buffer(json)
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        # "[SEP]" in a user's text is text.
        self._tokenizer.encode_special_tokens = True
        self._frames = {
            (int(place), part): self._frame(f"{place_cue}{part_cue}:")
            for place, place_cue in _PLACE_CUES.items()
            for part, part_cue in _PART_CUES.items()
        }
        self._max_pieces = max_pieces
        self._room = max_pieces - max(len(a) + len(b) for a, b in self._frames.values())
        if self._room < 1:
            raise ArgmineError(f"`max_pieces` = {max_pieces} leaves no room for text")

    def __call__(
        self, docs: Sequence[Doc], join_paragraphs: bool = False, join_title: bool = True
    ) -> EncoderInputs:
        layouts = [get_layout(doc) for doc in docs]
        offsets = np.cumsum([0, *map(len, docs)])
        ranges = np.zeros((offsets[-1], 2), dtype=np.int64)
        if not any(map(len, layouts)):
            return as_tensors(EncoderInputs, pieces=[], is_text=[], lengths=[], ranges=ranges)
        paragraphs, word_ranges = self._split(layouts)
        tokens = (layout.tokens + offset for layout, offset in zip(layouts, offsets, strict=False))
        ranges[np.concatenate(list(tokens))] = word_ranges
        counts = np.cumsum([0, *((layout.gaps >= Gap.PARAGRAPH).sum() for layout in layouts)])
        parts: list[list[int]] = []
        lengths: list[int] = []
        for first, last in pairwise(counts):
            windows = [w for paragraph in paragraphs[first:last] for w in self._windows(paragraph)]
            sizes = [sum(map(len, window)) for window in windows]
            parts += chain.from_iterable(windows)
            if not join_title and sizes and paragraphs[first].place == Place.TITLE:
                lengths.append(sizes.pop(0))
            lengths += self._joined(sizes) if join_paragraphs else sizes
        is_text = np.tile([False, True, False], len(parts) // 3).repeat(list(map(len, parts)))
        pieces = np.fromiter(chain.from_iterable(parts), np.int64)
        return as_tensors(
            EncoderInputs, pieces=pieces, is_text=is_text, lengths=lengths, ranges=ranges
        )

    def _windows(self, paragraph: _Paragraph) -> Iterator[_Window]:
        for start, end in cut(paragraph.strength.tolist(), self._room):
            part = start == 0, end == len(paragraph.pieces)
            before, after = self._frames[paragraph.place, part]
            yield _Window(before, paragraph.pieces[start:end], after)

    def _joined(self, sizes: list[int]) -> list[int]:
        """Neighbours share a window where they fit, each still within its own frame."""
        if sum(sizes) <= self._max_pieces:
            return [sum(sizes)] if sizes else []
        return [sum(sizes[run.start : run.stop]) for run in pack(sizes, self._max_pieces)]

    def _frame(self, cue: str) -> tuple[list[int], list[int]]:
        """The pieces before and after a window's text."""
        encoding = self._tokenizer.encode(cue)
        end = max(i for i, special in enumerate(encoding.special_tokens_mask) if not special) + 1
        return encoding.ids[:end], encoding.ids[end:]

    def _split(self, layouts: Sequence[Layout]) -> tuple[list[_Paragraph], Ints]:
        """All the paragraphs, and for each word the range of their pieces that it overlaps."""
        words = [word for layout in layouts for word in layout.words]
        spaced, gaps, places = (
            np.concatenate([getattr(layout, field) for layout in layouts])
            for field in ("spaced", "gaps", "places")
        )
        firsts = np.flatnonzero(gaps >= Gap.PARAGRAPH)
        spaced = spaced | (gaps >= Gap.PARAGRAPH)
        text = "".join(f" {w}" if gap else w for gap, w in zip(spaced.tolist(), words, strict=True))
        sizes = np.fromiter(map(len, words), np.int64)
        ends = np.cumsum(sizes + spaced)
        starts = ends - sizes
        bounds = [*(starts[firsts] - 1).tolist(), len(text)]
        ids, extents = self._encode([text[start:end] for start, end in pairwise(bounds)])
        counts = list(map(len, ids))
        extents += np.repeat(bounds[:-1], counts)[:, None]
        lower = np.searchsorted(extents[:, 1], starts, side="right")
        upper = np.maximum(np.searchsorted(extents[:, 0], ends), lower)
        strength = np.zeros(len(extents) + 1, dtype=np.int64)
        strength[lower] = gaps
        strengths = (strength[start:end] for start, end in pairwise(np.cumsum([0, *counts])))
        paragraphs = list(map(_Paragraph, ids, places[firsts].tolist(), strengths))
        return paragraphs, np.stack([lower, upper], axis=1)

    def _encode(self, texts: list[str]) -> tuple[list[list[int]], Ints]:
        """Each text's pieces, and the characters of all pieces (pieces, 2), each in its text."""
        encodings = self._tokenizer.encode_batch(texts, add_special_tokens=False)
        pairs = chain.from_iterable(encoding.offsets for encoding in encodings)
        extents = np.fromiter(chain.from_iterable(pairs), np.int64).reshape(-1, 2)
        return [encoding.ids for encoding in encodings], extents


#: Kept outside the model, so that pickling a pipeline need not pickle a tokenizer.
get_wordpiecer = lru_cache(maxsize=4)(Wordpiecer)
