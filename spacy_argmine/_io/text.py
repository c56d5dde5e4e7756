"""Decoding text files as people save them."""

import codecs
import logging
import re

from .._errors import ArgmineError

logger = logging.getLogger("spacy_argmine")

BOM = "\ufeff"
# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_WIDE = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
#: What editors and spreadsheets save. The library's rarer ones mostly win by mistake.
_LEGACY = (
    *(f"cp{page}" for page in (874, 932, 949, *range(1250, 1258))),
    *("big5", "euc_jp", "gb18030", "iso8859_2", "koi8_r", "mac_roman"),
)
_NOT_FOR_FILES = ("idna", "punycode", "raw-unicode-escape", "unicode-escape", "utf-7")
_SIGNATURES = {
    b"%PDF-": "a PDF",
    b"PK\x03\x04": "a zip archive or an office document",
    b"{\\rtf": "an RTF document",
    b"\xd0\xcf\x11\xe0": "an office document",
}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
#: All that ordinary English needs of Windows-1252.
_PUNCTUATION = bytes(range(128)) + "‘’“”«»–—…•·\xa0\xad£€¥¢©®™§°±×÷²µ¼½¾".encode("cp1252")
_ACCENTS = "áàâäçÉéèêëíîïñóôöúûü".encode("cp1252")


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """Line ends and a byte-order mark stay. The mark overrules `encoding`."""
    for signature, kind in _SIGNATURES.items():
        if data.startswith(signature):
            raise ArgmineError(f"{name}: this is {kind}, not plain text; save it as text first")
    encoding = marked_encoding(data) or encoding or guess_encoding(data, name)
    try:
        text = data.decode(encoding)
    except UnicodeError as error:
        at = getattr(error, "start", 0)
        raise ArgmineError(f"{name}: invalid {encoding} at byte {at}") from None
    _refuse_binary(text, name)
    return text


def check_encoding(encoding: str) -> None:
    try:
        "a".encode(encoding)
        is_known = codecs.lookup(encoding).name not in _NOT_FOR_FILES
    except (LookupError, ValueError):
        is_known = False
    if not is_known:
        raise ArgmineError(f"`encoding` is {encoding!r}, and not a name such as cp1252 or utf-8")


def marked_encoding(head: bytes) -> str | None:
    return next((name for name in (*_WIDE, "utf-8") if head.startswith(BOM.encode(name))), None)


def is_wide(encoding: str) -> bool:
    return codecs.lookup(encoding).name.startswith(("utf-16", "utf-32"))


def guess_encoding(data: bytes, name: str) -> str:
    """UTF-8 and English in Windows-1252 need no guess. A legacy one is named in a notice.

    Left to itself, the library takes English with a "naïve" or a "20°C" for Czech or Chinese.
    """
    candidates: tuple[str, ...] = _WIDE
    if data.count(0) <= len(data) / 8:
        try:
            data.decode("utf-8")
            return "utf-8"
        except UnicodeDecodeError as error:
            _refuse_binary(data.decode("latin-1"), name)
            _refuse_mixed(data, name, error.start)
        letters = data.translate(None, _PUNCTUATION)
        if len(letters) <= max(3, len(data) / 100) and not letters.translate(None, _ACCENTS):
            return "cp1252"
        candidates = _LEGACY

    from charset_normalizer import from_bytes

    matches = from_bytes(data, cp_isolation=list(candidates), preemptive_behaviour=False)
    if (best := matches.best()) is None:
        _refuse_binary(data.decode("latin-1"), name)
        raise ArgmineError(f"{name}: its encoding is unknown; give `encoding`, or save it as UTF-8")
    if is_wide(best.encoding):
        return best.encoding
    # The library settles a tie by the alphabet, and not by what is common.
    tied = (match for match in matches if not best < match)
    guess = "cp1252" if any("cp1252" in x.could_be_from_charset for x in tied) else best.encoding
    logger.warning(f"{name}: guessed the encoding {guess}; if letters look wrong, give `encoding`")
    return guess


def _refuse_mixed(data: bytes, name: str, at: int) -> None:
    """Any one encoding would garble a part of such a file."""
    valid = data.decode("utf-8", errors="ignore").encode("utf-8")
    if len(valid) - len(data.decode("ascii", errors="ignore")) >= 2 * (len(data) - len(valid)):
        line = data.count(b"\n", 0, at) + 1
        raise ArgmineError(f"{name}:{line}: UTF-8 mixed with another encoding; save it as UTF-8")


def _refuse_binary(text: str, name: str) -> None:
    if "\x00" in text or len(_CONTROL.findall(text)) > max(2, len(text) / 100):
        raise ArgmineError(f"{name}: this is a binary file, not text")
