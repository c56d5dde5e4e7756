"""Finding the paragraphs and the title of prose from its lines.

A blank line ends a paragraph, unless wrapped text has one after every line. A single line break
does so unless it only wraps a long line, or the text is written one sentence a line.
"""

import re
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import mode

from .characters import core, plain

_LINE = re.compile(r"([^\n\r\v\f\x85\u2028\u2029]*)((?<!\r)\r*+\n|[\r\v\f\x85\u2028\u2029]|\Z)")
_SENTENCE_END = re.compile(r"[.!?:。][\"')\]]*$")
_INNER_SENTENCE_END = re.compile(r"\w\w[.!?][\"')\]]* +[\"'(]?[^\W\d_]")
_LIST_ITEM = re.compile(r"(?:[-*•‣◦]|\d{1,2}[.)]|#{1,6}) ")
#: English phrases that open a paragraph far more often than they continue one. They only
#: settle breaks that wrapping has hidden: a sentence that ends on a full line.
_OPENER = re.compile(
    r"(?:In (?:conclusion|summary|sum|short|a nutshell|brief)|To (?:sum|conclude|begin|start)"
    r"|All in all|Overall|First|Second|Third|Last|Finally|On (?:the )?one hand|Admittedly"
    r"|On the other hand|Another|The (?:first|second|third)|One (?:of|reason))"
)
_MAX_WRAP_WIDTH = 140
_MIN_WRAP_WIDTH = 25
_MAX_TITLE_WORDS = 40
_MOSTLY = 0.8
#: Lengths in words by which a hidden break is judged.
_SHORT_PARAGRAPH, _LONG_PARAGRAPH = 25, 135


@dataclass(frozen=True)
class Paragraphs:
    #: The offset of each paragraph's first character.
    starts: list[int]
    #: Whether the first paragraph is a title.
    titled: bool


@dataclass(frozen=True)
class _Line:
    start: int
    text: str
    indent: int
    width: int
    #: How many blank lines come before it.
    blanks: int

    @property
    def after_blank(self) -> bool:
        return self.blanks > 0

    @property
    def ends_sentence(self) -> bool:
        return _SENTENCE_END.search(self.text[-8:]) is not None

    @property
    def words(self) -> int:
        return len(self.text.split())

    def runs_into(self, following: "_Line") -> bool:
        """Whether the break before `following` plainly falls inside a sentence."""
        continues = following.text[0].islower() or self.text[-1] in ",;"
        return continues and not self.ends_sentence and not following.after_blank

    def width_with(self, following: "_Line") -> int:
        """How wide the line would be if it also held the next word."""
        return self.width + 1 + len(following.text.split(maxsplit=1)[0])


def paragraphs_of(prose: str) -> Paragraphs:
    lines = _single_spaced(_lines(prose))
    if not lines:
        return Paragraphs([], False)
    width = _wrap_width(lines)
    firsts = _wrapped_firsts(lines, width) if width else _unwrapped_firsts(lines)
    return Paragraphs([lines[i].start for i in firsts], _is_titled(lines, firsts))


def _lines(text: str) -> list[_Line]:
    lines = []
    blanks = 0
    for match in _LINE.finditer(text):
        raw = match[1]
        extent = core(raw)
        content = plain(raw).strip()
        if extent and content:
            indent = len(raw) - len(raw.lstrip())
            width = len(raw.rstrip().lstrip("\ufeff"))
            lines.append(_Line(match.start() + extent[0], content, indent, width, blanks))
            blanks = int(match[2] == "\u2029")
        else:
            blanks += 1
    return lines


def _single_spaced(lines: list[_Line]) -> list[_Line]:
    """Without the blank line after each line, if the text is wrapped in spite of those."""
    spaced = [line.blanks for line in lines[1:] if line.after_blank]
    if len(spaced) < max(_MOSTLY * (len(lines) - 1), 2):
        return lines
    spacing = mode(spaced)
    single = [replace(line, blanks=max(line.blanks - spacing, 0)) for line in lines]
    # Short paragraphs without stops also run into each other, but they do not fill their lines.
    broken = [a.width_with(b) for a, b in pairwise(single) if a.runs_into(b)]
    widest = sorted(line.width for line in lines)[-1 - len(lines) // 20]
    full = sum(width >= _MOSTLY * widest for width in broken)
    is_wrapped = full >= max(len(lines) / 4, _MOSTLY * len(broken), 2) and _wrap_width(single)
    return single if is_wrapped else lines


def _wrap_width(lines: list[_Line]) -> int | None:
    """The width that the text was wrapped to, or None if it was not wrapped."""
    broken = [(a, b) for a, b in pairwise(lines) if a.runs_into(b)]
    broken = [(a, b) for a, b in broken if _MIN_WRAP_WIDTH <= a.width <= _MAX_WRAP_WIDTH]
    if not broken or len(broken) < len(lines) / 5:
        return None
    # No broken line had room for its next word. With proportional type, widths vary and the
    # tightest such line is the safer guide; a few outliers (headings, say) are passed over.
    tight = sorted(a.width_with(b) for a, b in broken)[len(broken) // 20]
    return min(max(a.width for a, _ in broken), tight - 1)


def _is_marked(previous: _Line, line: _Line) -> bool:
    """Whether `line` starts a paragraph by a blank line, an indent or a list marker."""
    if line.after_blank:
        return True
    if previous.ends_sentence and line.indent > previous.indent:
        return True
    after_item = previous.ends_sentence or _LIST_ITEM.match(previous.text)
    return bool(after_item and _LIST_ITEM.match(line.text))


def _unwrapped_firsts(lines: list[_Line]) -> list[int]:
    lone = sum(not _INNER_SENTENCE_END.search(line.text) for line in lines)
    sentence_a_line = len(lines) >= 3 and lone >= 0.9 * len(lines)
    firsts = [0]
    for i, (previous, line) in enumerate(pairwise(lines), 1):
        continues = previous.runs_into(line) or (
            sentence_a_line and previous.ends_sentence and (i > 1 or previous.text[-1] == ".")
        )
        if _is_marked(previous, line) or not continues:
            firsts.append(i)
    return firsts


def _wrapped_firsts(lines: list[_Line], width: int) -> list[int]:
    sure, hidden = [0], set()
    for i, (previous, line) in enumerate(pairwise(lines), 1):
        fell_short = previous.width_with(line) <= width and not previous.runs_into(line)
        if _is_marked(previous, line) or fell_short:
            sure.append(i)
        elif previous.ends_sentence:
            hidden.add(i)
    # The gap below a title says nothing about how the paragraphs are set off.
    if any(lines[i].after_blank or lines[i].indent > lines[i - 1].indent for i in sure[2:]):
        return sure
    firsts = []
    for start, end in pairwise([*sure, len(lines)]):
        firsts.append(start)
        before, after = 0, sum(line.words for line in lines[start:end])
        for i in range(start, end):
            if i in hidden and _is_likely_break(lines[i], before, after):
                firsts.append(i)
                before = 0
            before, after = before + lines[i].words, after - lines[i].words
    return firsts


def _is_likely_break(line: _Line, words_before: int, words_after: int) -> bool:
    shorter = min(words_before, words_after)
    if _OPENER.match(line.text):
        return shorter >= _SHORT_PARAGRAPH
    return shorter >= 2 * _SHORT_PARAGRAPH and words_before + words_after >= _LONG_PARAGRAPH


def _is_titled(lines: list[_Line], firsts: list[int]) -> bool:
    if len(firsts) < 2:
        return False
    head = lines[: firsts[1]]
    if sum(line.words for line in head) > _MAX_TITLE_WORDS:
        return False
    if not head[-1].text.endswith("."):
        return True
    gaps = [lines[i].after_blank for i in firsts[1:]]
    return len(gaps) > 1 and gaps[0] and not any(gaps[1:])
