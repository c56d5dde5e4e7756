"""A Doc's text. `doc.text` joins it anew from Token objects, which took a twentieth of a run."""

from weakref import WeakKeyDictionary

from spacy.attrs import ORTH, SPACY
from spacy.tokens import Doc

_CACHE: "WeakKeyDictionary[Doc, tuple[int, str]]" = WeakKeyDictionary()


def text_of(doc: Doc) -> str:
    key = hash(doc.to_array([ORTH, SPACY]).tobytes())
    if doc not in _CACHE or _CACHE[doc][0] != key:
        _CACHE[doc] = key, doc.text
    return _CACHE[doc][1]
