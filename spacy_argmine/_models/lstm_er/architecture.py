"""LSTM-ER's registered model."""

from typing import Any

from spacy.util import registry
from thinc.api import Model

from ..._bridge import Batch, LazyShim, Tok2Vec, make_head
from .module import LstmEr


@registry.architectures("spacy-argmine.LstmEr.v1")
def build_lstm_er(
    tok2vec: Tok2Vec,
    *,
    width: int = 200,
    tree_width: int = 100,
    depth: int = 1,
    dropout: float = 0.2,
    max_words: int = 640,
) -> Model[Batch, Any]:
    """`depth` BiLSTM layers that a CRF and a tree-LSTM share, over windows of `max_words`."""
    shim = LazyShim(LstmEr, width=width, tree_width=tree_width, depth=depth, dropout=dropout)
    return make_head("argument_extractor", tok2vec, shim, window=max_words)
