"""Decoding a linear-chain CRF, for a batch of padded sequences at once.

Shapes: `emissions` (batch, time, tags), `transitions` (previous, next), `lengths` (batch,).
Scores are logarithms, and minus infinity forbids.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.int64]


def viterbi(emissions: Floats, transitions: Floats, lengths: Ints) -> Ints:
    """(batch, time): the best tag sequences. Entries past a sequence's length mean nothing."""
    batch, time, _ = emissions.shape
    best = np.empty_like(emissions)
    best[:, 0] = emissions[:, 0]
    for t in range(1, time):
        # NumPy is quick at a maximum only over the first axis.
        steps = best[:, t - 1].T[:, :, None] + transitions[:, None]
        best[:, t] = np.ascontiguousarray(steps).max(axis=0) + emissions[:, t]
    path = np.zeros((batch, time + 1), dtype=np.int64)
    continues = np.arange(1, time + 1) < lengths[:, None]
    for t in reversed(range(time)):
        onward = np.where(continues[:, t, None], transitions.T[path[:, t + 1]], 0)
        path[:, t] = (best[:, t] + onward).argmax(axis=1)
    return path[:, :time]


def marginals(emissions: Floats, transitions: Floats, lengths: Ints) -> Floats:
    """(batch, time, tags): the probability of each tag, by the forward-backward algorithm."""
    time = emissions.shape[1]
    emit = np.exp((emissions - emissions.max(axis=2, keepdims=True)).astype(np.float64))
    step = np.exp((transitions - transitions.max()).astype(np.float64))
    forward, backward = emit.copy(), np.ones_like(emit)
    for t in range(1, time):
        forward[:, t] = _normalise((forward[:, t - 1] @ step) * emit[:, t])
    continues = np.arange(1, time) < lengths[:, None]
    for t in reversed(range(time - 1)):
        onward = _normalise((backward[:, t + 1] * emit[:, t + 1]) @ step.T)
        backward[:, t] = np.where(continues[:, t, None], onward, 1)
    return _normalise(forward * backward)


def _normalise(weights: Floats) -> Floats:
    return weights / (weights.sum(axis=-1, keepdims=True) + 1e-300)
