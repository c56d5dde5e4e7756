"""OpenDocument texts, with tracked changes accepted."""

from typing import Any

import odfdo
from lxml import etree

from ..office import unpacked
from .document import Document, fields, joined, raised, tree_paragraphs, unwrapped

MAX_UNPACKED_BYTES = 2**25
_OFFICE, _TEXT, _STYLE, _DRAW, _SVG, _META = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "text", "style", "drawing", "svg-compatible", "meta")
)
_DC = "{http://purl.org/dc/elements/1.1/}"
_LEFT_OUT = (
    *(
        _TEXT + name
        for name in ("note", "tracked-changes", "table-of-content", "ruby-text", "number")
    ),
    *(_OFFICE + name for name in ("annotation", "binary-data", "forms")),
    *(_SVG + name for name in ("title", "desc")),
)
_CHARACTERS = {f"{_TEXT}s": " ", f"{_TEXT}tab": " ", f"{_TEXT}line-break": "\n"}


def read(data: bytes) -> Document:
    container = odfdo.Container(unpacked(data, MAX_UNPACKED_BYTES))
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    content = etree.fromstring(container.get_part("content.xml"), parser)
    superscripts = {
        properties.getparent().get(f"{_STYLE}name")
        for properties in content.iter(f"{_STYLE}text-properties")
        if properties.get(f"{_STYLE}text-position", "0").startswith(("super", "3"))
    }

    def text_of(element: Any) -> str:
        text = _CHARACTERS.get(element.tag) or unwrapped(element.text)
        return raised(text) if element.get(f"{_TEXT}style-name", "") in superscripts else text

    body = content.find(f"{_OFFICE}body")
    etree.strip_elements(body, *_LEFT_OUT, with_tail=False)
    # A frame is anchored in the middle of a sentence, and read after its paragraph.
    for box in reversed(list(body.iter(f"{_DRAW}text-box"))):
        if (paragraph := next(box.iterancestors(f"{_TEXT}p"), None)) is not None:
            paragraph.addnext(box)
    text = joined(tree_paragraphs(body, (f"{_TEXT}p", f"{_TEXT}h"), text_of))
    if "meta.xml" not in container.parts:
        return Document(text, {})
    find = etree.fromstring(container.get_part("meta.xml"), parser).findtext
    author = find(f".//{_META}initial-creator") or find(f".//{_DC}creator")
    date = find(f".//{_META}creation-date")
    return Document(text, fields(title=find(f".//{_DC}title"), author=author, date=date))
