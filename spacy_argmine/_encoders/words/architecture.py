"""Word vectors and a character CNN as a spaCy tok2vec layer."""

from collections.abc import Callable
from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model
from thinc.types import Floats2d

from ..._bridge import LazyShim, Tok2Vec, as_tensors, get_shim, run_encoder
from ..._doc.features import bucket
from ..._errors import ArgmineError
from ..._text.characters import plain
from .module import CHARACTERS, WordEncoder, WordInputs
from .vectors import look_up


@registry.architectures("spacy-argmine.WordEncoder.v1")
def build_word_encoder(
    *,
    own_width: int = 50,
    buckets: int = 8192,
    character_filters: int = 30,
    word_dropout: float = 0.0,
    width: int = 200,
    depth: int = 0,
    dropout: float = 0.2,
) -> Tok2Vec:
    """The pipeline's vectors, which stay fixed, beside trainable ones of `own_width`.

    Those are found by a hash, so a saved model holds no words. With a `depth`, that many BiLSTM
    layers of `width` follow. `word_dropout` blanks content words only, and never a stop word.
    """
    shim = LazyShim(
        WordEncoder,
        own_width=own_width,
        buckets=buckets,
        character_filters=character_filters,
        word_dropout=word_dropout,
        width=width,
        depth=depth,
        dropout=dropout,
    )
    return Model("word_encoder", _forward, init=_init, dims={"nO": None}, shims=[shim])


def _init(model: Tok2Vec, X: list[Doc], Y: Any = None) -> None:
    shim = get_shim(model)
    pretrained = X[0].vocab.vectors_length
    if not (pretrained or shim.settings["own_width"] or shim.settings["character_filters"]):
        raise ArgmineError("this encoder reads only word vectors: set initialize.vectors")
    shim.build({"pretrained_width": pretrained})
    model.set_dim("nO", shim.module.width, force=True)


def _forward(
    model: Tok2Vec, docs: list[Doc], is_train: bool
) -> tuple[list[Floats2d], Callable[[list[Floats2d]], list[Doc]]]:
    shim = get_shim(model)
    if not any(map(len, docs)):
        return [model.ops.alloc2f(0, shim.module.width) for _ in docs], lambda _: []
    keys, rows = np.unique(np.concatenate([d.to_array("ORTH") for d in docs]), return_inverse=True)
    vocab, width = docs[0].vocab, shim.cfg["sizes"]["pretrained_width"]
    words = [plain(vocab.strings[key]).strip() or " " for key in keys.tolist()]
    inputs = as_tensors(
        WordInputs,
        vectors=look_up(vocab, words, width) if width else np.zeros((len(words), 0), np.float32),
        buckets=[bucket(word.lower(), shim.settings["buckets"]) for word in words],
        is_content=[word[0].isalnum() and not vocab[word].is_stop for word in words],
        characters=[ord(character) % CHARACTERS for character in f" {' '.join(words)} "],
        word_of=[-1, *(n for i, word in enumerate(words) for n in (*[i] * len(word), -1))],
        words=rows,
        lengths=[len(doc) for doc in docs if len(doc)],
    )
    return run_encoder(model, docs, inputs, is_train)
