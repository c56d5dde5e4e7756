"""Telling whether two texts say the same thing in nearly the same words."""

import re

from .characters import plain

_WORD = re.compile(r"\w+(?=n't)|n't|\w+")
_NEGATIONS = frozenset(("no", "not", "never", "cannot", "neither", "nor", "without"))
_MIN_OVERLAP = 0.8


def word_set(text: str) -> frozenset[str]:
    return frozenset("not" if w == "n't" else w for w in _WORD.findall(plain(text).lower()))


def are_near_duplicates(a: frozenset[str], b: frozenset[str]) -> bool:
    """By Jaccard overlap, unless a negation is what sets the two apart."""
    shared = len(a & b)
    return shared >= _MIN_OVERLAP * (len(a) + len(b) - shared) and not (a ^ b) & _NEGATIONS


def text_key(text: str) -> str:
    """Equal for two copies of a text that differ only in whitespace or a byte-order mark."""
    return " ".join(text.replace("\ufeff", " ").split())
