"""Dynamic loss scaling, without which small gradients vanish in float16."""

from collections.abc import Sequence

import torch
from torch import Tensor

#: Losses here are sums and not means, so the scale starts lower than is usual.
_START, _GROWTH_STEPS = 2.0**8, 1000


class GradientScaler:
    """Scales the gradient where it enters a module, as Thinc never sees one loss."""

    def __init__(self) -> None:
        self.scale = _START
        self._is_scaled = False
        self._good_steps = 0

    def watch(self, output: Tensor) -> Tensor:
        """A float32 copy of the module's output, whose gradient is scaled on its way in."""
        output = output.to(torch.float32, copy=True)
        if output.requires_grad:
            output.register_hook(self._enlarge)
        return output

    def _enlarge(self, gradient: Tensor) -> Tensor:
        self._is_scaled = True
        return gradient * self.scale

    def unscale(self, gradients: Sequence[Tensor]) -> bool:
        """Undo the scaling in place. False means an overflow: the update must be skipped."""
        if not (self._is_scaled and gradients):
            return True
        self._is_scaled = False
        is_finite = bool(
            torch.stack([g.div_(self.scale).sum() for g in gradients]).isfinite().all()
        )
        self._good_steps = self._good_steps + 1 if is_finite else 0
        if not is_finite:
            self.scale /= 2
        elif self._good_steps % _GROWTH_STEPS == 0:
            self.scale *= 2
        return is_finite
