"""The models of the pipes that predict graphs."""

from typing import Any

from spacy.util import registry
from thinc.api import Model

from .._decoding.tags import AUXILIARY_TASKS
from .._errors import ArgmineError
from .._nn.detector import Detector
from .._nn.linker import Linker, LocalLinker
from .._nn.lstm_er import LstmEr
from .._nn.parser import Parser
from .._nn.projection import Projection
from .._nn.tagger import Tagger
from .bridge import Batch, LazyShim, Tok2Vec, make_head

MAX_UNITS = 48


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


@registry.architectures("spacy-argmine.Detector.v1")
def build_detector(
    tok2vec: Tok2Vec, *, width: int = 160, dropout: float = 0.2
) -> Model[Batch, Any]:
    """A BiLSTM over all the sentences of a text."""
    shim = LazyShim(Detector, width=width, dropout=dropout)
    return make_head("argument_detector", tok2vec, shim, window=0)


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


@registry.architectures("spacy-argmine.Projection.v1")
def build_projection(tok2vec: Tok2Vec) -> Model[Batch, Any]:
    """A linear map from each word's vector to that of the distiller's teacher."""
    return make_head("argument_distiller", tok2vec, LazyShim(Projection), window=0)
