"""Decoding text files as people save them."""

import codecs
import re

from .._errors import ArgmineError

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)
_SIGNATURES = {
    b"%PDF-": "a PDF",
    b"PK\x03\x04": "a zip archive or an office document",
    b"{\\rtf": "an RTF document",
    b"\xd0\xcf\x11\xe0": "an office document",
}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_UTF8_CHARACTER = re.compile(rb"[\xc2\xc3][\x80-\xbf]|\xe2[\x80-\xbf]{2}")
BOM = "\ufeff"


def decode(data: bytes, name: str, first_line: int = 1) -> str:
    """Decode UTF-8, UTF-16, UTF-32 or Windows-1252. Line ends and a byte-order mark stay."""
    for signature, kind in _SIGNATURES.items():
        if data.startswith(signature):
            raise ArgmineError(f"{name}: this is {kind}, not plain text; save it as text first")
    declared = _declared(data)
    encoding = declared or _unmarked_utf16(data)
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        if declared:
            raise ArgmineError(f"{name}: invalid {declared} at byte {error.start}") from None
        text = _decode_legacy(data, name, first_line + data.count(b"\n", 0, error.start))
    _refuse_binary(text, name)
    return text


def wide_encoding(head: bytes) -> str | None:
    """UTF-16 or UTF-32, if a file begins as one of them."""
    codec = _declared(head) or _unmarked_utf16(head)
    return None if codec == "utf-8" else codec


def _declared(data: bytes) -> str | None:
    return next((codec for mark, codec in _MARKS if data.startswith(mark)), None)


def _unmarked_utf16(data: bytes) -> str | None:
    """Text in a Latin script has a zero in most of its high bytes."""
    even, odd = data[:4096:2], data[1:4096:2]
    for high, low, codec in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        if high.count(0) > len(high) / 2 and low.count(0) <= len(low) / 20:
            return codec
    return None


def _decode_legacy(data: bytes, name: str, line: int) -> str:
    _refuse_binary(data.decode("latin-1"), name)
    if _UTF8_CHARACTER.search(data):
        raise ArgmineError(f"{name}:{line}: UTF-8 mixed with another encoding; save it as UTF-8")
    unknown = ArgmineError(f"{name}:{line}: neither Unicode nor Windows-1252; save it as UTF-8")
    # Western text is mostly ASCII; anything else would decode too, into nonsense.
    if len(data) > 40 and len(data.decode("ascii", errors="ignore")) < 0.7 * len(data):
        raise unknown
    try:
        return data.decode("cp1252")
    except UnicodeDecodeError:
        raise unknown from None


def _refuse_binary(text: str, name: str) -> None:
    if "\x00" in text or len(_CONTROL.findall(text)) > max(2, len(text) / 100):
        raise ArgmineError(f"{name}: this is a binary file, not text")
