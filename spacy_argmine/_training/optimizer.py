"""AdamW with a learning rate of its own for the pretrained encoder."""

from collections.abc import Iterable
from typing import Any

import torch
from spacy.util import registry
from thinc.api import Optimizer, get_array_module
from torch.optim.adamw import adamw

from .._bridge import as_torch
from .._encoders.hf import PRETRAINED_PREFIXES


class TwoRateAdamW(Optimizer):
    """Uses torch's fused kernel, which takes a third of the time of Thinc's Adam.

    The moment estimates and the step counts are kept in Thinc's own tables.
    """

    def __init__(self, learn_rate: Any, encoder_factor: float, **settings: Any) -> None:
        super().__init__(learn_rate, use_averages=False, **settings)
        self._encoder_factor = encoder_factor
        self._updated: set[tuple[int, str]] = set()

    def step_schedules(self) -> None:
        super().step_schedules()
        self._updated.clear()

    def __call__(
        self, key: tuple[int, str], weights: Any, gradient: Any, *, lr_scale: float = 1.0
    ) -> tuple[Any, Any]:
        # `nlp.update` never steps the schedules, so a warm-up would hold the rate at 0 for ever.
        if key in self._updated:
            self.step_schedules()
        self._updated.add(key)
        if key not in self.mom1:
            zeros_like = get_array_module(weights).zeros_like
            self.mom1[key], self.mom2[key] = zeros_like(weights), zeros_like(weights)
        # These tensors share memory with the arrays, which are so updated in place.
        arrays = weights, gradient, self.mom1[key], self.mom2[key]
        parameter, grad, first_moment, second_moment = map(as_torch, arrays)
        step = torch.full((), float(self.nr_update[key]), device=parameter.device)
        self.nr_update[key] += 1
        if self.grad_clip:
            grad *= (self.grad_clip / grad.norm()).clamp(max=1.0)
        if key[1].startswith(PRETRAINED_PREFIXES):
            lr_scale *= self._encoder_factor
        adamw(
            [parameter],
            [grad],
            [first_moment],
            [second_moment],
            [],
            [step],
            fused=True,
            amsgrad=False,
            beta1=self.b1,
            beta2=self.b2,
            lr=self.learn_rate * lr_scale,
            weight_decay=self.L2 if parameter.ndim > 1 else 0.0,
            eps=self.eps,
            maximize=False,
        )
        grad.zero_()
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
