"""Layers that several models share."""

from collections.abc import Callable, Sequence
from itertools import accumulate
from math import log
from typing import NamedTuple

import torch
from torch import Tensor, nn

_MEMORY = 20
#: A CPU predicts for about this many items at a time, as an LSTM's gates take much memory.
_HELD_ITEMS = 2**13
#: So many word vectors fit a CPU's cache.
_CACHED_ROWS = 512


class Rows(NamedTuple):
    """`matrix[rows]`, which for a long text is too large to be copied whole."""

    matrix: Tensor
    rows: Tensor


def map_rows(function: Callable[[Tensor], Tensor], vectors: Tensor | Rows) -> Tensor:
    """`function` treats each row by itself."""
    if isinstance(vectors, Tensor):
        return function(vectors)
    parts = vectors.rows.split(_CACHED_ROWS if vectors.matrix.is_cpu else len(vectors.rows))
    return torch.cat([function(vectors.matrix.index_select(0, part)) for part in parts])


def pool_ranges(vectors: Tensor | Rows, ranges: Tensor) -> Tensor:
    """The mean of `vectors[start:end]` for each range, (..., 2) to (..., width). Empty is 0."""
    starts, ends = ranges.reshape(-1, 2).unbind(1)
    sizes = ends - starts
    offsets = sizes.cumsum(0) - sizes
    shifts = torch.repeat_interleave(starts - offsets, sizes)
    rows = torch.arange(len(shifts), device=shifts.device) + shifts
    if isinstance(vectors, Rows):
        rows, vectors = vectors.rows[rows], vectors.matrix
    means = nn.functional.embedding_bag(rows, vectors, offsets, mode="mean")
    return means.reshape(*ranges.shape[:-1], vectors.shape[1])


def pad(rows: Tensor, lengths: Tensor, value: float = 0) -> Tensor:
    """Consecutive sequences (total, ...) as a padded batch (batch, time, ...)."""
    mask = length_mask(lengths)
    padded = rows.new_full((*mask.shape, *rows.shape[1:]), value)
    padded[mask] = rows
    return padded


def length_mask(lengths: Tensor) -> Tensor:
    """(batch, time): true where a padded batch holds an item."""
    return torch.arange(int(lengths.max()), device=lengths.device) < lengths[:, None]


def padded_sizes(sizes: Sequence[int], device: torch.device) -> list[int]:
    """Lengths rounded up to few, where kernels are chosen or compiled anew for each shape.

    That is so on a GPU, and on a CPU in bfloat16.
    """
    on_cpu = 8 if torch.is_autocast_enabled("cpu") else 1
    return [round_up(size, on_cpu if device.type == "cpu" else 32) for size in sizes]


def round_up(size: int, step: int) -> int:
    return -(-size // step) * step


def biaffine_weight(width: int) -> nn.Parameter:
    """The weight for `biaffine`. Its last row scores a target whatever the source."""
    return nn.Parameter(torch.zeros(width + 1, width))


def biaffine(sources: Tensor, weight: Tensor, targets: Tensor) -> Tensor:
    """The score of each arc (Dozat and Manning 2017), (batch, sources, targets).

    `sources` and `targets` are (batch, time, width), and pass through a GELU first. It is a
    function and not a module, so that the weight's key is for its owner to choose.
    """
    sources = nn.functional.pad(nn.functional.gelu(sources), (0, 1), value=1.0)
    return sources @ weight @ nn.functional.gelu(targets).transpose(1, 2)


class FeatureEmbedding(nn.Module):
    """Sums an embedding for each column of integer features, (..., columns) to (..., width)."""

    offsets: Tensor

    def __init__(self, sizes: Sequence[int], width: int) -> None:
        super().__init__()
        self.table = nn.Embedding(sum(sizes), width)
        nn.init.normal_(self.table.weight, std=0.1)
        offsets = torch.tensor([0, *accumulate(sizes)][:-1])
        self.register_buffer("offsets", offsets, persistent=False)

    def forward(self, features: Tensor) -> Tensor:
        rows = features + self.offsets
        if self.training:
            return self.table(rows).sum(dim=-2)
        # For a long text, a vector for each column would outweigh all else.
        sums = nn.functional.embedding_bag(rows.flatten(0, -2), self.table.weight, mode="sum")
        return sums.unflatten(0, rows.shape[:-1])


class ResidualBiLSTM(nn.Module):
    """Adds context to a padded batch (batch, time, width). Padding never reaches an item.

    The backward direction runs over each sequence reversed in place. Packed sequences would
    do the same, but they miss PyTorch's fused CPU kernel.

    Without `shortcut`, the inputs reach the output only through the first layer, and the forget
    gates start open for up to `_MEMORY` steps (Tallec and Ollivier 2018). Static word vectors
    need that: given a way round the LSTM, a model learns its training texts' words by heart.
    """

    def __init__(self, width: int, depth: int, dropout: float, shortcut: bool = True) -> None:
        super().__init__()
        sizes = (width // 2, width - width // 2)
        self.ahead, self.back = (
            nn.ModuleList(nn.LSTM(width, size, batch_first=True) for _ in range(depth))
            for size in sizes
        )
        self.dropout = nn.Dropout(dropout)
        self.shortcut = shortcut
        for layer in () if shortcut else (*self.ahead, *self.back):
            write, forget, _, _ = layer.get_parameter("bias_ih_l0").data.chunk(4)
            write.zero_()
            forget.uniform_(0, log(_MEMORY))

    def forward(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        return self.layers(inputs, lengths)[-1]

    def layers(self, inputs: Tensor, lengths: Tensor) -> list[Tensor]:
        """The inputs, and the states after each layer."""
        step = max(_HELD_ITEMS // inputs.shape[1], 1)
        if self.training or not inputs.is_cpu or len(inputs) <= step:
            return self._layers(inputs, lengths)
        found = [inputs, *(torch.empty_like(inputs) for _ in self.ahead)]
        for start in range(0, len(inputs), step):
            part = slice(start, start + step)
            computed = self._layers(inputs[part], lengths[part])
            for whole, states in zip(found[1:], computed[1:], strict=True):
                whole[part] = states
        return found

    def _layers(self, inputs: Tensor, lengths: Tensor) -> list[Tensor]:
        found = [inputs]
        time = torch.arange(inputs.shape[1], device=inputs.device)
        rows = torch.arange(len(inputs), device=inputs.device)[:, None]
        flip = (lengths[:, None] - 1 - time) % inputs.shape[1]
        for ahead, back in zip(self.ahead, self.back, strict=True):
            dropped = self.dropout(found[-1])
            states = torch.cat([ahead(dropped)[0], back(dropped[rows, flip])[0][rows, flip]], dim=2)
            found.append(found[-1] + states if self.shortcut or len(found) > 1 else states)
        return found
