"""Grouping vectors of length 1, and matching them to given ones, in bounded memory."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
#: The group, or the key, of what fits none.
NONE = -1
#: Vectors that are linked at once. Time and memory grow with the square of this.
_CHUNK = 1500
#: A key moves towards this many of its surest matches, and half way if it has as many.
_FEEDBACK = 10
#: A match's lead is counted from its runner-up's cosine, or from this if that is less.
_LEAST_RIVAL = 0.2
_LEAD_WEIGHT = 2.0


class Matches(NamedTuple):
    keys: Ints  # (vectors,), or NONE
    #: The cosine plus a multiple of its lead over the next key's.
    strengths: Floats


def mean_cosine(vectors: Floats) -> float:
    """Of two different rows."""
    count, total = len(vectors), vectors.sum(axis=0, dtype=np.float64)
    return float(total @ total - count) / (count * (count - 1)) if count > 1 else 0.0


def levelled(vectors: Floats) -> Floats:
    """Rows whose products are cosines on the whole, but on which being typical earns nothing.

    Otherwise the vaguest statements, which are somewhat like all others, gather all in one group.
    """
    centre = vectors.mean(axis=0)
    return np.c_[vectors - centre, np.full(len(vectors), np.linalg.norm(centre), vectors.dtype)]


def apart_from(vectors: Floats, direction: Floats) -> Floats:
    """Rows of length 1 that have nothing of this direction, which is of length 1."""
    rest = vectors - np.outer(vectors @ direction, direction)
    return rest / np.linalg.norm(rest, axis=1, keepdims=True).clip(min=1e-9)


def group(vectors: Floats, threshold: float) -> Ints:
    """Average linkage: groups join while the mean product of their rows reaches `threshold`.

    Of more than `_CHUNK` rows, each chunk is first offered to the groups so far. What they do not
    take is linked with the latest rows that are still alone.
    """
    groups = np.full(len(vectors), NONE)
    sums, sizes = np.zeros((0, vectors.shape[1]), vectors.dtype), np.zeros(0, vectors.dtype)
    alone = np.zeros(0, dtype=int)
    chunks = -(-len(vectors) // _CHUNK)
    for first in range(chunks):
        rows = np.r_[first : len(vectors) : chunks, alone]  # strided, so a sample of the whole
        if len(sizes):
            products = vectors[rows] @ sums.T / sizes
            nearest, fits = products.argmax(axis=1), products.max(axis=1) >= threshold
            groups[rows[fits]] = nearest[fits]
            np.add.at(sums, nearest[fits], vectors[rows[fits]])
            np.add.at(sizes, nearest[fits], 1)
            rows = rows[~fits]
        found = [rows[members] for members in _link(vectors[rows], threshold)]
        for number, members in enumerate(found, len(sizes)):
            groups[members] = number
        sums = np.vstack([sums, *(vectors[members].sum(axis=0) for members in found)])
        sizes = np.r_[sizes, np.array(list(map(len, found)), sizes.dtype)]
        alone = rows[groups[rows] == NONE][:_CHUNK]
    return groups


def _link(vectors: Floats, threshold: float) -> list[Ints]:
    """The rows of each group of two or more."""
    from scipy.cluster.hierarchy import fcluster, linkage  # slow to import
    from scipy.spatial.distance import squareform

    if len(vectors) < 2:
        return []
    products = squareform(vectors @ vectors.T, checks=False)
    highest = products.max()
    labels = fcluster(linkage(highest - products, "average"), highest - threshold, "distance")
    return [np.flatnonzero(labels == label) for label in np.flatnonzero(np.bincount(labels) > 1)]


def match(vectors: Floats, keys: Floats, penalties: Floats, threshold: float) -> Matches:
    """Give each vector the nearest key, if their cosine less its penalty reaches `threshold`.

    Each key is first moved towards its surest matches (Rocchio's feedback), since a key point is
    terse and comments are not. `penalties` is (vectors, keys).
    """
    cosines = vectors @ keys.T - penalties
    first = _nearest(cosines)
    moved = keys.copy()
    for key in range(len(keys)):
        rows = np.flatnonzero((first.keys == key) & (cosines[:, key] >= threshold))
        surest = rows[np.argsort(-first.strengths[rows], kind="stable")[:_FEEDBACK]]
        moved[key] += vectors[surest].sum(axis=0) / _FEEDBACK
    moved /= np.linalg.norm(moved, axis=1, keepdims=True)
    second = _nearest(vectors @ moved.T - penalties)
    fits = cosines[np.arange(len(vectors)), second.keys] >= threshold
    return Matches(np.where(fits, second.keys, NONE), second.strengths)


def _nearest(cosines: Floats) -> Matches:
    best = cosines.max(axis=1)
    second = np.partition(cosines, -2, axis=1)[:, -2] if cosines.shape[1] > 1 else 0
    lead = best - np.maximum(second, _LEAST_RIVAL)
    return Matches(cosines.argmax(axis=1), best + _LEAD_WEIGHT * lead)
