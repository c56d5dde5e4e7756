"""English rules for the statements in a comment, and for the clause that states a claim."""

import re
from collections.abc import Iterator

import Stemmer

from .denials import denies
from .sentences import find_sentences, trim
from .similarity import are_near_duplicates, word_set

Extent = tuple[int, int]
#: In words: less is no statement, and more is not joined to anything.
_FEWEST, _MOST = 4, 60
_BULLET = r"(?:[-*•–]|\(?\d{1,2}[.)])[ \t]+"
_ITEM = re.compile(rf"\n[ \t]*(?={_BULLET})|;\s+")
_MARKER = re.compile(_BULLET)
_TRAILING_NUMBER = re.compile(r"(?<=[;:.\n])\s*\d{1,2}\.\Z")
_VERB = r"(?:is|are|was|were|will|would|can|could|may|might|should|has|have|had|does|did|also|only)"
_CONTINUATION = re.compile(
    rf"\W*(?:(?:this|that|which)(?:['’]s| {_VERB}| means| way| makes| leads)|because(?![^,]*,)"
    r"|for (?:example|instance)|in other words|otherwise|e\.g|i\.e)\b",
    re.IGNORECASE,
)
#: "It is wrong to ..." and the like, in which "it" stands for nothing earlier.
_EMPTY_IT = (
    r"(?:['’]s| (?:\w+ ){0,2}(?:is|was|be|been|seems?))(?! able)(?: \w+){1,3} (?:to|that|for)\b"
)
_ANAPHOR = re.compile(
    r"\W*(?:(?:this|that|these|those(?! who| with| in\b)|such|they|their|them|he|she|his|her|its"
    rf"|it(?!{_EMPTY_IT})|which|because(?![^,]*,)|both (?:are|were|of)|others?|another|here"
    r"|the (?:former|latter|same|above|following)|doing so|if so|otherwise|and|or|but)\b)",
    re.IGNORECASE,
)
_CONNECTIVE = re.compile(
    r"(?:(?:however|moreover|furthermore|further|additionally|in addition|also|thus|therefore|hence"
    r"|nevertheless|nonetheless|indeed|in fact|finally|first(?:ly)?|second(?:ly)?|third(?:ly)?"
    r"|consequently|as a result|similarly|likewise|conversely|in contrast|by contrast|overall"
    r"|on the (?:one|other) hand|for (?:example|instance)|in (?:my|our|their|his|her) \w+"
    r"|according to [^,]{1,80}),|however|thus|therefore|but|and|yet)\s+",
    re.IGNORECASE,
)
_REPORTING = (
    r"(?:argu|claim|believ|sa(?:y|id)|stat(?:e|ing)|suggest|conclud|conten[dt]|assert|maintain"
    r"|not(?:e|ing)|show|f(?:ind|ound)|report|indicat|h[oe]ld|f(?:eel|elt)|th(?:ink|ought)|warn"
    r"|fear|insist|observ|wr[io]te|demonstrat|reveal|agree|counter|alleg|explain|add|declar|view"
    r"|point\w* out|concern|evidence|grounds|issue|belief|idea|opinion|confirm|stress|emphasi"
    r"|worr)\w*"
)
_FRAME = re.compile(rf"\b{_REPORTING}(?:,[^,]{{1,50}},|(?: \w+ly| is| was))?,? that,?\s+", re.I)
_QUOTING = re.compile(rf"\b{_REPORTING}[,:]?\s+(?=[\"“])", re.IGNORECASE)
_TAIL = re.compile(
    r";\s|,? and that\s|(?:,|(?<=,[\"”]))\s(?:according to|although|though|but|whereas|while"
    r"|citing|arguing|noting|(?:he|she|they) (?:said|says?|argued?|wrote))\b",
    re.IGNORECASE,
)
_CORE = re.compile(r"[^\s,;:.…].*[^\s,;:.]", re.DOTALL)
_NEGATIONS = frozenset(("not", "never", "no"))
#: What is left of "can't" and "won't", and a verb whose stem changes.
_AUXILIARIES = {"ca": "can", "wo": "will", "has": "have"}
_DENYING = _NEGATIONS | {"do", "does", "did"}
_QUOTES = re.compile('["“”]')
_ENDS_SENTENCE = re.compile(r"[.!…][\"'”’)\]]*\Z")


def find_statements(text: str) -> list[Extent]:
    """Sentences and the items of lists. One that only continues the last is joined to it."""
    statements: list[Extent] = []
    for start, end, is_item in (part for s in find_sentences(text) for part in _parts(text, *s)):
        if statements and not is_item and _belong_together(text, statements[-1], (start, end)):
            start = statements.pop()[0]
        statements.append((start, end))
    return statements


def _parts(text: str, start: int, end: int) -> Iterator[tuple[int, int, bool]]:
    """Each with whether it is an item. A semicolon parts only what is long on both sides."""
    if number := _TRAILING_NUMBER.search(text, start, end):  # that of the next item
        end = number.start()
    cuts = [start]
    for gap in _ITEM.finditer(text, start, end):
        sides = text[cuts[-1] : gap.start()], text[gap.end() : min(end, gap.end() + 200)]
        if gap[0][0] == "\n" or min(len(side.split()) for side in sides) > _FEWEST:
            cuts += gap.span()
    for first, last in zip(cuts[::2], [*cuts[1::2], end], strict=True):
        marker = _MARKER.match(text, first, last)
        extent = trim(text, marker.end() if marker else first, last)
        if extent and text[extent[1] - 1] == ";":
            extent = trim(text, extent[0], extent[1] - 1)
        if extent and any(map(str.isalpha, text[extent[0] : extent[1]])):
            yield *extent, marker is not None


def _belong_together(text: str, first: Extent, second: Extent) -> bool:
    before, after = (len(text[start:end].split()) for start, end in (first, second))
    if before + after > _MOST or "\n" in text[first[1] : second[0]]:
        return False
    return min(before, after) < _FEWEST - 1 or _CONTINUATION.match(text, *second) is not None


def stands_alone(statement: str) -> bool:
    """Whether it can be understood without what came before it. A question states nothing."""
    is_question = statement.rstrip("\"'”’) ").endswith("?")
    return len(statement.split()) >= _FEWEST - 1 and not (is_question or _ANAPHOR.match(statement))


def contradicts(first: str, second: str) -> bool:
    """Whether one is the other with a negation put in, which their vectors hardly show."""
    a, b = word_set(first), word_set(second)
    is_one_denied = a.isdisjoint(_NEGATIONS) != b.isdisjoint(_NEGATIONS)
    return is_one_denied and are_near_duplicates(_affirmed(a), _affirmed(b))


def _affirmed(words: frozenset[str]) -> frozenset[str]:
    """Stems, since "does not" takes the ending off its verb."""
    plain = (_AUXILIARIES.get(word, word) for word in words - _DENYING)
    return frozenset(Stemmer.Stemmer("english").stemWords(list(plain)))


def is_heading(sentence: str) -> bool:
    """Short and without a stop, or with every longer word in capitals."""
    words = [word for word in sentence.split() if len(word) > 3]
    is_titled = len(words) > 1 and all(not word[0].islower() for word in words)
    return not _ENDS_SENTENCE.search(sentence) and (is_titled or len(sentence.split()) <= 10)


def claim_clause(sentence: str) -> Extent:
    """Without connectives, who says so, and what is added after it. A denying frame is kept."""
    start = _after_connectives(sentence, 0)
    for pattern in (_FRAME, _QUOTING):
        for frame in pattern.finditer(sentence, start):
            is_long = len(sentence[frame.end() :].split()) >= _FEWEST
            if is_long and not denies(sentence[start : frame.end()]):
                start = _after_connectives(sentence, frame.end())
                break
    tails = (tail.start() for tail in _TAIL.finditer(sentence, start))
    end = next((at for at in tails if len(sentence[start:at].split()) > _FEWEST + 1), len(sentence))
    core = _CORE.search(sentence, start, end)
    return _unquoted(sentence, *core.span()) if core else (0, len(sentence))


def _after_connectives(sentence: str, start: int) -> int:
    while connective := _CONNECTIVE.match(sentence, start):
        start = connective.end()
    return start


def _unquoted(sentence: str, start: int, end: int) -> Extent:
    """Without quotation marks that enclose it all, or that have lost their partner."""
    marks = [mark.start() for mark in _QUOTES.finditer(sentence, start, end)]
    if marks and len(marks) <= 2 and set(marks) <= {start, end - 1}:
        inner = _CORE.search(sentence, start + (start in marks), end - (end - 1 in marks))
        return inner.span() if inner else (start, end)
    return start, end
