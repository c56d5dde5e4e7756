"""spacy-transformers' own encoder, made to stay offline and to lose no token.

Its span getters count spaCy tokens. When a span then has too many wordpieces, its last
tokens silently get zero vectors. No tokenizer makes more pieces than a text has bytes.
"""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span
from spacy.util import registry
from thinc.api import Model

from .._doc.layout import Gap, get_layout
from .._text.windows import cut


@registry.architectures("spacy-argmine.Transformer.v1")
def build_transformer(
    name: str,
    get_spans: Callable[..., Any],
    tokenizer_config: dict[str, Any] | None = None,
    transformer_config: dict[str, Any] | None = None,
    mixed_precision: bool = False,
    grad_scaler_config: dict[str, Any] | None = None,
) -> Model[Any, Any]:
    """spacy-transformers.TransformerModel.v3, but it fetches no kernels from the Hub on a GPU."""
    model: Model[Any, Any] = registry.architectures.get("spacy-transformers.TransformerModel.v3")(
        name,
        get_spans,
        dict(tokenizer_config or {}),
        dict(transformer_config or {}),
        mixed_precision,
        dict(grad_scaler_config or {}),
    )
    model.attrs["set_transformer"] = partial(_without_kernels, model.attrs["set_transformer"])
    return model


def _without_kernels(set_transformer: Callable[..., None], model: Any, loaded: Any) -> None:
    # USE_HUB_KERNELS would do too, but it breaks the models that the process has loaded already.
    loaded.transformer.use_kernels = False
    set_transformer(model, loaded)


@registry.misc("spacy-argmine.BoundedSpans.v1")
def make_span_getter(max_bytes: int = 500) -> Callable[[Iterable[Doc]], list[list[Span]]]:
    """Spans that cover each Doc, cut between paragraphs or sentences where possible."""
    return partial(_get_spans, max_bytes=max_bytes)


def _get_spans(docs: Iterable[Doc], *, max_bytes: int) -> list[list[Span]]:
    return [_split(doc, max_bytes) for doc in docs]


def _split(doc: Doc, max_bytes: int) -> list[Span]:
    layout = get_layout(doc)
    offsets = np.cumsum([0, *(len(token.text_with_ws.encode("utf-8")) for token in doc)])
    strength = np.zeros(offsets[-1], dtype=np.int64)
    strength[offsets[:-1]] = Gap.WORD
    strength[offsets[layout.tokens]] = layout.gaps
    ranges = [np.searchsorted(offsets, window) for window in cut(strength.tolist(), max_bytes)]
    return [doc[start:end] for start, end in ranges if start < end]
