"""AdamW with a learning rate of its own for the pretrained encoder."""

from collections.abc import Iterable
from typing import Any

import torch
from spacy.util import registry
from thinc.api import Optimizer, xp2torch
from torch.optim.adamw import adamw

#: How the parameter names of Hugging Face models begin. No head's names begin so.
_PRETRAINED = ("transformer.", "embeddings.", "encoder.", "layers.", "final_norm.", "pooler.")


class TwoRateAdamW(Optimizer):
    """Uses torch's fused kernel, which takes a third of the time of Thinc's Adam."""

    def __init__(self, learn_rate: Any, encoder_factor: float, **settings: Any) -> None:
        super().__init__(learn_rate, use_averages=False, **settings)
        self._encoder_factor = encoder_factor
        self._state: dict[tuple[int, str], list[torch.Tensor]] = {}

    def __call__(
        self, key: tuple[int, str], weights: Any, gradient: Any, *, lr_scale: float = 1.0
    ) -> tuple[Any, Any]:
        # These tensors share memory with the arrays, which are so updated in place.
        values, gradients = xp2torch(weights), xp2torch(gradient)
        if key not in self._state:
            steps = torch.zeros((), device=values.device)
            self._state[key] = [torch.zeros_like(values), torch.zeros_like(values), steps]
        mean, variance, steps = self._state[key]
        if self.grad_clip:
            gradients *= (self.grad_clip / gradients.norm()).clamp(max=1.0)
        if key[1].startswith(_PRETRAINED):
            lr_scale *= self._encoder_factor
        adamw(
            [values],
            [gradients],
            [mean],
            [variance],
            [],
            [steps],
            fused=True,
            amsgrad=False,
            beta1=self.b1,
            beta2=self.b2,
            lr=self.learn_rate * lr_scale,
            weight_decay=self.L2 if values.ndim > 1 else 0.0,
            eps=self.eps,
            maximize=False,
        )
        gradients.zero_()
        return weights, gradient


@registry.optimizers("spacy-argmine.AdamW.v1")
def make_adamw(
    learn_rate: float | Iterable[float] = 0.001,
    *,
    encoder_factor: float = 0.1,
    weight_decay: float = 0.01,
    grad_clip: float = 1.0,
) -> Optimizer:
    """A pretrained transformer learns at `encoder_factor` times `learn_rate`."""
    return TwoRateAdamW(learn_rate, encoder_factor, L2=weight_decay, grad_clip=grad_clip)
