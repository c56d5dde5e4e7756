"""Rich Text Format, with tracked changes accepted."""

import re

from striprtf.striprtf import rtf_to_text

from ..._errors import ArgmineError
from .document import Document, fields, joined, raised

_PICTURE = re.compile(r"(?:[0-9a-f]{64,}+\s*+){4,}", re.IGNORECASE)
#: The library puts "|" after a cell and the address after a link, and keeps deleted and hidden
#: text. A `\*` hides the rest of its group.
_REWRITTEN = {
    "cell": r"\par ",
    "nestcell": r"\par ",
    "fldinst": r"\fldinst ",
    "deleted": r"\*",
    "v": r"\*",
}
_CONTROL_WORD = re.compile(rf"\\\\|\\({'|'.join(_REWRITTEN)})(?![a-z\d]) ?")
_SUPERSCRIPT = re.compile(r"(\\super\b(?:\s*\\[a-z]+-?\d*+)*+[\s{]*)(\d+)")
_CREATED = re.compile(r"\\creatim\s*\\yr([1-9]\d{3})\s*\\mo(\d\d?)\s*\\dy(\d\d?)")


def read(data: bytes) -> Document:
    if not data.lstrip().startswith(b"{\\rtf"):
        raise ArgmineError("not an RTF document; if it is plain text, name it .txt")
    stated = re.search(rb"\\ansicpg(\d+)", data)
    page = stated[1].decode() if stated else "1252"
    # Letters beyond ASCII should be escaped, but some programs write them as they are.
    try:
        source = data.decode("utf-8")
    except UnicodeDecodeError:
        source = data.decode(f"cp{page}", errors="replace")
    source = _PICTURE.sub("", source)
    source = _CONTROL_WORD.sub(lambda match: _REWRITTEN.get(match[1], match[0]), source)
    source = _SUPERSCRIPT.sub(lambda match: match[1] + raised(match[2]), source)
    about = {
        name: _text(rf"{{\ansicpg{page} {match[1]}}}")
        for name in ("title", "author")
        if (match := re.search(rf"\{{\\{name}\b([^{{}}]*)\}}", source))
    }
    if created := _CREATED.search(source):
        about["date"] = "{}-{:0>2}-{:0>2}".format(*created.groups())
    return Document(joined(_text(source).splitlines()), fields(**about))


def _text(source: str) -> str:
    text: str = rtf_to_text(source)
    # A character beyond the first 65,536 comes as two halves.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
