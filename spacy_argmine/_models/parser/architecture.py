"""The parser's registered model."""

from typing import Any

from spacy.util import registry
from thinc.api import Model

from ..._bridge import Batch, LazyShim, Tok2Vec, make_head
from .module import Parser


@registry.architectures("spacy-argmine.Parser.v1")
def build_parser(
    tok2vec: Tok2Vec,
    *,
    width: int = 200,
    arc_width: int = 100,
    depth: int = 2,
    dropout: float = 0.2,
    max_words: int = 640,
) -> Model[Batch, Any]:
    """`depth` BiLSTM layers and biaffine arcs, with a tree for each window of `max_words`."""
    shim = LazyShim(Parser, width=width, arc_width=arc_width, depth=depth, dropout=dropout)
    return make_head("argument_parser", tok2vec, shim, window=max_words)
