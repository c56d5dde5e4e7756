"""From Docs to windows of wordpieces, a paragraph at a time and with nothing cut off."""

import zlib
from collections.abc import Iterator, Sequence
from functools import lru_cache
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


class _Window(NamedTuple):
    pieces: list[int]
    is_text: list[bool]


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
            (place, part): self._frame(f"{place_cue}{part_cue}:")
            for place, place_cue in _PLACE_CUES.items()
            for part, part_cue in _PART_CUES.items()
        }
        self._max_pieces = max_pieces
        self._room = max_pieces - max(len(a) + len(b) for a, b in self._frames.values())
        if self._room < 1:
            raise ArgmineError(f"max_pieces = {max_pieces} leaves no room for text")

    def __call__(
        self, docs: Sequence[Doc], join_paragraphs: bool = False, join_title: bool = True
    ) -> EncoderInputs:
        windows: list[_Window] = []
        ranges = []
        seen = 0
        for doc in docs:
            layout = get_layout(doc)
            ranges.append(np.zeros((len(doc), 2), dtype=np.int64))
            own: list[_Window] = []
            for first, last in layout.ranges(Gap.PARAGRAPH):
                ids, word_ranges = self._split(layout, first, last)
                ranges[-1][layout.tokens[first:last]] = word_ranges + seen
                seen += len(ids)
                strength = np.zeros(len(ids) + 1, dtype=np.int64)
                strength[word_ranges[:, 0]] = layout.gaps[first:last]
                for start, end in cut(strength[:-1].tolist(), self._room):
                    part = (start == 0, end == len(ids))
                    before, after = self._frames[Place(layout.places[first]), part]
                    is_text = [False] * len(before) + [True] * (end - start) + [False] * len(after)
                    own.append(_Window(before + ids[start:end] + after, is_text))
            if not join_title and own and layout.places[0] == Place.TITLE:
                windows.append(own.pop(0))
            windows += self._joined(own) if join_paragraphs else own
        return as_tensors(
            EncoderInputs,
            pieces=[piece for window in windows for piece in window.pieces],
            is_text=[flag for window in windows for flag in window.is_text],
            lengths=[len(window.pieces) for window in windows],
            ranges=np.concatenate(ranges) if ranges else [],
        )

    def _joined(self, windows: Sequence[_Window]) -> Iterator[_Window]:
        """Neighbours share a window where they fit, each still within its own frame."""
        for group in pack([len(window.pieces) for window in windows], self._max_pieces):
            yield _Window(
                [piece for i in group for piece in windows[i].pieces],
                [flag for i in group for flag in windows[i].is_text],
            )

    def _frame(self, cue: str) -> tuple[list[int], list[int]]:
        """The pieces before and after a window's text."""
        encoding = self._tokenizer.encode(cue)
        end = max(i for i, special in enumerate(encoding.special_tokens_mask) if not special) + 1
        return encoding.ids[:end], encoding.ids[end:]

    def _split(self, layout: Layout, first: int, last: int) -> tuple[list[int], Ints]:
        """The pieces of a run of words, and for each word the range of pieces it overlaps."""
        words = layout.words[first:last]
        spaced = np.r_[True, layout.starts[first + 1 : last] > layout.ends[first : last - 1]]
        text = "".join(" " * space + w for space, w in zip(spaced.tolist(), words, strict=True))
        sizes = np.array([len(word) for word in words])
        ends = np.cumsum(sizes + spaced)
        encoding = self._tokenizer.encode(text, add_special_tokens=False)
        offsets = np.array(encoding.offsets, dtype=np.int64).reshape(-1, 2)
        lower = np.searchsorted(offsets[:, 1], ends - sizes, side="right")
        upper = np.maximum(np.searchsorted(offsets[:, 0], ends), lower)
        return encoding.ids, np.stack([lower, upper], axis=1)


#: Kept outside the model, so that pickling a pipeline need not pickle a tokenizer.
get_wordpiecer = lru_cache(maxsize=4)(Wordpiecer)
