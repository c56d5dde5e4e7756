"""Building Docs for annotated texts."""

from collections.abc import Iterable
from itertools import pairwise

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import get_words_and_spaces
from spacy.vocab import Vocab

from .._graph.graph import ArgumentGraph
from .storage import set_graph


def doc_from_words(vocab: Vocab, text: str, words: Iterable[str]) -> Doc:
    """A Doc of exactly `text`, with `words` as its tokens besides whitespace."""
    return Doc(vocab, *get_words_and_spaces(list(words), text))


def word_extents(doc: Doc, *graphs: ArgumentGraph) -> list[tuple[int, int]]:
    """The offsets of the tokens that are not whitespace, split where a unit starts or ends."""
    edges = {
        offset for graph in graphs for unit in graph.units for offset in (unit.start, unit.end)
    }
    extents: list[tuple[int, int]] = []
    for token in doc:
        if not token.is_space:
            start, end = token.idx, token.idx + len(token)
            extents += pairwise([start, *sorted(edges.intersection(range(start + 1, end))), end])
    return extents


def annotated_doc(nlp: Language, graph: ArgumentGraph) -> Doc:
    """Tokenise the graph's text so that each unit is a run of whole tokens, and annotate it."""
    doc = nlp.tokenizer(graph.text)
    extents = word_extents(doc, graph) if graph.units else []
    if extents and len(extents) > sum(not token.is_space for token in doc):
        words = (graph.text[start:end] for start, end in extents)
        doc = doc_from_words(nlp.vocab, graph.text, words)
    set_graph(doc, graph)
    return doc
