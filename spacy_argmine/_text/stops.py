"""Where sentences end. Every sentence boundary in the package comes from `sentence_gaps`."""

import re
from collections.abc import Callable

#: A stop with any further stops and closing marks, and then the gap.
_END = re.compile(r"([.!?…。！？](?:[\"'”’)\]」』]|\s*+[.!?…。！？])*+)(\s*+)")
_CLOSERS = "\"'”’)]」』"
_FIRST_LETTER = re.compile(r"[\"'“‘(\[「『]*+(\w)")
#: What a full stop follows without ending an English sentence: initials, titles and the like.
_ABBREVIATION = re.compile(
    r"(?<!\w)(?:[A-Z]|[a-z]\.[a-z]|Mr|Mrs|Ms|Dr|Prof|Sen|Rep|Gov|Gen|Lt|Col|Rev|St|Mt|Jr|Sr|No|Fig"
    r"|Vol|vs?|pp?|cf|ca|al|approx|Jan|Feb|Aug|Sept?|Oct|Nov|Dec)\Z"
)
#: The same for a writer who uses no capitals, less those that are also words.
_LOWER_ABBREVIATION = re.compile(r"(?<![\w'’])(?:[a-hj-z]|mr|mrs|ms|dr|prof|st|jr|etc|inc|ltd)\Z")

#: Whether the stops and closing marks at these offsets end a sentence.
Rule = Callable[[int, int], bool]


def sentence_gaps(text: str, ends_sentence: Rule | None = None) -> list[tuple[int, int]]:
    """The whitespace after each sentence that a stop ends. It may be empty.

    By default the stops are judged as in English prose, by abbreviations and capitals.
    """
    ends = list(_END.finditer(text))
    if ends_sentence is not None:
        return [end.span(2) for end in ends if ends_sentence(*end.span(1))]
    capital, lower = [], []
    for end in ends:
        letter = _FIRST_LETTER.match(text, end.end())
        if not letter or not (end[2] or end[1][0] in "。！？") or is_shortened(text, *end.span(1)):
            continue
        if not letter[1].islower():
            capital.append(end.span(2))
        elif end[1] not in ("..", "...", "…") and not _runs_on(text, end):
            lower.append(end.span(2))
    shuns_capitals = len(lower) > max(len(capital), 1) or (lower and text.islower())
    return sorted(capital + lower) if shuns_capitals else capital


def is_shortened(text: str, start: int, end: int) -> bool:
    """Whether these marks are only the full stop of an abbreviation."""
    is_full_stop = text[start:end].rstrip(_CLOSERS) == "."
    return is_full_stop and _ABBREVIATION.search(text, max(start - 7, 0), start) is not None


def _runs_on(text: str, end: re.Match[str]) -> bool:
    """Before a small letter: as in `"why?" he asked` and `mr. lee`."""
    if end[1][0] != ".":
        return end[1][-1] in _CLOSERS
    return _LOWER_ABBREVIATION.search(text, max(end.start() - 4, 0), end.start()) is not None
