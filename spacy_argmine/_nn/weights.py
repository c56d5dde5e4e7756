"""Weights as safetensors bytes, optionally with the large matrices stored as int8."""

from collections.abc import Mapping
from typing import Any

import torch
from safetensors.torch import load, save
from torch import Tensor, nn

from .._errors import ArgmineError

_SCALE = ":scale"
#: Smaller tensors save next to nothing, and include the ones most sensitive to quantisation.
_MIN_QUANTISED = 2**14


def quantise_rows(matrix: Tensor) -> tuple[Tensor, Tensor]:
    """Each row as int8, at 255 levels of its own range, and a column of the rows' scales."""
    scale = matrix.abs().amax(dim=1, keepdim=True).clamp(min=1e-12) / 127
    return (matrix / scale).round().to(torch.int8), scale


def coarsen(module: nn.Module, levels: int) -> None:
    """Round each row of the large matrices, embeddings apart, to `levels` steps on each side of 0.

    They are still stored as int8, but an archive then needs fewer bits for each.
    """
    if not 1 <= levels <= 127:
        raise ArgmineError("`levels` must be from 1 to 127")
    for name, matrix in module.state_dict().items():
        if matrix.ndim == 2 and matrix.numel() >= _MIN_QUANTISED and "embeddings" not in name:
            step = matrix.abs().amax(dim=1, keepdim=True).clamp(min=1e-12) / levels
            matrix.copy_((matrix / step).round() * step)


def dump_weights(state: Mapping[str, Tensor], *, int8: bool) -> bytes:
    tensors = {}
    for name, stored in state.items():
        tensor = stored.detach().to("cpu", copy=True).contiguous()
        is_large_matrix = tensor.ndim == 2 and tensor.numel() >= _MIN_QUANTISED
        if int8 and is_large_matrix and tensor.is_floating_point():
            tensor, tensors[name + _SCALE] = quantise_rows(tensor)
        tensors[name] = tensor
    return save(tensors)


def load_weights(data: bytes, shared: Mapping[str, Tensor] | None = None) -> dict[str, Tensor]:
    """`shared` are tensors that were taken out of `data` to be stored elsewhere."""
    tensors = {**load(data), **(shared or {})}
    for name in [name for name in tensors if name.endswith(_SCALE)]:
        matrix = name.removesuffix(_SCALE)
        tensors[matrix] = tensors[matrix].float().mul_(tensors.pop(name))
    return tensors


class StoredWeights(nn.Module):
    """Stands in for a module that is slow to build: it keeps whatever is loaded into it."""

    def _load_from_state_dict(self, state_dict: Any, prefix: str, *args: Any, **kw: Any) -> None:
        for key in (key for key in state_dict if key.startswith(prefix)):
            name, is_deeper, _ = key.removeprefix(prefix).partition(".")
            if not is_deeper:
                self.register_parameter(name, nn.Parameter(state_dict[key], requires_grad=False))
            elif not hasattr(self, name):
                self.add_module(name, StoredWeights())
        super()._load_from_state_dict(state_dict, prefix, *args, **kw)
