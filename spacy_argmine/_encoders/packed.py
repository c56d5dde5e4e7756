"""Runs a BERT-like transformer in torch over windows laid end to end.

Only attention needs the windows apart. Every other layer reads them all as one matrix, so nothing
is padded to the longest window, and a short window does not cost a pass over the weights.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from .compiled import first_position

#: In bfloat16 a CPU compiles kernels for each new shape, so the matrix is filled up to one of few.
_STEP = 64


def run_packed(transformer: Any, pieces: Tensor, sizes: Sequence[int]) -> Tensor:
    """(pieces, width): the last states of Hugging Face's model, for windows of these `sizes`."""
    config, total = transformer.config, len(pieces)
    if torch.is_autocast_enabled(pieces.device.type) and (filler := -total % _STEP):
        pieces = torch.cat([pieces, pieces.new_zeros(filler)])
        sizes = [*sizes, filler]
    positions = torch.cat([torch.arange(size, device=pieces.device) for size in sizes])
    positions[total:] = 0
    states = transformer.embeddings(
        input_ids=pieces[None],
        position_ids=positions[None] + first_position(config.model_type, config.pad_token_id),
        token_type_ids=torch.zeros_like(pieces)[None],
    )[0]
    dropout = config.attention_probs_dropout_prob if transformer.training else 0.0
    for layer in transformer.encoder.layer:
        mixed = _attend(layer.attention.self, states, sizes, dropout)
        states = layer.attention.output(mixed, states)
        states = layer.output(layer.intermediate(states), states)
    last: Tensor = states[:total]
    return last


def _attend(attention: Any, states: Tensor, sizes: Sequence[int], dropout: float) -> Tensor:
    projected = (
        part(states).unflatten(1, (attention.num_attention_heads, -1)).split(sizes)
        for part in (attention.query, attention.key, attention.value)
    )
    mixed = (
        _attention(*(part.transpose(0, 1) for part in window), dropout=dropout)
        for window in zip(*projected, strict=True)
    )
    return torch.cat([window.transpose(0, 1).flatten(1) for window in mixed])


def _attention(query: Tensor, key: Tensor, value: Tensor, *, dropout: float) -> Tensor:
    """Each is (heads, pieces, width). In bfloat16 on a CPU, torch's fused kernel is the slower."""
    if not (query.is_cpu and torch.is_autocast_enabled("cpu")):
        parts = query[None], key[None], value[None]
        return nn.functional.scaled_dot_product_attention(*parts, dropout_p=dropout)[0]
    with torch.autocast("cpu", enabled=False):
        query, key, value = (part.bfloat16().contiguous() for part in (query, key, value))
        weights = (query * query.shape[2] ** -0.5 @ key.transpose(1, 2)).softmax(dim=2)
        return nn.functional.dropout(weights, dropout) @ value
