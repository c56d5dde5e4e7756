"""Word documents, with tracked changes accepted."""

from collections.abc import Iterator
from typing import Any

import docx
from lxml import etree

from ..office import unpacked
from .document import Document, fields, joined, raised

MAX_UNPACKED_BYTES = 2**25
_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
#: Deleted text, the pronunciation above a word, and the second copy of a text box.
_LEFT_OUT = (
    *(f"{_W}{name}" for name in ("del", "moveFrom", "rt")),
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
)
_CHARACTERS = {
    f"{_W}{name}": text
    for name, text in {
        "tab": " ",
        "ptab": " ",
        "br": "\n",
        "cr": "\n",
        "noBreakHyphen": "-",
    }.items()
}


def read(data: bytes) -> Document:
    document = docx.Document(unpacked(data, MAX_UNPACKED_BYTES))
    body, about = document.element.body, document.core_properties
    return Document(
        joined(_paragraphs(body)),
        fields(title=about.title, author=about.author, date=about.created),
    )


def _paragraphs(body: Any) -> Iterator[str]:
    """The library's `text` misses insertions, content controls and text boxes."""
    merged = {
        mark.getparent().getparent().getparent()
        for mark in body.iterfind(f".//{_W}pPr/{_W}rPr/{_W}del")
    }
    etree.strip_elements(body, *_LEFT_OUT)
    text = ""
    for paragraph in body.iter(f"{_W}p"):
        if _setting(paragraph, "pPr", "pStyle").upper().startswith("TOC"):
            continue
        runs = paragraph.iter(f"{_W}r")
        text += "".join(_run(run) for run in runs if next(run.iterancestors(f"{_W}p")) is paragraph)
        if paragraph not in merged:
            yield text
            text = ""
    yield text


def _run(run: Any) -> str:
    if _setting(run, "rPr", "vanish") in ("1", "true", "on"):
        return ""
    text = "".join(
        (child.text or "").replace("\n", " ")
        if child.tag == f"{_W}t"
        else _CHARACTERS.get(child.tag, "")
        for child in run
    )
    return raised(text) if _setting(run, "rPr", "vertAlign") == "superscript" else text


def _setting(element: Any, group: str, name: str) -> str:
    found = element.find(f"{_W}{group}/{_W}{name}")
    return "" if found is None else str(found.get(f"{_W}val", "on"))
