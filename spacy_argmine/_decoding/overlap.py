"""Decoding for long spans, whose exact ends are uncertain: minimum Bayes risk by sampling.

A span scores the probability that the truth has one of its label that shares half of each.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .chain import Floats, Ints


class Candidate(NamedTuple):
    start: int
    end: int
    #: The number of its role in a `TagSet`.
    role: int
    probability: float


def sample_paths(emissions: Floats, transitions: Floats, count: int, seed: int = 0) -> Ints:
    """(count, time): tag sequences drawn from one CRF, whose `emissions` are (time, tags)."""
    emit = np.exp((emissions - emissions.max(axis=1, keepdims=True)).astype(np.float64))
    step = np.exp((transitions - transitions.max()).astype(np.float64))
    for t in reversed(range(len(emit) - 1)):
        emit[t] *= step @ emit[t + 1]
        emit[t] /= emit[t].sum()
    draws = np.random.default_rng(seed).random((len(emit), count, 1))
    paths = np.empty((len(emit), count), dtype=np.int64)
    for t, weights in enumerate(emit):
        totals = (step * weights).cumsum(axis=1)[paths[t - 1]] if t else weights.cumsum()[None]
        paths[t] = (totals <= draws[t] * totals[:, -1:]).sum(axis=1)
    return paths.T


def candidates(paths: Ints) -> list[Candidate]:
    """The sampled spans, the likeliest first. Of equals, that with the best mean overlap leads."""
    count, time = paths.shape
    is_edge = np.c_[(paths % 2 == 1) | (paths == 0), np.ones(count, dtype=bool)]
    edges, begins = np.flatnonzero(is_edge), np.argwhere(paths % 2 == 1)
    places = begins[:, 0] * (time + 1) + begins[:, 1]
    ends = edges[np.searchsorted(edges, places, side="right")] % (time + 1)
    spans = np.c_[begins[:, 1], ends, paths[begins[:, 0], begins[:, 1]] // 2]
    ranked = []
    for role in np.unique(spans[:, 2]).tolist():
        own, times = np.unique(spans[spans[:, 2] == role, :2], axis=0, return_counts=True)
        start, end = own.T
        shared = np.minimum(end[:, None], end) - np.maximum(start[:, None], start)
        overlap = shared / np.maximum((end - start)[:, None], end - start)
        matched = np.minimum((overlap >= 0.5) @ times / count, 1)
        merits = matched + np.where(overlap >= 0.5, overlap, 0) @ times / count
        ranked += [
            (-merit, Candidate(a, b, role, probability))
            for merit, (a, b), probability in zip(merits, own.tolist(), matched, strict=True)
        ]
    return [candidate for _, candidate in sorted(ranked)]


def choose(ranked: Sequence[Candidate], thresholds: Sequence[float]) -> list[Candidate]:
    """In text order: each that reaches its role's threshold, and overlaps no better one."""
    chosen: list[Candidate] = []
    for new in ranked:
        if new.probability >= thresholds[new.role] and not any(
            new.start < old.end and old.start < new.end for old in chosen
        ):
            chosen.append(new)
    return sorted(chosen)
