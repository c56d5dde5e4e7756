"""Turning a training checkpoint into a pipeline fit to hand out."""

from collections.abc import Mapping
from typing import Any

from spacy.language import Language
from spacy.util import load_model_from_config

from .._architectures.bridge import store_as_int8


def compact(trained: Language, meta: Mapping[str, Any]) -> Language:
    """A copy whose weights are those that int8 storage gives back.

    It holds nothing of the training run: no paths, and not the corpus's words, which a
    checkpoint keeps in its string store.
    """
    config = trained.config.copy()
    config["paths"] = dict.fromkeys(config["paths"])
    for _, pipe in trained.pipeline:
        if hasattr(pipe, "model"):
            store_as_int8(pipe.model)
    nlp = load_model_from_config(config)
    nlp.from_bytes(trained.to_bytes(exclude=["vocab"]), exclude=["vocab", "meta", "config"])
    nlp.meta.update(meta)
    return nlp
