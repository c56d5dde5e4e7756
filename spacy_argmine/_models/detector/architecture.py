"""The detector's registered model."""

from typing import Any

from spacy.util import registry
from thinc.api import Model

from ..._bridge import Batch, LazyShim, Tok2Vec, make_head
from .module import Detector


@registry.architectures("spacy-argmine.Detector.v1")
def build_detector(
    tok2vec: Tok2Vec, *, width: int = 160, dropout: float = 0.2
) -> Model[Batch, Any]:
    """A BiLSTM over all the sentences of a text."""
    shim = LazyShim(Detector, width=width, dropout=dropout)
    return make_head("argument_detector", tok2vec, shim, window=0)
