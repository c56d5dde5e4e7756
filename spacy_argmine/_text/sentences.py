"""Sentences by character offsets, fast enough to skim a large collection untokenised."""

import re
from itertools import pairwise

from .paragraphs import find_paragraphs

_END = re.compile(r"(?<![.!?…])[.!?…]+[\"'”’)\]]*(?:\[\d{1,3}\])*\s+(?=[\"'“‘(\[]*(\w))")
#: What a full stop follows without ending an English sentence: initials, titles and the like.
_ABBREVIATION = re.compile(
    r"(?<!\w)(?:[A-Z]|[a-z]\.[a-z]|Mr|Mrs|Ms|Dr|Prof|Sen|Rep|Gov|Gen|Lt|Col|Rev|St|Mt|Jr|Sr|No|Fig"
    r"|Vol|vs?|pp?|cf|ca|al|approx|Jan|Feb|Aug|Sept?|Oct|Nov|Dec)\Z"
)
_CONTENT = re.compile(r"[^\s\ufeff](?:.*[^\s\ufeff])?", re.DOTALL)


def trim(text: str, start: int, end: int) -> tuple[int, int] | None:
    """The range without blanks or a byte-order mark at its ends, if anything is left."""
    match = _CONTENT.search(text, start, end)
    return match.span() if match else None


def find_sentences(text: str) -> list[tuple[int, int]]:
    """Each sentence after the first begins after whitespace, so on a token of any tokenizer."""
    starts = {0}
    for start in find_paragraphs(text).starts[1:]:
        while start and not text[start - 1].isspace():
            start -= 1
        starts.add(start)
    for match in _END.finditer(text):
        stop = match.start()
        shortened = text[stop] == "." and _ABBREVIATION.search(text, max(stop - 7, 0), stop)
        if not shortened and not match[1].islower():
            starts.add(match.end())
    extents = (trim(text, *extent) for extent in pairwise([*sorted(starts), len(text)]))
    return [extent for extent in extents if extent]
