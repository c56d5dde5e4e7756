"""The marks that pasted text brings along: tags, quoting, Markdown and footnotes.

Each function gives the edits that take one kind out, in text order. The patterns are possessive or
bounded, so that none takes time quadratic in the length of the text.
"""

import html
import re
from collections.abc import Iterator

from .stops import is_shortened

#: `text[start:end]`, and what is read in its place.
Change = tuple[int, int, str]

_START, _END = r"(?<![^\n\r\ufeff])", r"(?![^\n\r])"
_BREAK = r"(?:\r?\n|\r)"

_BLOCKS = "p|div|h[1-6]|li|ul|ol|blockquote|hr|table|tbody|tr|td|th|section|article|html|body"
_INLINE = "a|b|i|u|em|strong|span|font|small|big|sub|sup|mark|code|cite|abbr|img|center|o:p"
_ATTRIBUTES = r"""(?:\s++[\w:-]++=(?:"[^"<>]*+"|'[^'<>]*+'|[^\s"'<>]++))*+\s*+/?>"""
_TAG = re.compile(
    rf"<(?:sup>[\[\]\d, ]{{1,12}}</sup>|/?(?:(?P<line>br)\b|(?P<block>{_BLOCKS})\b|(?:{_INLINE})\b)"
    rf"{_ATTRIBUTES}(?(line)(?:[ \t]*+{_BREAK})?))",
    re.IGNORECASE,
)
_ENTITY = re.compile(r"&(?:[a-zA-Z]{2,8}|#\d{2,6}|#[xX][\da-fA-F]{2,5});")

_QUOTE_MARKS = re.compile(rf"{_START} {{0,3}}>(?: ?>)*+ ?")
_LINE = re.compile(r"[^\n\r\ufeff]++")
_ATTRIBUTION = re.compile(r"On .{1,200} wrote:\s*")
#: A text is a quotation as a whole if this share of it is quoted.
_WHOLLY_QUOTED = 0.9

_FRONT_MATTER = re.compile(r"\ufeff?---\r?\n(?:[\w-]++:.*+\n(?:[ -] .*+\n)*+)++---(?!\S)")
_HEADING = re.compile(rf"{_START}(#{{1,6}} ++)([^\n\r]++)")
_RULE = re.compile(rf"{_START}(?:(?:[-=*_] ?){{3,}}+|```\w*+){_END}")
_LINK = re.compile(
    r"(!?)\[((?:[^\[\]]|\[\d{1,3}\])*+)\]"
    r"""\((?=[^()\s]*[./#])(?:[^()\s]|\([^()\s]*+\))++(?: "[^"\n]*+")?\)"""
)
_EMPHASES = [
    re.compile(rf"({mark}(?<![\w\\{mark}].){mark}{{0,2}}+)(?!\s)([^{mark}]++)(?<![\s\\])\1(?!\w)")
    for mark in (r"\*", "_", "`")
]
_BLANK_LINE = re.compile(r"\n[ \t\r]*+\n")
_ESCAPE = re.compile(r"\\(?=[*_\[\]()#.!-])(?<!\\\\)")

_NUMBERS = r"\d{1,3}(?:[,;–-] ?\d{1,3})*+"
_NOTE = rf"\[(?:{_NUMBERS}|\^[\w-]{{1,30}}|note \d{{1,3}}|(?:citation|clarification) needed)\]"
_BRACKETED = re.compile(rf"(?<=\S)(?: ?{_NOTE}|(?<=[^.][.,;\]])\[[a-z]\])++")
#: After a short word or a number, raised digits are a power: m², 10³.
_RAISED = re.compile(
    r"(?:(?<=[.,;:!?\"”’])|(?<=[^\W\d_]{4}))[⁰¹²³⁴-⁹]++(?:[,˒⁻–-][⁰¹²³⁴-⁹]++)*+(?!\w)"
)
#: Raised digits as they are copied from a page: "for years.3 Some".
_LOWERED = re.compile(rf"\.(?<=[a-z]{{4}}\.)[\"”]?(\d{{1,2}})(?=\s+[A-Z]|{_END})")

_LONG_RUN = re.compile(r"(?:[^\w\s]|_){21,}+")
_KEPT_OF_RUN = 3

_UNSPACED = re.compile(
    r"[.!?](?<=[\w%)\]\"'”’.!?].)[”’)\]]*+(?P<quote>\"?)"
    r"(?=[“‘(]?(?:[A-ZÀ-ÖØ-Þ][a-zß-öø-ÿ]|(?P<capitals>[A-Z])))"
)
_ADDRESS = re.compile(r"://|www\.|@|\\")
#: How far back an address or an opening quotation mark is looked for.
_REACH = 600


def tags(text: str) -> Iterator[Change]:
    """Only HTML's own names count, so that `a <b and c> d` and `<name>` stay."""
    for match in _TAG.finditer(text):
        yield *match.span(), "\n" if match["line"] else "\n\n" if match["block"] else ""


def entities(text: str) -> Iterator[Change]:
    for match in _ENTITY.finditer(text):
        if len(character := html.unescape(match[0])) == 1:
            yield *match.span(), character


def quoting(text: str) -> Iterator[Change]:
    """In a reply, each quoted paragraph keeps its first mark: it is not the writer's own."""
    lines = [(line, _QUOTE_MARKS.match(text, line.start())) for line in _LINE.finditer(text)]
    own = [line[0] for line, marks in lines if not marks and not _ATTRIBUTION.fullmatch(line[0])]
    is_whole = sum(map(len, own)) <= (1 - _WHOLLY_QUOTED) * len(text)
    is_open, end = False, 0
    for line, marks in lines:
        content = text[marks.end() if marks else line.start() : line.end()].strip()
        continues = is_open and text[end : line.start()] in ("\n", "\r\n", "\r")
        if marks and (is_whole or continues or not content):
            yield *marks.span(), ""
        elif not marks and is_whole and _ATTRIBUTION.fullmatch(line[0]):
            yield *line.span(), ""
        is_open = bool(content and (marks or content[-1] not in '.!?:"”)'))
        end = line.end()


def front_matter(text: str) -> Iterator[Change]:
    if match := _FRONT_MATTER.match(text):
        yield *match.span(), ""


def headings(text: str) -> Iterator[Change]:
    """Without its mark, a heading needs blank lines to stay a paragraph."""
    for match in _HEADING.finditer(text):
        yield *match.span(1), "\n"
        words = match[2].rstrip().rstrip("#")
        yield match.start(2) + len(words) if words.endswith(" ") else match.end(), match.end(), "\n"


def rules(text: str) -> Iterator[Change]:
    """Lines across the page, under a heading or round code."""
    return ((*match.span(), "") for match in _RULE.finditer(text))


def links(text: str) -> Iterator[Change]:
    """A link is read as its words. An image, or a link that is a footnote mark, is not read."""
    for match in _LINK.finditer(text):
        if match[1] or match[2].strip("[]").isdigit():
            yield *match.span(), ""
        else:
            yield match.start(), match.start(2), ""
            yield match.end(2), match.end(), ""


def emphasis(text: str) -> Iterator[Change]:
    """The innermost pairs of each mark."""
    found = (match for pattern in _EMPHASES for match in pattern.finditer(text))
    pairs = (match for match in found if not _BLANK_LINE.search(match[2]))
    yield from sorted(
        (*span, "") for match in pairs for span in (match.span(1), (match.end(2), match.end()))
    )


def escapes(text: str) -> Iterator[Change]:
    return ((*match.span(), "") for match in _ESCAPE.finditer(text))


def bracketed_notes(text: str) -> Iterator[Change]:
    for match in _BRACKETED.finditer(text):
        yield *match.span(), " " if text[match.end() : match.end() + 1].isalnum() else ""


def raised_notes(text: str) -> Iterator[Change]:
    return ((*match.span(), "") for match in _RAISED.finditer(text))


def lowered_notes(text: str) -> Iterator[Change]:
    for match in _LOWERED.finditer(text):
        if not is_shortened(text, match.start(), match.start() + 1):
            yield *match.span(1), ""


def long_runs(text: str) -> Iterator[Change]:
    """Each mark of `!!!!…` would cost a transformer as much as a word."""
    return ((match.start() + _KEPT_OF_RUN, match.end(), "") for match in _LONG_RUN.finditer(text))


def missing_spaces(text: str) -> Iterator[Change]:
    """A space for `years.Some`, but not for `U.S.A`, `Ph.D`, `"...And` or an address."""
    for match in _UNSPACED.finditer(text):
        stop, end = match.span()
        before = text[max(stop - _REACH, 0) : stop]
        last = before[-4:].rstrip("\"'”’)]")[-2:]
        if match["capitals"] and not (len(last) == 2 and last.isalpha() and last.islower()):
            continue
        word = before.rsplit(maxsplit=1)[-1]
        if not word.strip('."“') or _ADDRESS.search(word + text[stop : stop + 40].split()[0]):
            continue
        if match["quote"] and before.rpartition("\n")[2].count('"') % 2 == 0:
            end -= 1  # the mark opens a quotation
        yield end, end, " "
