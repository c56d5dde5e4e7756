"""Typographic variation that models should not see."""

import re
import unicodedata

#: Invisible marks (byte-order mark, zero-width and control characters) and emoji.
_IGNORED = (
    "\x00-\x08\x0e-\x1b\x7f\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe0e\ufe0f\ufeff"
    "\u2600-\u27bf\u2b50\U0001f000-\U0001faff\U000e0020-\U000e007f"
)
_NOISE = re.compile(f"[{_IGNORED}]")
_CORE = re.compile(f"[^\\s{_IGNORED}](?:.*[^\\s{_IGNORED}])?", re.DOTALL)
_PLAIN = str.maketrans("‘’‚‛´`“”„‟«»‐‑‒–—―", "''''''\"\"\"\"\"\"------")


def core(text: str) -> tuple[int, int] | None:
    """The offsets of `text` without the blanks, marks and emoji around it, if any is left."""
    match = _CORE.search(text)
    return match.span() if match else None


def plain(text: str) -> str:
    """`text` with straight quotes, plain hyphens and no ligatures, marks or emoji."""
    return unicodedata.normalize("NFKC", _NOISE.sub("", text).translate(_PLAIN))
