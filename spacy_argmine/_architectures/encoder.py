"""A Hugging Face transformer as a spaCy tok2vec layer that reads paragraphs.

Unlike spacy-transformers' own layer, it feeds the transformer normalised text (so line
wrapping and typography change nothing), pads little, and can be stored as int8.
"""

import json
from collections.abc import Callable
from typing import Any

from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model
from thinc.types import Floats2d

from .._errors import ArgmineError
from .._nn.encoder import Encoder
from .bridge import LazyShim, Tok2Vec, get_shim, run_encoder
from .wordpieces import get_wordpiecer


@registry.architectures("spacy-argmine.ParagraphEncoder.v1")
def build_paragraph_encoder(
    name: str,
    *,
    revision: str | None = None,
    max_pieces: int = 256,
    piece_dropout: float = 0.0,
    freeze_embeddings: bool = True,
    transformer_config: dict[str, Any] | None = None,
) -> Tok2Vec:
    """`name` is a model on the Hugging Face Hub or a folder. It is read only to initialise."""
    shim = LazyShim(Encoder, piece_dropout=piece_dropout, freeze_embeddings=freeze_embeddings)
    source = {"name": name, "revision": revision, "overrides": transformer_config or {}}
    return Model(
        "paragraph_encoder",
        _forward,
        init=_init,
        dims={"nO": None},
        shims=[shim],
        attrs={"source": source, "max_pieces": max_pieces, "tokenizer": ""},
    )


def _init(model: Tok2Vec, X: Any = None, Y: Any = None) -> None:
    from transformers import AutoModel, AutoTokenizer  # slow to import

    if model.attrs["tokenizer"]:
        return
    name, revision, overrides = (
        model.attrs["source"][k] for k in ("name", "revision", "overrides")
    )
    tokenizer: Any = AutoTokenizer.from_pretrained(name, revision=revision)
    transformer = AutoModel.from_pretrained(name, revision=revision, **overrides).float()
    limit = min(tokenizer.model_max_length, transformer.config.max_position_embeddings)
    if model.attrs["max_pieces"] > limit:
        raise ArgmineError(f"{name} reads at most {limit} wordpieces: lower max_pieces")
    config = transformer.config.to_dict()
    config.pop("_name_or_path", None)
    sizes = {"config": json.dumps(config), "mask_id": tokenizer.mask_token_id}
    get_shim(model).build(sizes, transformer=transformer.train())
    model.attrs["tokenizer"] = tokenizer.backend_tokenizer.to_str()
    model.set_dim("nO", transformer.config.hidden_size)


def _forward(
    model: Tok2Vec, docs: list[Doc], is_train: bool
) -> tuple[list[Floats2d], Callable[[list[Floats2d]], list[Doc]]]:
    width = get_shim(model).module.width
    inputs = get_wordpiecer(model.attrs["tokenizer"], model.attrs["max_pieces"])(docs)
    if not len(inputs.pieces):
        return [model.ops.alloc2f(len(doc), width) for doc in docs], lambda _: []
    return run_encoder(model, docs, inputs, is_train)
