"""Telling, cheaply and with caution, that a text is not in a given language."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

_WORD = re.compile(r"[^\W\d_]{2,}")
_ADDRESS = re.compile(r"(?<!\S)(?:https?://|www\.)\S+")
#: Characters that are read, from the middle of the text.
_SAMPLE = 3000
_MIN_LETTERS, _MIN_WORDS, _MIN_ACCENTED_WORDS = 8, 20, 5
#: The least share of stop words. English prose has a third to a half, and other languages have up
#: to a tenth by the English list. The lists of other languages cover less of their prose.
_ENGLISH_SHARE, _OTHER_SHARE = 0.15, 0.05


class LanguageCheck:
    """By script and by stop words. A language without stop words takes every text for its own."""

    def __init__(self, lang: str, stop_words: Iterable[str]) -> None:
        self._is_english = lang == "en"
        self._stop_words = frozenset(stop_words)
        self._scripts = _scripts("".join(self._stop_words))

    def is_foreign(self, text: str) -> bool:
        start = max(len(text) - _SAMPLE, 0) // 2
        words = _WORD.findall(_ADDRESS.sub(" ", text[start : start + _SAMPLE]).lower())
        scripts = _scripts("".join(words))
        if not self._scripts or scripts.total() < _MIN_LETTERS:
            return False
        if sum(scripts[script] for script in self._scripts) < scripts.total() / 2:
            return True
        if self._scripts.most_common(1)[0][0] not in ("LATIN", "CYRILLIC", "GREEK"):
            return False  # spaces may not part its words
        share = sum(word in self._stop_words for word in words) / len(words)
        if not self._is_english:
            return len(words) >= _MIN_WORDS and share < _OTHER_SHARE
        is_accented = sum(not word.isascii() for word in words) >= max(len(words) / 5, 2)
        enough = _MIN_ACCENTED_WORDS if is_accented else _MIN_WORDS
        return len(words) >= enough and share < _ENGLISH_SHARE


def _scripts(text: str) -> Counter[str]:
    """How many letters each script has, by the first word of their Unicode names."""
    scripts: Counter[str] = Counter()
    for letter, count in Counter(unicodedata.normalize("NFKC", text)).items():
        if letter.isalpha():
            scripts[unicodedata.name(letter, "").partition(" ")[0]] += count
    return scripts
