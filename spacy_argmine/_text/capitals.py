"""Capitals for a text that has none, as a cased encoder expects them."""

import re
from collections.abc import Iterator

from .lines import paragraphs_of
from .markup import Change
from .stops import sentence_gaps

_OPENING = re.compile(r"[\"'“‘(\[]*+(\w)")
#: English words that always have them.
_CAPITALISED = re.compile(r"(?<![\w./-])(?:i(?![\w/-]|\.\w)|(?:mrs?|ms|dr|prof)(?=\. ))")
_INITIALS = re.compile(r"(?<![\w.])u\.(?:s\.a|[skn])\b")


def missing_capitals(text: str) -> Iterator[Change]:
    """Those of sentences, "I", "Mr." and "U.S.". Names cannot be told, and stay as they are."""
    if not text.islower():
        return
    starts = [*paragraphs_of(text).starts, *(end for _, end in sentence_gaps(text))]
    offsets = {match.start(1) for start in starts if (match := _OPENING.match(text, start))}
    offsets.update(match.start() for match in _CAPITALISED.finditer(text))
    offsets.update(i for match in _INITIALS.finditer(text) for i in range(*match.span()))
    for offset in sorted(offsets):
        if len(capital := text[offset].upper()) == 1 and capital != text[offset]:
            yield offset, offset + 1, capital
