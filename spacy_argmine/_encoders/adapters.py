"""Low-rank adapters (Hu et al. 2021) for a frozen transformer that is stored elsewhere."""

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch import Tensor, nn


class _LowRank(nn.Module):
    def __init__(self, inputs: int, outputs: int, rank: int) -> None:
        super().__init__()
        self.down = nn.Linear(inputs, rank, bias=False)
        self.up = nn.Linear(rank, outputs, bias=False)
        nn.init.zeros_(self.up.weight)

    def add_to(self, _: nn.Module, inputs: tuple[Tensor], output: Tensor) -> Tensor:
        return output + self.up(self.down(inputs[0]))


def linear_shapes(transformer: nn.Module) -> dict[str, list[int]]:
    return {
        name: [layer.in_features, layer.out_features]
        for name, layer in transformer.named_modules()
        if isinstance(layer, nn.Linear)
    }


class Adapters(nn.Module):
    """They are built from shapes alone, so they load before the transformer is at hand."""

    def __init__(self, shapes: Mapping[str, Sequence[int]], rank: int) -> None:
        super().__init__()
        self.names = sorted(shapes)
        self.layers: Any = nn.ModuleList(
            _LowRank(shapes[n][0], shapes[n][1], rank) for n in self.names
        )

    def attach(self, transformer: nn.Module) -> None:
        transformer.requires_grad_(False)
        for name, layer in zip(self.names, self.layers, strict=True):
            transformer.get_submodule(name).register_forward_hook(layer.add_to)

    def merged(self, weights: Mapping[str, Tensor]) -> dict[str, Tensor]:
        """The weights of a transformer that needs no adapters to compute the same."""
        changed = {
            f"{name}.weight": weights[f"{name}.weight"] + layer.up.weight @ layer.down.weight
            for name, layer in zip(self.names, self.layers, strict=True)
        }
        return {**weights, **changed}


class Adaptable(nn.Module):
    """Holds a transformer to fine-tune, or else adapters for one that is no part of its weights."""

    adapters: Adapters

    def __init__(self) -> None:
        super().__init__()
        # A list hides the transformer from `state_dict` and from the optimiser.
        self._borrowed: list[Any] = []

    @property
    def is_complete(self) -> bool:
        return hasattr(self, "transformer") or bool(self._borrowed)

    def borrow(self, transformer: Any) -> None:
        self.adapters.attach(transformer)
        self._borrowed = [transformer]

    def held(self) -> Any:
        return self._borrowed[0] if self._borrowed else self.transformer

    def transformer_on(self, device: torch.device) -> Any:
        transformer = self.held()
        if transformer.training != self.training or transformer.device != device:
            transformer.to(device).train(self.training)
        return transformer
