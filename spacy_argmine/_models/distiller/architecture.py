"""The distiller's registered model."""

from typing import Any

from spacy.util import registry
from thinc.api import Model

from ..._bridge import Batch, LazyShim, Tok2Vec, make_head
from .module import Projection


@registry.architectures("spacy-argmine.Projection.v1")
def build_projection(tok2vec: Tok2Vec) -> Model[Batch, Any]:
    """A linear map from each word's vector to that of the distiller's teacher."""
    return make_head("argument_distiller", tok2vec, LazyShim(Projection), window=0)
