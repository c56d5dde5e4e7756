"""Choosing whose side each unit of a forest is on, together with the signs of its links."""

from collections.abc import Sequence

import numpy as np

from .structure import Floats
from .trees import ROOT


def best_sides(sides: Floats, links: Floats, heads: Sequence[int]) -> list[int]:
    """0 for each unit on the writer's side and 1 for the others, with the highest sum of scores.

    `sides` (units, 2) scores a unit's being on each side. `links` (units, 2) scores its being on
    the side of its head, and on the other; a root's row is not read.
    """
    order = [unit for unit, head in enumerate(heads) if head == ROOT]
    for unit in order:  # which grows, so that each head precedes its sources
        order += [source for source, head in enumerate(heads) if head == unit]
    below = sides.astype(np.float64)
    given_head = {}
    for unit in reversed(order):
        if heads[unit] != ROOT:
            given_head[unit] = below[unit] + np.array([links[unit], links[unit, ::-1]])
            below[heads[unit]] += given_head[unit].max(axis=1)
    chosen = [0] * len(heads)
    for unit in order:
        options = below[unit] if heads[unit] == ROOT else given_head[unit][chosen[heads[unit]]]
        chosen[unit] = int(options.argmax())
    return chosen
