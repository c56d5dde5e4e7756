"""The linker's registered model."""

from typing import Any

from spacy.util import registry
from thinc.api import Model

from ..._bridge import Batch, LazyShim, Tok2Vec, make_head
from .module import Linker, LocalLinker

MAX_UNITS = 48


@registry.architectures("spacy-argmine.Linker.v1")
def build_linker(
    tok2vec: Tok2Vec,
    *,
    width: int = 256,
    pair_width: int = 96,
    depth: int = 1,
    dropout: float = 0.2,
    max_units: int = MAX_UNITS,
    separate: bool = False,
) -> Model[Batch, Any]:
    """`depth` BiLSTM layers and biaffine arcs, over windows of at most `max_units`.

    With `separate`, types, stances, links and their labels share nothing but `tok2vec`.
    """
    module = LocalLinker if separate else Linker
    shim = LazyShim(module, width=width, pair_width=pair_width, depth=depth, dropout=dropout)
    return make_head("argument_linker", tok2vec, shim, window=max_units)
