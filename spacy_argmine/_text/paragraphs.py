"""The paragraphs and the title of a user's text, as the models see them."""

from .lines import Paragraphs, paragraphs_of
from .prose import read_prose


def find_paragraphs(text: str) -> Paragraphs:
    """A name block and a list of references are no paragraphs, and markup begins none."""
    prose = read_prose(text)
    found = paragraphs_of(prose.text)
    return Paragraphs([prose.starts[start] for start in found.starts], found.titled)
