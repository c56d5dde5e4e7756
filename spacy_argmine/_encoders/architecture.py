"""A Hugging Face transformer as a spaCy tok2vec layer that reads paragraphs.

Unlike spacy-transformers' own layer, it feeds the transformer normalised text (so line
wrapping and typography change nothing), pads little, and can be stored as int8.
"""

import json
import zlib
from collections.abc import Callable
from typing import Any

from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model
from thinc.types import Floats2d

from .._bridge import Tok2Vec, get_shim, run_encoder
from .._errors import ArgmineError
from .adapters import linear_shapes
from .hf import layer_of, without_pooler
from .module import Encoder
from .pretrained import Pretrained, PretrainedShim, fetch_model, fetch_tokenizer
from .wordpieces import get_wordpiecer


@registry.architectures("spacy-argmine.ParagraphEncoder.v1")
def build_paragraph_encoder(
    name: str,
    *,
    revision: str | None = None,
    max_pieces: int = 256,
    join_paragraphs: bool = False,
    join_title: bool = True,
    piece_dropout: float = 0.0,
    freeze_embeddings: bool = True,
    adapter_rank: int = 0,
    frozen_layers: int = 0,
    mixed_precision: bool = False,
    int8_products: bool = False,
    reduce_range: bool = False,
    int8_training: bool = False,
    batch_pieces: int | None = None,
    transformer_config: dict[str, Any] | None = None,
) -> Tok2Vec:
    """`name` is a model on the Hugging Face Hub or a folder. It is read only to initialise.

    With an `adapter_rank` only adapters are trained and stored, and `name` is read again at
    first use. The lowest `frozen_layers` do not learn, which spares their backward pass.

    With `join_paragraphs`, as many paragraphs as fit in `max_pieces` are read together; without
    `join_title`, a title still stands alone. With `int8_products`, a BERT-like model is quantised
    when it predicts on a CPU, and with `int8_training` so is the frozen model under adapters when
    they train on one, with or without `mixed_precision`. `batch_pieces` is the number of wordpieces
    in one pass through torch; the default suits the device. `reduce_range` gives the quantised
    weights seven bits, which a CPU without VNNI multiplies much sooner.
    """
    if batch_pieces is not None and batch_pieces < 1:
        raise ArgmineError(f"`batch_pieces` must be at least 1, not {batch_pieces}")
    shim = PretrainedShim(
        Encoder,
        piece_dropout=piece_dropout,
        freeze_embeddings=freeze_embeddings,
        adapter_rank=adapter_rank,
        frozen_layers=frozen_layers,
        int8_products=int8_products,
        reduce_range=reduce_range,
        int8_training=int8_training,
        batch_pieces=batch_pieces,
    )
    shim.source = Pretrained(name, revision, transformer_config or {})
    shim.mixed_precision = mixed_precision
    model: Tok2Vec = Model(
        "paragraph_encoder",
        _forward,
        init=_init,
        dims={"nO": None},
        shims=[shim],
        attrs={
            "max_pieces": max_pieces,
            "join_paragraphs": join_paragraphs,
            "join_title": join_title,
            "tokenizer": "",
        },
    )
    shim.attrs = model.attrs
    return model


def _fetch(shim: Any) -> Any:
    from transformers import AutoModel  # slow to import

    return without_pooler(fetch_model(AutoModel, shim.source))


def _init(model: Tok2Vec, X: Any = None, Y: Any = None) -> None:
    if model.attrs["tokenizer"]:
        return
    shim: Any = get_shim(model)
    transformer = _fetch(shim)
    tokenizer = fetch_tokenizer(shim.source, transformer, model.attrs["max_pieces"])
    config = transformer.config.to_dict()
    config.pop("_name_or_path", None)
    sizes = {"config": json.dumps(config), "mask_id": tokenizer.mask_token_id}
    stored = tokenizer.backend_tokenizer.to_str()
    if shim.settings["adapter_rank"]:
        shapes, frozen = linear_shapes(transformer).items(), shim.settings["frozen_layers"]
        sizes["adapted"] = {n: shape for n, shape in shapes if layer_of(n) >= frozen}
        stored = zlib.compress(stored.encode())  # it would outweigh the adapters
    shim.build(sizes, transformer=transformer.train())
    model.attrs["tokenizer"] = stored
    model.set_dim("nO", transformer.config.hidden_size)


def _forward(
    model: Tok2Vec, docs: list[Doc], is_train: bool
) -> tuple[list[Floats2d], Callable[[list[Floats2d]], list[Doc]]]:
    module = get_shim(model).module
    if not module.is_complete:
        module.borrow(_fetch(get_shim(model)))
    wordpiecer = get_wordpiecer(model.attrs["tokenizer"], model.attrs["max_pieces"])
    inputs = wordpiecer(docs, model.attrs["join_paragraphs"], model.attrs["join_title"])
    if not len(inputs.pieces):
        return [model.ops.alloc2f(len(doc), module.width) for doc in docs], lambda _: []
    return run_encoder(model, docs, inputs, is_train)
