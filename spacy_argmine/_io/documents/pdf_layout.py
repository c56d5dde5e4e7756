"""From the lines of a PDF's pages to the paragraphs of its body. Lengths are in points."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from ..limits import UNSPACED

_PAGE_NUMBER = re.compile(r"\W*(?:page\s*)?(?:\d{1,4}|[ivx]{1,5})(?:\s*(?:of|/)\s*\d+)?\W*", re.I)
_SENTENCE_END = re.compile(r"[.!?:。！？][\"'”’)\]⁰¹²³⁴-⁹]*(?:\[\d+\])*$")
_LIST_ITEM = re.compile(r"[•‣◦▪●■]|(?:[-–*]|\d{1,2}[.)]) ")
_CAPTION = re.compile(r"(?:Figure|Fig\.|Table) [\d.]+: ")
_NOTE = re.compile(r"[\d¹²³⁴-⁹*†‡]")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_UNSPACED = re.compile(f"[{UNSPACED}\u3000-\u303f\uff00-\uffef]")
#: English words that a hyphen at the end of a line more often follows than splits.
_COMPOUNDING = frozenset(
    (
        *("well", "self", "non", "long", "short", "high", "low", "full", "half", "two"),
        *("three", "four", "five", "year", "so", "world", "third"),
    )
)
#: Page headers and footers stand this near the edge, and are this many lines at most.
_MARGIN, _MARGIN_LINES = 62, 3


class Line(NamedTuple):
    text: str
    left: float
    right: float
    #: The height of its baseline.
    y: float
    size: float

    @property
    def ends_sentence(self) -> bool:
        return _SENTENCE_END.search(self.text[-20:]) is not None

    def is_beside(self, other: "Line") -> bool:
        size = max(self.size, other.size)
        return abs(self.y - other.y) < 0.6 * size and other.left > self.right - size


class Page(NamedTuple):
    lines: list[Line]
    top: float
    bottom: float


class _Style(NamedTuple):
    #: From one baseline to the next within a paragraph, as a multiple of the font size.
    leading: float
    #: Whether paragraphs are set off by space, and by an indent.
    spaced: bool
    indented: bool


def body_of(pages: list[Page]) -> tuple[str, list[int]]:
    """The text, and the offset at which each page starts."""
    size = _usual_size(line for page in pages for line in page.lines)
    bodies = [_without_notes(_without_captions(x), size) for x in _without_headers(pages, size)]
    style = _style(bodies)
    words = {word.lower() for page in pages for line in page.lines for word in _whole_words(line)}
    text, starts = "", []
    previous: tuple[Line, tuple[float, float]] | None = None
    for lines in bodies:
        if not lines:
            starts.append(-1)
        for i, line in enumerate(lines):
            column = _column(lines, i)
            if previous and _starts_paragraph(*previous, line, column, style, same_page=i > 0):
                text += "\n\n"
            elif previous and _is_split_word(previous[0].text, line.text, words):
                text = text[:-1]
            elif previous and _needs_space(previous[0].text, line.text):
                text += " "
            if i == 0:
                starts.append(len(text))
            text += line.text
            previous = line, column
    # A page without text starts where the next does.
    for i in reversed(range(len(starts))):
        if starts[i] < 0:
            starts[i] = starts[i + 1] if i + 1 < len(starts) else len(text)
    return text, starts


def _usual_size(lines: Iterable[Line]) -> float:
    weights: Counter[float] = Counter()
    for line in lines:
        weights[round(line.size, 1)] += len(line.text)
    return weights.most_common(1)[0][0]


def _without_headers(pages: list[Page], size: float) -> Iterator[list[Line]]:
    def key(line: Line) -> tuple[str, int]:
        return re.sub(r"\d+", "0", line.text), round(line.y / 4)

    downward = [sorted(page.lines, key=lambda line: -line.y) for page in pages]
    outer = ({*lines[:_MARGIN_LINES], *lines[-_MARGIN_LINES:]} for lines in downward)
    counts = Counter(found for lines in outer for found in set(map(key, lines)))
    heights = {height for (_, height), count in counts.items() if count > 2}
    for page, lines in zip(pages, downward, strict=True):
        dropped = set()
        for inward, edge in ((lines, page.top), (lines[::-1], page.bottom)):
            for i, line in enumerate(inward[:_MARGIN_LINES]):
                distance = abs(line.y - edge)
                apart = i + 1 == len(inward) or abs(line.y - inward[i + 1].y) > 1.8 * line.size
                near = distance < (page.top - page.bottom) / 6
                # A running head changes with the chapter, so in the margin twice will do.
                is_plain = distance < _MARGIN or line.size < 0.95 * size
                repeated = counts[key(line)] >= (2 if is_plain else max(2, min(len(pages) / 3, 4)))
                if not (
                    (near and repeated and (apart or distance < _MARGIN))
                    or (near and apart and _PAGE_NUMBER.fullmatch(line.text))
                    or (distance < _MARGIN and apart and _is_label(line, size))
                    or (distance < _MARGIN and apart and key(line)[1] in heights)
                ):
                    break
                dropped.add(line)
        yield [line for line in page.lines if line not in dropped]


def _is_label(line: Line, size: float) -> bool:
    """Whether a line in the margin, which no other page repeats, is still no part of the body."""
    is_small = line.size < 0.92 * size
    is_numbered = line.text[-1].isdigit() and len(line.text.split()) <= 6
    return is_small or (is_numbered and line.size <= 1.05 * size)


def _without_captions(lines: list[Line]) -> list[Line]:
    """A figure floats, so its caption may stand in the middle of a sentence."""

    def is_caption(i: int) -> bool:
        around = (*lines[max(i - 1, 0) : i], *lines[i + 1 : i + 2])
        return _CAPTION.match(lines[i].text) is not None and all(
            abs(other.y - lines[i].y) > 1.8 * lines[i].size for other in around
        )

    return [line for i, line in enumerate(lines) if not is_caption(i)]


def _without_notes(lines: list[Line], size: float) -> list[Line]:
    """Footnotes would stand in the middle of a sentence that goes on overleaf."""
    start = len(lines)
    while start and lines[start - 1].size < 0.92 * size:
        start -= 1
    is_note = 0 < start < len(lines) and _NOTE.match(lines[start].text)
    return lines[:start] if is_note and lines[start].y < lines[start - 1].y else lines


def _style(bodies: list[list[Line]]) -> _Style:
    pairs = [
        (a, b) for lines in bodies for a, b in pairwise(lines) if a.y > b.y and _same_size(a, b)
    ]
    steps = [(a.y - b.y) / a.size for a, b in pairs]
    within = [
        step
        for step, (a, b) in zip(steps, pairs, strict=True)
        if not a.ends_sentence and b.text[0].islower()
    ]
    leading = median(within) if within else min(steps, default=1.2)
    ends = [(step, a, b) for step, (a, b) in zip(steps, pairs, strict=True) if a.ends_sentence]
    # One line in two that ends a sentence may do so by chance.
    enough = max(1, len(ends) / 4)
    spaced = sum(_is_gap(step, leading) for step, _, _ in ends) >= enough
    indented = sum(b.left - a.left > 0.7 * a.size for _, a, b in ends) >= enough
    return _Style(leading, spaced, indented)


def _same_size(a: Line, b: Line) -> bool:
    return abs(a.size - b.size) < 0.12 * a.size


def _is_gap(step: float, leading: float) -> bool:
    return step > leading + 0.25


def _column(lines: list[Line], index: int) -> tuple[float, float]:
    """The left and right edges of the lines around this one."""
    own = lines[index]
    near = lines[max(0, index - 8) : index + 9]
    near = [line for line in near if line.left <= own.right and line.right >= own.left] or [own]
    alike = [line for line in near if _same_size(own, line)] or [own]
    return min(line.left for line in alike), max(line.right for line in near)


def _starts_paragraph(
    previous: Line,
    previous_column: tuple[float, float],
    line: Line,
    column: tuple[float, float],
    style: _Style,
    same_page: bool,
) -> bool:
    if line.text[0].islower() and not previous.ends_sentence:
        return False
    below = same_page and line.y < previous.y
    if not _same_size(previous, line):
        return True
    if below and _is_gap((previous.y - line.y) / line.size, style.leading):
        return True
    if _LIST_ITEM.match(line.text) and (previous.ends_sentence or _LIST_ITEM.match(previous.text)):
        return True
    indent = line.left - column[0]
    step = indent - (previous.left - previous_column[0])
    is_indented = (indent if style.indented and indent < 4 * line.size else step) > 0.7 * line.size
    if previous.ends_sentence and is_indented and not _LIST_ITEM.match(previous.text):
        return True
    # What is left is a line that had room for the next word, and so was ended on purpose.
    room, width = previous_column[1] - previous.right, previous_column[1] - previous_column[0]
    first = line.text[0] if _UNSPACED.match(line.text) else line.text.split()[0]
    word = (len(first) + 1.5) * (line.right - line.left) / len(line.text)
    is_marked = (style.spaced and below) or (style.indented and indent < 0.7 * line.size)
    needed = 0.3 * width if is_marked or not previous.ends_sentence else 0
    return room > max(word, needed)


def _whole_words(line: Line) -> list[str]:
    """Those at a line's ends may be halves."""
    return _WORD.findall(line.text)[1 : -1 if line.text.endswith("-") else None]


def _is_split_word(before: str, after: str, words: set[str]) -> bool:
    """Whether a line's last hyphen is the typesetter's, by the document's other words."""
    if not (before.endswith("-") and before[-2:-1].isalpha() and after[0].islower()):
        return False
    heads, tail = _WORD.findall(before[-60:].lower()), _WORD.match(after.lower())
    if not heads or tail is None:
        return False
    head = heads[-1]
    if head + tail[0] in words:
        return True
    are_words = all(len(part) > 3 and part in words for part in (head, tail[0]))
    is_compound = f"{head}-{tail[0]}" in words or "-" in head + tail[0]
    return not (is_compound or are_words or (head in _COMPOUNDING and len(tail[0]) > 3))


def _needs_space(before: str, after: str) -> bool:
    is_attached = before[-1] in "-–—/" and before[-2:-1].strip() != ""
    return not is_attached and not (_UNSPACED.match(before[-1]) and _UNSPACED.match(after))
