"""Low-rank adapters (Hu et al. 2021) for a frozen transformer that is stored elsewhere."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from .._errors import ArgmineError

#: Values that are sampled from each of a transformer's tensors.
_SAMPLED = 4
#: How far they may differ: a copy that was stored in 16 bits is still the same encoder.
_RELATIVE, _ABSOLUTE = 2**-7, 1e-6


class Origin(NamedTuple):
    """The encoder that is named for some adapters, and what `sample_weights` gave in training."""

    name: str
    sample: Mapping[str, Sequence[float]]


def sample_weights(transformer: nn.Module) -> dict[str, list[float]]:
    """Enough of the weights to tell a transformer from any other, or from a fine-tuned self."""
    sample = {}
    for name, weights in transformer.named_parameters():
        # Steps of a large prime spread over both the rows and the columns.
        places = torch.arange(1, _SAMPLED + 1) * 2_147_483_647 % weights.numel()
        sample[name] = weights.detach().flatten()[places].tolist()
    return sample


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

    def fit(self, transformer: nn.Module) -> bool:
        """Whether it has each layer that they adapt, in the same shape."""
        modules = dict(transformer.named_modules())
        found = (getattr(modules.get(name), "weight", torch.empty(0)) for name in self.names)
        wanted = ((layer.up.out_features, layer.down.in_features) for layer in self.layers)
        return [weight.shape for weight in found] == list(wanted)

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
    #: What a borrowed transformer is checked against.
    origin: Origin | None = None

    def __init__(self) -> None:
        super().__init__()
        # A list hides the transformer from `state_dict` and from the optimiser.
        self._borrowed: list[Any] = []

    @property
    def is_complete(self) -> bool:
        return hasattr(self, "transformer") or bool(self._borrowed)

    def borrow(self, transformer: Any) -> None:
        if self.origin is not None and not self._was_trained_on(transformer, self.origin):
            raise ArgmineError(
                f"the encoder {self.origin.name} is not the one that this model's adapters were "
                "trained on: set `name` and `revision` to that one"
            )
        self.adapters.attach(transformer)
        self._borrowed = [transformer]

    def _was_trained_on(self, transformer: Any, origin: Origin) -> bool:
        sample = sample_weights(transformer) if origin.sample else {}
        names = sorted(sample.keys() & origin.sample.keys())
        found, wanted = (torch.tensor([each[n] for n in names]) for each in (sample, origin.sample))
        return self.adapters.fit(transformer) and torch.allclose(
            found, wanted, _RELATIVE, _ABSOLUTE
        )

    def held(self) -> Any:
        return self._borrowed[0] if self._borrowed else self.transformer

    def transformer_on(self, device: torch.device) -> Any:
        transformer = self.held()
        if transformer.training != self.training or transformer.device != device:
            transformer.to(device).train(self.training)
        return transformer
