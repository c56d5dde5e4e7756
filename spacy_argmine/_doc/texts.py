"""A Doc's text and its prose, kept from the tokenizer. `doc.text` joins it anew from tokens."""

from weakref import WeakKeyDictionary

from spacy.tokens import Doc

from .._text.prose import Prose, read_prose

_TEXTS: "WeakKeyDictionary[Doc, str]" = WeakKeyDictionary()
_PROSE: "WeakKeyDictionary[Doc, Prose]" = WeakKeyDictionary()


def remember(doc: Doc, text: str, prose: Prose) -> Doc:
    _TEXTS[doc], _PROSE[doc] = text, prose
    return doc


def text_of(doc: Doc) -> str:
    """Retokenising never changes it. Only an empty Doc can be given another, by `from_bytes`."""
    if not _TEXTS.get(doc):
        _TEXTS[doc] = doc.text
    return _TEXTS[doc]


def prose_of(doc: Doc) -> Prose:
    """It is kept only until it is first asked for, as it may be large."""
    prose = _PROSE.pop(doc, None)
    return prose if prose and prose.text else read_prose(text_of(doc))
