"""The tagger's registered model."""

from typing import Any

from spacy.util import registry
from thinc.api import Model

from ..._bridge import Batch, LazyShim, Tok2Vec, make_head
from ..._decoding.tags import AUXILIARY_TASKS
from ..._errors import ArgmineError
from .module import Tagger


@registry.architectures("spacy-argmine.Tagger.v1")
def build_tagger(
    tok2vec: Tok2Vec,
    *,
    width: int = 128,
    depth: int = 1,
    dropout: float = 0.2,
    max_words: int = 512,
    crf: bool = True,
    shortcut: bool = True,
    layout: bool = True,
    auxiliary: dict[str, int] | None = None,
) -> Model[Batch, Any]:
    """`depth` BiLSTM layers and a CRF, over windows of at most `max_words`.

    With `shortcut` the CRF also sees the words' vectors directly, and with `layout` where in the
    text they stand. `auxiliary` names the layer, from 1, that each of the further tasks "units"
    and "relations" feeds from.
    """
    for task, layer in (auxiliary or {}).items():
        if task not in AUXILIARY_TASKS or not 1 <= layer <= depth:
            raise ArgmineError(
                f"auxiliary cannot hold {task} = {layer}: it gives {' or '.join(AUXILIARY_TASKS)} "
                f"a layer from 1 to the depth, {depth}"
            )
    sizes = {"width": width, "depth": depth, "dropout": dropout}
    shim = LazyShim(
        Tagger, crf=crf, shortcut=shortcut, features=layout, auxiliary=auxiliary, **sizes
    )
    return make_head("argument_tagger", tok2vec, shim, window=max_words)
