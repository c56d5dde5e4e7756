"""Runs a BERT-like transformer in torch on a CPU, over windows laid end to end.

Only attention needs the windows apart. Every other layer reads them all as one matrix, so nothing
is padded to the longest window, and a short window does not cost a pass over the weights.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from .._text.windows import pack
from .hf import Config, Layer, take_apart

#: Wordpieces in one pass.
_PIECES = 2048
#: In bfloat16 a CPU compiles kernels for each new shape, so the matrix is filled up to one of few.
_STEP = 64


class Packed:
    def __init__(self, config: Config, transformer: Any, budget: int | None = None) -> None:
        self._bert = take_apart(config, transformer.get_submodule)
        self._training: bool = transformer.training
        self._budget = budget or _PIECES

    def __call__(self, pieces: Tensor, sizes: Sequence[int]) -> Tensor:
        passes = [sizes[part.start : part.stop] for part in pack(sizes, max(self._budget, *sizes))]
        parts = pieces.split([sum(each) for each in passes])
        return torch.cat([self._run(*part) for part in zip(parts, passes, strict=True)]).float()

    def _run(self, pieces: Tensor, sizes: Sequence[int]) -> Tensor:
        bert, total = self._bert, len(pieces)
        if torch.is_autocast_enabled("cpu") and (filler := -total % _STEP):
            pieces = torch.cat([pieces, pieces.new_zeros(filler)])
            sizes = [*sizes, filler]
        positions = torch.cat([torch.arange(size) for size in sizes])
        positions[total:] = 0
        embedded = bert.words(pieces) + bert.segments(torch.zeros_like(pieces))
        states = self._drop(bert.norm(embedded + bert.positions(positions + bert.first_position)))
        for layer in bert.layers:
            mixed = layer.attention_output(self._attend(layer, states, sizes))
            states = layer.attention_norm(self._drop(mixed) + states)
            hidden = nn.functional.gelu(layer.hidden(states))
            states = layer.output_norm(self._drop(layer.output(hidden)) + states)
        return states[:total]

    def _drop(self, states: Tensor) -> Tensor:
        return nn.functional.dropout(states, self._bert.dropout, self._training)

    def _attend(self, layer: Layer[Any], states: Tensor, sizes: Sequence[int]) -> Tensor:
        dropout = self._bert.attention_dropout if self._training else 0.0
        projected = (
            part(states).unflatten(1, (self._bert.heads, -1)).split(sizes)
            for part in (layer.query, layer.key, layer.value)
        )
        mixed = (
            attention(*(part.transpose(0, 1) for part in window), dropout=dropout)
            for window in zip(*projected, strict=True)
        )
        return torch.cat([window.transpose(0, 1).flatten(1) for window in mixed])


def attention(query: Tensor, key: Tensor, value: Tensor, *, dropout: float) -> Tensor:
    """Scaled dot-product attention in one window. Each is (heads, pieces, width).

    Under autocast it is two plain bfloat16 products, which a CPU computes sooner than torch's
    fused kernel. The inputs may then be float32 too, as those from quantised layers are.
    """
    if not torch.is_autocast_enabled("cpu"):
        parts = query[None], key[None], value[None]
        return nn.functional.scaled_dot_product_attention(*parts, dropout_p=dropout)[0]
    with torch.autocast("cpu", enabled=False):
        query, key, value = (part.bfloat16().contiguous() for part in (query, key, value))
        weights = (query * query.shape[2] ** -0.5 @ key.transpose(1, 2)).softmax(dim=2)
        return nn.functional.dropout(weights, dropout) @ value
