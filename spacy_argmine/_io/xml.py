"""XML that cannot expand or reach outside its file, with each element's line."""

import re
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from .._errors import ArgmineError
from .files import Entry
from .text import BOM, decode

#: What XML 1.0 cannot hold, even as a reference.
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_DECLARATION = re.compile(r"\A\s*<\?xml[^>]*\?>")


def xml_text(entry: Entry) -> str:
    """Without the declaration, whose encoding is often out of date once a file is saved again."""
    text = decode(entry.read(), entry.name).lstrip(BOM)
    return _DECLARATION.sub(lambda match: "\n" * match[0].count("\n"), text)


def parse_xml(text: str, name: str) -> tuple[Element, dict[Element, str]]:
    """The root, and where each element stands."""
    builder, parser, places = TreeBuilder(), expat.ParserCreate(), {}

    def start(tag: str, attributes: dict[str, str]) -> None:
        places[builder.start(tag, attributes)] = f"{name}:{parser.CurrentLineNumber}"

    def refuse(*_: Any) -> None:
        raise ArgmineError(f"{name}:{parser.CurrentLineNumber}: XML entities are refused")

    parser.StartElementHandler, parser.EndElementHandler = start, builder.end
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = parser.SkippedEntityHandler = parser.AttlistDeclHandler = refuse
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        cause = expat.ErrorString(error.code)
        raise ArgmineError(f"{name}:{error.lineno}: not well-formed XML ({cause})") from None
    return builder.close(), places
