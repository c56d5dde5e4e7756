"""The loss of a linear-chain conditional random field (Lafferty et al. 2001)."""

import torch
from torch import Tensor, nn

from .layers import length_mask

#: Stands for minus infinity, whose gradients are not numbers.
_FORBIDDEN = -1e9
#: A sum of rescaled probabilities counts as at least this, near the least that float32 holds.
_TINY = 1e-35
#: The most numbers that a batch's step matrices may have, for them all to be held at once.
_MAX_ENTRIES = 2**26


def crf_loss(emissions: Tensor, transitions: Tensor, tags: Tensor, lengths: Tensor) -> Tensor:
    """The negative log-likelihood of `tags` (batch, time), summed over the batch.

    `emissions` is (batch, time, tags) and `transitions` is (previous, next). Minus infinity
    forbids, in either; the gold tags must be allowed.
    """
    mask = length_mask(lengths)
    # Each step's peak is in the gold path's score and in the partition function, and so cancels.
    emissions = emissions - emissions.detach().amax(dim=2, keepdim=True)
    emitted = emissions.gather(2, tags[:, :, None]).squeeze(2).where(mask, 0).sum()
    stepped = transitions[tags[:, :-1], tags[:, 1:]].where(mask[:, 1:], 0).sum()
    is_small = emissions.numel() * len(transitions) <= _MAX_ENTRIES
    log_partition = _by_pairs if is_small and not emissions.is_cpu else _by_steps
    return log_partition(emissions, transitions, mask) - emitted - stepped


def _by_steps(emissions: Tensor, transitions: Tensor, mask: Tensor) -> Tensor:
    """The forward algorithm on rescaled probabilities: the least arithmetic, in a loop."""
    precision = torch.float64 if emissions.is_cpu else torch.float32  # not every GPU has float64
    step = transitions.to(precision).exp()
    totals = []
    state = None
    for emit in emissions.to(precision).exp().unbind(1):
        state = emit if state is None else (state @ step) * emit
        totals.append(state.sum(dim=1, keepdim=True).clamp(min=torch.finfo(precision).tiny))
        state = state / totals[-1]
    return torch.cat(totals, dim=1).log().where(mask, 0).sum().float()


def _by_pairs(emissions: Tensor, transitions: Tensor, mask: Tensor) -> Tensor:
    """Multiplies the steps' matrices pairwise in log space, in log2(time) rounds.

    That is more arithmetic in far fewer calls, as suits a GPU.
    """
    time, device = mask.shape[1], mask.device
    filler = 2 ** (time - 1).bit_length() - time
    emissions = nn.functional.pad(emissions.float().clamp(min=_FORBIDDEN), (0, 0, 0, filler))
    mask = nn.functional.pad(mask, (0, filler))
    # No tag comes before the first, so every row of its matrix is the same.
    is_later = (torch.arange(time + filler, device=device) > 0)[:, None, None]
    steps = emissions[:, :, None] + transitions.float().clamp(min=_FORBIDDEN).where(is_later, 0)
    identity = (1 - torch.eye(len(transitions), device=device)) * _FORBIDDEN
    steps = steps.where(mask[:, :, None, None], identity)
    while steps.shape[1] > 1:
        steps = _log_matmul(*steps.unflatten(1, (-1, 2)).unbind(2))
    return steps[:, 0, 0].logsumexp(dim=1).sum()


def _log_matmul(left: Tensor, right: Tensor) -> Tensor:
    rows, columns = left.detach().amax(-1, keepdim=True), right.detach().amax(-2, keepdim=True)
    product = (left - rows).exp() @ (right - columns).exp()
    return product.clamp(min=_TINY).log() + rows + columns
