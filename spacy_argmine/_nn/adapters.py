"""Low-rank adapters (Hu et al. 2021) for a frozen transformer that is stored elsewhere."""

from collections.abc import Mapping, Sequence
from typing import Any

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
