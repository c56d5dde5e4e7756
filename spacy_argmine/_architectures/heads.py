"""The models of the tagger and the linker."""

from typing import Any

from spacy.util import registry
from thinc.api import Model

from .._nn.linker import Linker
from .._nn.tagger import Tagger
from .bridge import Batch, LazyShim, Tok2Vec, make_head


@registry.architectures("spacy-argmine.Tagger.v1")
def build_tagger(
    tok2vec: Tok2Vec,
    *,
    width: int = 128,
    depth: int = 1,
    dropout: float = 0.2,
    max_words: int = 512,
) -> Model[Batch, Any]:
    """`depth` BiLSTM layers and a CRF, over windows of at most `max_words`."""
    shim = LazyShim(Tagger, width=width, depth=depth, dropout=dropout)
    return make_head("argument_tagger", tok2vec, shim, window=max_words)


@registry.architectures("spacy-argmine.Linker.v1")
def build_linker(
    tok2vec: Tok2Vec,
    *,
    width: int = 256,
    pair_width: int = 96,
    depth: int = 1,
    dropout: float = 0.2,
    max_units: int = 48,
) -> Model[Batch, Any]:
    """`depth` BiLSTM layers and biaffine arcs, over windows of at most `max_units`."""
    shim = LazyShim(Linker, width=width, pair_width=pair_width, depth=depth, dropout=dropout)
    return make_head("argument_linker", tok2vec, shim, window=max_units)
