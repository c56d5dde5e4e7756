"""Runs any transformer in torch, on any device, over padded batches of windows."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor

from .._nn.layers import padded_sizes, round_up
from .._text.windows import batch_by_length
from .hf import last_states, longest_input

#: Wordpieces in one pass. A CPU is fastest while a pass fits its cache, and pays for all padding.
#: A GPU pays mostly for each pass.
CPU_PIECES, GPU_PIECES = 1024, 32768
#: On a GPU, a batch's height is a multiple of this.
_GPU_ROWS = 8


class PaddedBatch(NamedTuple):
    #: The numbers of its windows, which are its first rows. Any further rows repeat the last.
    windows: list[int]
    rows: Tensor  # (rows, time): indices of pieces, among those of all windows
    mask: Tensor  # (rows, time): false for padding


def padded_batches(
    sizes: Sequence[int],
    device: torch.device,
    *,
    longest: int,
    budget: int | None = None,
    cpu_padding: int = 48,
) -> Iterator[PaddedBatch]:
    """Windows of similar length, in batches of about `budget` pieces and of few shapes.

    None is padded beyond `longest`. The default budget suits the device. On a CPU, at most
    `cpu_padding` of a batch's pieces are padding.
    """
    on_cpu = device.type == "cpu"
    budget = budget or (CPU_PIECES if on_cpu else GPU_PIECES)
    padded = [min(size, longest) for size in padded_sizes(sizes, device)]
    lengths = torch.tensor(sizes)
    starts = lengths.cumsum(0) - lengths
    for windows in batch_by_length(padded, budget, cpu_padding if on_cpu else budget // 4):
        height = len(windows) if on_cpu else round_up(len(windows), _GPU_ROWS)
        chosen = torch.tensor(windows)[torch.arange(height).clamp(max=len(windows) - 1), None]
        time = torch.arange(max(padded[windows[0]], sizes[windows[0]]))
        mask = time < lengths[chosen]
        rows = starts[chosen] + time.where(mask, 0)
        yield PaddedBatch(windows, rows.to(device), mask.to(device))


class Padded:
    def __init__(self, transformer: Any, budget: int | None = None) -> None:
        self._transformer, self._budget = transformer, budget

    def __call__(self, pieces: Tensor, sizes: Sequence[int]) -> Tensor:
        longest, found, order = longest_input(self._transformer), [], []
        batches = padded_batches(sizes, pieces.device, longest=longest, budget=self._budget)
        for windows, rows, mask in batches:
            states = last_states(self._transformer, pieces[rows], mask)
            own = slice(len(windows))
            found.append(states[own][mask[own]].float())
            order.append(rows[own][mask[own]])
        return torch.cat(found)[torch.cat(order).argsort()]
