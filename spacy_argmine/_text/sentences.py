"""Sentences by character offsets, fast enough to skim a large collection untokenised."""

import re
from itertools import pairwise

from .lines import paragraphs_of
from .prose import read_prose
from .stops import sentence_gaps

_CONTENT = re.compile(r"[^\s\ufeff](?:.*[^\s\ufeff])?", re.DOTALL)


def trim(text: str, start: int, end: int) -> tuple[int, int] | None:
    """The range without blanks or a byte-order mark at its ends, if anything is left."""
    match = _CONTENT.search(text, start, end)
    return match.span() if match else None


def find_sentences(text: str) -> list[tuple[int, int]]:
    """The sentences of the text's prose, without the markup or the footnote marks at their ends."""
    prose = read_prose(text)
    starts = {0, *(end for _, end in sentence_gaps(prose.text))}
    for start in paragraphs_of(prose.text).starts[1:]:
        while start and not prose.text[start - 1].isspace():  # an emoji before the first word
            start -= 1
        starts.add(start)
    extents = (trim(prose.text, *extent) for extent in pairwise([*sorted(starts), len(prose.text)]))
    return [prose.source(*extent) for extent in extents if extent]
