"""Frozen linear layers that are quantised to int8, forward and backward, while adapters train.

They need an x86 CPU. They take inputs of either precision and give float32, while under autocast
the adapters and attention around them compute in bfloat16.
"""

import platform
from typing import Any

import torch
from torch import Tensor, nn

from .._nn.hardware import has_vnni

_INPUT_LEVELS, _INPUT_ZERO = 127, 128


def has_int8_kernels() -> bool:
    return platform.machine() in ("x86_64", "AMD64") and torch.backends.mkldnn.is_available()


class _QuantisedMatrix:
    """Calling it gives `inputs @ weight.T + bias`. Each row of either has a scale of its own."""

    def __init__(self, weight: Tensor) -> None:
        # Without VNNI, the sum of two products must fit in sixteen bits.
        levels = 127 if has_vnni() else 63
        self._scales = weight.abs().amax(dim=1).clamp(min=1e-12) / levels
        self._zeros = torch.zeros(len(weight), dtype=torch.long)
        quantised = (weight / self._scales[:, None]).round().to(torch.int8).contiguous()
        self._packed = torch.ops.onednn.qlinear_prepack(quantised, None)

    def __call__(self, inputs: Tensor, bias: Tensor | None = None) -> Tensor:
        largest = torch.maximum(inputs.amax(-1, keepdim=True), -inputs.amin(-1, keepdim=True))
        scales = largest.clamp(min=1e-20) / _INPUT_LEVELS
        quantised = torch.addcdiv(torch.tensor(_INPUT_ZERO + 0.5), inputs, scales).to(torch.uint8)
        weights = self._packed, self._scales, self._zeros
        products: Tensor = torch.ops.onednn.qlinear_pointwise(
            quantised, 1.0, _INPUT_ZERO, *weights, None, 1.0, 0, torch.float32, "none", [], ""
        )
        if bias is None:
            return products.mul_(scales)
        return torch.addcmul(bias, products, scales, out=products)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, inputs: Tensor, layer: "Int8Linear") -> Tensor:
        ctx.layer = layer
        return layer.matrices()[0](inputs, layer.bias)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return ctx.layer.matrices()[1](gradient.contiguous()), None


class Int8Linear(nn.Module):
    """Stands in for a frozen `nn.Linear`. It is quantised only when it trains on a CPU.

    With `autocast` it gives the type that the layer would, for a model whose code counts on that.
    """

    def __init__(self, layer: nn.Linear, *, autocast: bool = False) -> None:
        super().__init__()
        self.weight, self.bias, self._autocast = layer.weight, layer.bias, autocast
        self._matrices: tuple[_QuantisedMatrix, _QuantisedMatrix] | None = None

    def matrices(self) -> tuple[_QuantisedMatrix, _QuantisedMatrix]:
        """For the forward pass, and for the backward."""
        if self._matrices is None:
            self._matrices = _QuantisedMatrix(self.weight), _QuantisedMatrix(self.weight.T)
        return self._matrices

    def forward(self, inputs: Tensor) -> Tensor:
        if not (self.training and inputs.is_cpu):
            return nn.functional.linear(inputs, self.weight, self.bias)
        products: Tensor = _Product.apply(inputs.float(), self)
        is_cast = self._autocast and torch.is_autocast_enabled("cpu")
        return products.to(torch.get_autocast_dtype("cpu")) if is_cast else products

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "_matrices": None}


def quantise_linear_layers(transformer: nn.Module, *, autocast: bool) -> None:
    if has_int8_kernels():
        for name, layer in list(transformer.named_modules()):
            if isinstance(layer, nn.Linear):
                transformer.set_submodule(name, Int8Linear(layer, autocast=autocast))
