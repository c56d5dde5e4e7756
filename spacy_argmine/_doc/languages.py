"""Blank pipelines, for their tokenizers."""

from typing import TYPE_CHECKING

from .._errors import ArgmineError

if TYPE_CHECKING:
    from spacy.language import Language

#: In place of a language: the text is tokenised already, and is split at whitespace alone.
WHITESPACE = "whitespace"


def blank(lang: str) -> "Language":
    import spacy  # slow to import
    from spacy.tokenizer import Tokenizer

    if lang == WHITESPACE:
        nlp = spacy.blank("xx")
        nlp.tokenizer = Tokenizer(nlp.vocab)
        return nlp
    try:
        return spacy.blank(lang)
    except ImportError:
        raise ArgmineError(f"spaCy has no tokenizer installed for the language {lang!r}") from None
