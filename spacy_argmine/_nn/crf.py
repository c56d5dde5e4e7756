"""The loss of a linear-chain conditional random field (Lafferty et al. 2001)."""

import torch
from torch import Tensor

from .layers import length_mask


def crf_loss(emissions: Tensor, transitions: Tensor, tags: Tensor, lengths: Tensor) -> Tensor:
    """The negative log-likelihood of `tags` (batch, time), summed over the batch.

    `emissions` is (batch, time, tags) and `transitions` is (previous, next). Minus infinity
    forbids, in either; the gold tags must be allowed.
    """
    mask = length_mask(lengths)
    emitted = emissions.gather(2, tags[:, :, None]).squeeze(2)[mask].sum()
    stepped = transitions[tags[:, :-1], tags[:, 1:]][mask[:, 1:]].sum()
    return _log_partition(emissions, transitions, mask) - emitted - stepped


def _log_partition(emissions: Tensor, transitions: Tensor, mask: Tensor) -> Tensor:
    """The forward algorithm on rescaled probabilities: one matrix product a step."""
    peaks = emissions.detach().amax(dim=2, keepdim=True)
    step = transitions.double().exp()
    totals = []
    state = None
    for emit in (emissions - peaks).double().exp().unbind(1):
        state = emit if state is None else (state @ step) * emit
        totals.append(state.sum(dim=1, keepdim=True))
        state = state / totals[-1]
    return (torch.cat(totals, dim=1).log() + peaks.squeeze(2))[mask].sum().float()
