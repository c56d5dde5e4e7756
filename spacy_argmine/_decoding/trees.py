"""The highest-scoring forest over a set of nodes (Chu and Liu 1965; Edmonds 1967)."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

ROOT = -1


def find_cycles(heads: Sequence[int]) -> list[list[int]]:
    """Every cycle among nodes that each point to one head, or to `ROOT`."""
    visited_from = [-1] * len(heads)
    cycles = []
    for origin in range(len(heads)):
        node, trail = origin, []
        while node != ROOT and visited_from[node] < 0:
            visited_from[node] = origin
            trail.append(node)
            node = heads[node]
        if node != ROOT and visited_from[node] == origin:
            cycles.append(trail[trail.index(node) :])
    return cycles


def best_forest(scores: NDArray[np.floating[Any]]) -> list[int]:
    """Each node's head, or `ROOT`, in the best forest.

    `scores[i, j]` scores j as the head of i, and may be minus infinity. The diagonal
    scores i as a root, and must be finite.
    """
    choices = scores.argmax(axis=1).tolist()
    heads = [ROOT if head == node else head for node, head in enumerate(choices)]
    cycles = find_cycles(heads)
    if not cycles:
        return heads
    # Contract one cycle into a node that stands last, solve that problem, and expand again.
    cycle = np.array(cycles[0])
    rest = np.setdiff1d(np.arange(len(scores)), cycle)
    merged = len(rest)
    entering = scores[np.ix_(rest, cycle)]
    leaving = np.column_stack([scores[np.ix_(cycle, rest)], scores[cycle, cycle]])
    leaving -= scores[cycle].max(axis=1, keepdims=True)
    smaller = np.empty((merged + 1, merged + 1))
    smaller[:merged, :merged] = scores[np.ix_(rest, rest)]
    smaller[:merged, merged] = entering.max(axis=1)
    smaller[merged] = leaving.max(axis=0)
    for node, head in enumerate(best_forest(smaller)):
        source = rest[node] if node < merged else cycle[leaving[:, head].argmax()]
        if head == merged:
            heads[source] = int(cycle[entering[node].argmax()])
        else:
            heads[source] = ROOT if head == ROOT else int(rest[head])
    return heads
