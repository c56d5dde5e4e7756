"""The embedder's registered model."""

import json
from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import chain
from typing import Any

import torch
from spacy.util import registry
from thinc.api import Model
from tokenizers import Tokenizer

from ..._bridge import LazyShim, PairBatch, as_tensors, get_shim
from ..._encoders.hf import without_pooler
from ..._encoders.module import EncoderInputs
from ..._encoders.pretrained import Pretrained, fetch_model, fetch_tokenizer
from ..._errors import ArgmineError
from .module import Embedded, Embedder

EmbedderModel = Model[PairBatch, Embedded]


@registry.architectures("spacy-argmine.Embedder.v1")
def build_embedder(
    name: str,
    *,
    revision: str | None = None,
    max_pieces: int = 256,
    width: int = 128,
    frozen_layers: int = 0,
    mixed_precision: bool = False,
    int8_products: bool = False,
    batch_pieces: int | None = None,
    transformer_config: dict[str, Any] | None = None,
) -> EmbedderModel:
    """`name` is a model on the Hugging Face Hub or a folder. It is read only to initialise.

    Its word embeddings and its lowest `frozen_layers` do not learn. `width` is that of the labels'
    hidden layer. A text over `max_pieces` is read in windows, and its vector is the mean of all.
    The other settings are those of `ParagraphEncoder.v1`.
    """
    shim = LazyShim(
        Embedder,
        width=width,
        frozen_layers=frozen_layers,
        int8_products=int8_products,
        batch_pieces=batch_pieces,
    )
    shim.mixed_precision = mixed_precision
    model: EmbedderModel = Model(
        "statement_embedder",
        _forward,
        init=partial(_init, Pretrained(str(name), revision, transformer_config or {})),
        dims={"nO": None},
        shims=[shim],
        attrs={"max_pieces": max_pieces, "stance": None, "tokenizer": ""},
    )
    shim.attrs = model.attrs
    return model


def _init(source: Pretrained, model: EmbedderModel, X: Any = None, Y: Any = None) -> None:
    from transformers import AutoModel  # slow to import

    transformer = without_pooler(fetch_model(AutoModel, source))
    tokenizer = fetch_tokenizer(source, transformer, model.attrs["max_pieces"])
    config = transformer.config.to_dict()
    config.pop("_name_or_path", None)
    sizes = {"labels": model.get_dim("nO"), "stance": model.attrs["stance"]}
    get_shim(model).build({"config": json.dumps(config), **sizes}, transformer=transformer.train())
    model.attrs["tokenizer"] = tokenizer.backend_tokenizer.to_str()


def _forward(model: EmbedderModel, batch: PairBatch, is_train: bool) -> tuple[Embedded, Any]:
    """Each distinct string is read once, however many pairs it is in."""
    if not model.attrs["tokenizer"]:
        raise ArgmineError("the model has no weights yet: call nlp.initialize() or load it")
    strings = chain((p.text for p in batch.pairs), (p.topic for p in batch.pairs if p.topic))
    numbers = {text: number for number, text in enumerate(dict.fromkeys(strings))}
    pairs = [(numbers[p.text], numbers[p.topic] if p.topic else -1) for p in batch.pairs]
    texts = _windows(list(numbers), model.attrs["tokenizer"], model.attrs["max_pieces"])
    embedded = get_shim(model).run(texts, torch.tensor(pairs), is_train=is_train)
    return embedded, torch.Tensor.backward


def _windows(texts: Sequence[str], stored: str, max_pieces: int) -> EncoderInputs:
    pieces: list[int] = []
    lengths, ranges = [], []
    tokenizer = _get_tokenizer(stored)
    room = max_pieces - tokenizer.num_special_tokens_to_add(False)
    for encoding in tokenizer.encode_batch(texts, add_special_tokens=False):
        start = len(pieces)
        encoding.truncate(room)
        for part in (encoding, *encoding.overflowing):
            window = tokenizer.post_process(part).ids
            pieces += window
            lengths.append(len(window))
        ranges += [(start, len(pieces)), (start, start + 1)]
    return as_tensors(
        EncoderInputs, pieces=pieces, is_text=[True] * len(pieces), lengths=lengths, ranges=ranges
    )


@lru_cache(maxsize=4)
def _get_tokenizer(stored: str) -> Any:
    """Kept outside the model, so that pickling a pipeline need not pickle a tokenizer."""
    tokenizer = Tokenizer.from_str(stored)
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.encode_special_tokens = True  # "[SEP]" in a user's text is text
    return tokenizer
