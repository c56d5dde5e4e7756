"""What stands before and after the prose: a name block, and a list of references.

Both are English conventions, and both need positive evidence: a line in doubt is read.
"""

import re
from collections.abc import Iterator
from itertools import islice

from .markup import Change

_LINE = re.compile(r"[^\s\ufeff][^\n\r\v\f\x85\u2028\u2029]*+")
_WORD = re.compile(r"\b[^\W\d_][\w'’-]*+")

_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_DATE = (
    rf"(?:[A-Z][a-z]{{2,5}}day,? )?(?:{_DAY} (?:of )?{_MONTH},? \d{{4}}|{_MONTH} {_DAY},? \d{{4}}"
    r"|\d{1,4}[/.-]\d{1,2}[/.-]\d{2,4})"
)
_NAME = r"[A-ZÀ-Þ][\w'’.-]*+"
_GROUPS = ("period", "block", "grade", "year", "class", "section", "hour")
_GROUP = "|".join(_GROUPS)
_CLASS = rf"(?i:(?:{_GROUP}) \d{{1,2}}[a-z]?|\d{{1,2}}(?:st|nd|rd|th) (?:{_GROUP}))"
#: A part of a line that no title or sentence would consist of.
_DETAIL = re.compile(
    rf"(?:^|[,|–-] )(?:{_DATE}|{_CLASS}|(?:Mrs?|Ms|Miss|Dr|Prof|Professor)\.? {_NAME}(?: {_NAME})?"
    r"|[A-Z]{2,4}[ -]?\d{3,4}[A-Z]?|[\w.+-]++@[\w.-]++)(?:$|, | [|–-] )"
)
_BYLINE = re.compile(rf"(?:[Ww]ritten b|B|b)y:? {_NAME}(?: {_NAME}){{1,2}}")
_FIELD = re.compile(
    r"(?:name|student(?: name| id| number)?|author|date|class|course|period|teacher|instructor"
    r"|professor|word count|from|to|cc|sent): ",
    re.IGNORECASE,
)
_MAX_BLOCK_LINES, _MAX_BLOCK_WIDTH, _MAX_NAME_WORDS = 10, 100, 4

_HEADING = re.compile(
    r"(?:works? (?:cited|consulted)|references?(?: list)?|bibliography|sources(?: cited)?"
    r"|citations|(?:end|foot)?notes|further reading):?\s*",
    re.IGNORECASE,
)
_FIRST_NOTE = re.compile(r"\[\^?1\]:? ")
_MARKER = re.compile(r"(?:\[\^?\w{1,30}\]:?|\d{1,3}[.)]|[-*•])\s++")
#: How an entry begins: with "Marsh, Ida.", with "Road Safety Office." or with a title in quotes.
_AUTHOR = re.compile(
    r"[A-ZÀ-Þ][\w'’-]++, (?:[A-Z]\.|[A-Z][\w-]++(?: [A-Z][\w-]*+)?(?:\.|, (?:and|et al)))"
    r"|[A-Z][\w'’-]++(?: (?:[A-Z][\w'’-]*+|of|for|and|the|on|&)){1,8}(?:\. | \((?:\d{4}|n\.d))"
    r"|[\"“][^\"”]{1,200}(?:\.[\"”]|[\"”]\.) [A-Z]"
)
_ENDS_IN_SOURCE = re.compile(r"(?:(?:https?://|www\.|doi:)\S+|[,.] \d{4}|\d[-–]\d+)\.?\s*$")
_SOURCE = re.compile(
    r"\b(?:1[5-9]|20)\d\d\b|https?://|www\.|\.(?:com|org|edu|gov)\b|\bn\.d\.|Print\."
)
_SHORTHAND = frozenset(("vol.", "no.", "p.", "pp.", "ed.", "eds.", "et", "al.", "al.,"))
_MAX_ENTRY_WIDTH, _MIN_PROSE_WORDS = 500, 4


def name_block(text: str) -> Iterator[Change]:
    """The names, class and date at the top. A title among them stays."""
    head: list[re.Match[str]] = []
    titles = 0
    for line in islice(_LINE.finditer(text), _MAX_BLOCK_LINES):
        content = line[0].rstrip()
        if len(content) > _MAX_BLOCK_WIDTH:
            break
        if not _is_detail(content) and not _is_name(content):
            titles += 1
            if titles > 1 or content.endswith("."):
                break
        head.append(line)
    lines = [line[0].rstrip() for line in head]
    details = [number for number, line in enumerate(lines) if _is_detail(line)]
    if not details or not _LINE.search(text, head[details[-1]].end()):
        return
    names = [n for n, line in enumerate(lines) if _is_name(line) and n not in details]
    if len(names) + len(details) == len(lines) and names:
        # With no other title, a name may be one: below the details, or above a byline.
        if names[-1] > details[-1]:
            names.pop()
        elif names[0] == 0 and _BYLINE.fullmatch(lines[1]):
            names.pop(0)
    kept = set(range(len(lines))) - {*details, *names}
    # Below both the title and the details, a name is the first heading.
    for number in sorted([*details, *(n for n in names if n < max(details[-1], *kept, 0))]):
        yield *head[number].span(), ""


def _is_detail(line: str) -> bool:
    small = [word for word in _WORD.findall(line) if word.islower() and word not in _GROUPS]
    if _FIELD.match(line):
        return "@" in line or (len(small) <= 2 and not line.endswith((".", "!", "?")))
    is_speech = line.startswith("Dear") or line.endswith((".", "!", "?"))
    if is_speech or ("@" not in line and len(small) > 1):
        return False
    return bool(_BYLINE.fullmatch(line) or _DETAIL.search(line)) and len(line.split()) <= 10


def _is_name(line: str) -> bool:
    """Such as "A. Pupil" or "English 10". A short title looks the same."""
    words = line.split()
    is_capitalised = all(word[0].isupper() or word[0].isdigit() for word in words)
    return (
        is_capitalised
        and not line.startswith("Dear")
        and len(words) <= _MAX_NAME_WORDS
        and line[-1].isalnum()
    )


def references(text: str) -> Iterator[Change]:
    """A heading such as "Works Cited", or a first footnote, and the entries up to any prose."""
    lines = list(_LINE.finditer(text))
    first = 1
    while first < len(lines):
        line = lines[first][0]
        is_heading = _HEADING.fullmatch(line) is not None
        last = first + 1
        if is_heading or (_FIRST_NOTE.match(line) and not _is_prose(line)):
            while last < len(lines) and _continues_list(lines[last - 1][0], lines[last][0]):
                last += 1
            start, end = lines[first].start(), lines[last - 1].end()
            if _SOURCE.search(text, start, end):
                yield start, end, ""
        first = last


def _continues_list(previous: str, line: str) -> bool:
    is_cut = not previous.rstrip().endswith(".") and not _ENDS_IN_SOURCE.search(previous[-200:])
    is_wrapped = is_cut and not _HEADING.fullmatch(previous) and len(line) <= _MAX_BLOCK_WIDTH
    if is_wrapped and (not line[0].isupper() or _AUTHOR.match(previous)):
        return True
    return not _is_prose(line)


def _is_prose(line: str) -> bool:
    if len(line) > _MAX_ENTRY_WIDTH:
        return True
    marker = _MARKER.match(line)
    entry = line[marker.end() :] if marker else line
    if _AUTHOR.match(entry) or _ENDS_IN_SOURCE.search(entry):
        return False
    words = [word for word in entry.split() if word.rstrip(".,;:!?").isalpha()]
    small = sum(word.islower() and word not in _SHORTHAND for word in words)
    return len(words) >= _MIN_PROSE_WORDS and small > len(words) / 2
