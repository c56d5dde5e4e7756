"""What every reader gives, and the steps that they share."""

import datetime
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\xad\ufeff\ufffc\ufffe\uffff\ud800-\udfff]")
_MARK = re.compile(r"\s*\d[\d,–\- ]*")
_RAISED = str.maketrans("0123456789-–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")
#: What programs write where the author has said nothing.
_PLACEHOLDERS = (
    "",
    "anonymous",
    "unknown",
    "unspecified",
    "untitled",
    "word document",
    "python-docx",
)
_MAX_FIELD = 2000


class Document(NamedTuple):
    text: str
    metadata: dict[str, Any]
    notices: Sequence[str] = ()


def joined(paragraphs: Iterable[str]) -> str:
    """Single spaces within a line, and one blank line between paragraphs."""
    lines = _INVISIBLE.sub("", "\n\n".join(paragraphs)).split("\n")
    return re.sub(r"\n{3,}", "\n\n", "\n".join(" ".join(line.split()) for line in lines)).strip()


def fields(**values: Any) -> dict[str, Any]:
    """Those of title, author, date and url that a file states."""
    found = {}
    for key, value in values.items():
        if isinstance(value, datetime.date):
            value = value.isoformat()[:10]
        text = " ".join(joined([value]).split()) if isinstance(value, str) else ""
        if text.strip("()").lower() not in _PLACEHOLDERS and len(text) <= _MAX_FIELD:
            found[key] = text[:10] if key == "date" and re.match(r"[\d-]{10}[T ]", text) else text
    return found


def raised(text: str) -> str:
    """A superscript number stays one, so that a footnote mark does not join its word."""
    return text.translate(_RAISED) if _MARK.fullmatch(text) else text


def tree_paragraphs(
    root: Any, blocks: Collection[str], text_of: Callable[[Any], str]
) -> Iterator[str]:
    """The paragraphs of an lxml tree. `text_of` gives what stands before an element's children."""
    from lxml import etree

    pieces: list[str] = []
    for event, element in etree.iterwalk(root, events=("start", "end")):
        if element.tag in blocks:
            yield "".join(pieces)
            pieces.clear()
        if event == "start":
            pieces.append(text_of(element))
        elif element is not root:
            pieces.append(unwrapped(element.tail))
    yield "".join(pieces)


def unwrapped(text: str | None) -> str:
    """In markup, a line break in the source is a space."""
    return (text or "").replace("\n", " ")
