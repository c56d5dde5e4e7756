"""dkpro-cassis, which reads XMI and type systems and writes both forms of a CAS."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ..._errors import ArgmineError
from ..._io.files import Entry
from ..._io.xml import parse_xml, xml_text

TYPE_SYSTEM = "TypeSystem.xml"


def cassis() -> Any:
    try:
        import cassis
    except ImportError:
        raise ArgmineError("UIMA CAS needs an extra: pip install 'spacy-argmine[cas]'") from None
    return cassis


@contextmanager
def reading(name: str, what: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error", UserWarning)  # as for offsets that fit no text
            yield
    except ArgmineError:
        raise
    except Exception as error:  # cassis raises whatever a missing or odd value leads to
        raise ArgmineError(f"{name}: is not {what} ({error})") from None


def read_type_system(entry: Entry) -> Any:
    text = xml_text(entry)
    parse_xml(text, entry.name)
    with reading(entry.name, "a UIMA type system"):
        return cassis().load_typesystem(io.BytesIO(text.encode()))
