"""The body of a document, as plain text with a blank line between paragraphs."""

import logging
from importlib import import_module
from typing import NamedTuple

from ..._errors import ArgmineError, located
from ..text import decode
from .document import Document

logger = logging.getLogger("spacy_argmine")

MAX_BYTES = 100 * 2**20


class Reader(NamedTuple):
    #: The module here whose `read` takes the file's bytes.
    module: str
    #: What messages call such a file.
    kind: str
    #: Whether a small file can crash its library or keep it busy, so that it runs in a process.
    isolated: bool = False


READERS = {
    ".docx": Reader("docx", "a Word document"),
    ".odt": Reader("odt", "an OpenDocument text"),
    ".rtf": Reader("rtf", "an RTF document", isolated=True),
    ".pdf": Reader("pdf", "a PDF", isolated=True),
    ".html": Reader("html", "a web page"),
    ".htm": Reader("html", "a web page"),
    ".xhtml": Reader("html", "a web page"),
}


def read_document(suffix: str, data: bytes, where: str, encoding: str | None = None) -> Document:
    from .html import declared_encoding
    from .isolation import read_isolated

    reader = READERS[suffix]
    if not data:
        raise ArgmineError(f"{where}: is empty")
    if reader.module == "html":
        data = decode(data, where, encoding or declared_encoding(data)).encode("utf-8", "replace")
    with located(where):
        document = read_isolated(suffix, data) if reader.isolated else read_here(suffix, data)
    for notice in document.notices:
        logger.warning(f"{where}: {notice}")
    return document


def read_here(suffix: str, data: bytes) -> Document:
    reader = READERS[suffix]
    read = import_module(f"{__name__}.{reader.module}").read
    try:
        document: Document = read(data)
    except (ArgmineError, ImportError, MemoryError):
        raise
    except Exception:  # a damaged file fails in many ways
        raise ArgmineError(f"not {reader.kind}, or a damaged one") from None
    if not document.text:
        raise ArgmineError("holds no text; if it shows a picture of one, run OCR on it first")
    return document
