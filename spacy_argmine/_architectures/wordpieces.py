"""From Docs to windows of wordpieces, a paragraph at a time and with nothing cut off."""

import zlib
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from spacy.tokens import Doc
from tokenizers import Tokenizer

from .._annotations.layout import Gap, Ints, Layout, Place, get_layout
from .._errors import ArgmineError
from .._nn.encoder import EncoderInputs
from .._text.windows import cut
from .bridge import as_tensors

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
        self._room = max_pieces - max(len(a) + len(b) for a, b in self._frames.values())
        if self._room < 1:
            raise ArgmineError(f"max_pieces = {max_pieces} leaves no room for text")

    def __call__(self, docs: Sequence[Doc]) -> EncoderInputs:
        pieces: list[int] = []
        is_text: list[bool] = []
        lengths: list[int] = []
        ranges = []
        seen = 0
        for doc in docs:
            layout = get_layout(doc)
            ranges.append(np.zeros((len(doc), 2), dtype=np.int64))
            for first, last in layout.ranges(Gap.PARAGRAPH):
                ids, word_ranges = self._split(layout, first, last)
                ranges[-1][layout.tokens[first:last]] = word_ranges + seen
                seen += len(ids)
                strength = np.zeros(len(ids) + 1, dtype=np.int64)
                strength[word_ranges[:, 0]] = layout.gaps[first:last]
                for start, end in cut(strength[:-1].tolist(), self._room):
                    part = (start == 0, end == len(ids))
                    before, after = self._frames[Place(layout.places[first]), part]
                    pieces += before + ids[start:end] + after
                    is_text += [False] * len(before) + [True] * (end - start) + [False] * len(after)
                    lengths.append(len(before) + end - start + len(after))
        return as_tensors(
            EncoderInputs,
            pieces=pieces,
            is_text=is_text,
            lengths=lengths,
            ranges=np.concatenate(ranges) if ranges else [],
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
