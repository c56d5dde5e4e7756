"""Where an English text that has lost its paragraph breaks most likely had them."""

import re
from collections.abc import Iterator, Sequence

#: Openings that nearly always begin a paragraph, and those that often begin one.
_STRONG = re.compile(
    r"(?:(?:first|second|third)(?:ly)?|lastly|last but not|finally|admittedly|overall|another"
    r"|to (?:begin|start|conclude|sum|summari[sz]e)|on (?:the )?(?:one|other) hand"
    r"|in (?:conclusion|summary|sum|short|brief|closing|a nutshell)|all things considered"
    r"|all in all|(?:the|my|a) (?:first|second|third|last|final))\b",
    re.IGNORECASE,
)
_WEAK = re.compile(
    r"(?:however|moreover|furthermore|in addition|additionally|besides|nevertheless"
    r"|on the contrary|apart from)\b",
    re.IGNORECASE,
)
#: The fewest tokens in the paragraph before each kind of opening, and in the last paragraph.
_BEFORE_STRONG, _BEFORE_WEAK, _LAST = 38, 82, 16
_OPENING = 4


def paragraph_starts(words: Sequence[str], sentence_starts: Sequence[int]) -> Iterator[int]:
    """Those of the sentences' first words that begin a paragraph, other than the first."""
    last = sentence_starts[0]
    for start in sentence_starts:
        opening, before = " ".join(words[start : start + _OPENING]), start - last
        if len(words) - start >= _LAST and (
            (before >= _BEFORE_STRONG and _STRONG.match(opening))
            or (before >= _BEFORE_WEAK and _WEAK.match(opening))
        ):
            yield (last := start)
