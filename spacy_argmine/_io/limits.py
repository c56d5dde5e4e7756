"""How long a text may be."""

import re

from .._errors import ArgmineError

MAX_CHARACTERS = 1_000_000
#: spaCy's tokenizer takes time quadratic in the length of a run without whitespace.
MAX_RUN = 3000
TOO_LONG = f"is longer than the limit of {MAX_CHARACTERS:,} characters; split it"
#: Scripts without spaces between words: Thai, Lao, Tibetan, Myanmar, Khmer, kana and Han.
UNSPACED = (
    "\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
    "\U00020000-\U000323af"
)
_RUN = re.compile(f"[^\\s{UNSPACED}]+")


def check_limits(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise ArgmineError(TOO_LONG)
    if max(map(len, _RUN.findall(text)), default=0) > MAX_RUN:
        raise ArgmineError(f"has more than {MAX_RUN:,} characters in a row without a space")
