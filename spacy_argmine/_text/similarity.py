"""Telling whether two texts say the same thing in nearly the same words."""

import re

from .characters import plain

_WORD = re.compile(r"\w+(?=n't)|n't|\w+")
_NEGATIONS = frozenset(("no", "not", "never", "cannot", "neither", "nor", "without"))
_MIN_OVERLAP = 0.8
#: English words that say nothing about a subject. Shorter ones never count.
_FUNCTION_WORDS = frozenset(
    """about after again agree all also and any are because been before being believe both but can
    conclusion could did disagree does doing don even every few for from get good had has have her
    him his how into its just like lot made make many may might more most much must not now one only
    opinion other our out over own people really reason reasons said same say she should some such
    than that the their them then there these they thing things think this those too very was way
    well were what when where whether which while who why will with would yes you your""".split()  # noqa: SIM905
)
_STEM_LETTERS = 5


def words_of(text: str) -> list[str]:
    return ["not" if w == "n't" else w for w in _WORD.findall(plain(text).lower())]


def word_set(text: str) -> frozenset[str]:
    return frozenset(words_of(text))


def content_stems(text: str) -> frozenset[str]:
    """The beginnings of its content words, which most inflections and misspellings share."""
    words = (word for word in word_set(text) - _FUNCTION_WORDS if len(word) > 2)
    return frozenset(word.removesuffix("s")[:_STEM_LETTERS] for word in words)


def are_near_duplicates(a: frozenset[str], b: frozenset[str]) -> bool:
    """By Jaccard overlap, unless a negation is what sets the two apart."""
    shared = len(a & b)
    return shared >= _MIN_OVERLAP * (len(a) + len(b) - shared) and not (a ^ b) & _NEGATIONS


def text_key(text: str) -> str:
    """Equal for two copies of a text that differ only in whitespace or a byte-order mark."""
    return " ".join(text.replace("\ufeff", " ").split())
