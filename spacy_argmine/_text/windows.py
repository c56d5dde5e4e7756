"""Cutting long sequences into bounded windows, and grouping windows into batches."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from math import ceil


def cut(strength: Sequence[int], limit: int) -> list[tuple[int, int]]:
    """Cover `range(len(strength))` with windows of at most `limit` items.

    `strength[i]` says how good a place the gap before item i is for a cut. Each cut
    takes the strongest gap in reach and, among equals, the one that evens out lengths.
    """
    windows = []
    start, size = 0, len(strength)
    while size - start > limit:
        even = start + (size - start) / ceil((size - start) / limit)
        reach = range(start + max(1, limit // 3), start + limit + 1)
        end = max((strength[gap], -abs(gap - even), gap) for gap in reach)[-1]
        windows.append((start, end))
        start = end
    return [*windows, (start, size)] if size else []


def pack(sizes: Sequence[int], limit: int) -> list[range]:
    """The fewest runs of consecutive items whose sizes sum to at most `limit`, as even as can be.

    No item may be larger than `limit`.
    """

    def fill(room: int) -> list[int]:
        starts, used = [], room
        for index, size in enumerate(sizes):
            if used + size > room:
                starts.append(index)
                used = 0
            used += size
        return starts

    rooms, fewest = range(max(sizes, default=limit), limit + 1), len(fill(limit))
    tightest = rooms[bisect_left(rooms, True, key=lambda room: len(fill(room)) <= fewest)]
    return [range(*ends) for ends in pairwise([*fill(tightest), len(sizes)])]


def batch_by_length(lengths: Sequence[int], budget: int, slack: int) -> list[list[int]]:
    """Group indices, longest first, so that little is lost to padding.

    A padded batch holds at most `budget` items (or one sequence), `slack` of them padding.
    """
    batches: list[list[int]] = []
    width = padding = 0
    for index in sorted(range(len(lengths)), key=lambda i: -lengths[i]):
        padding += width - lengths[index]
        if batches and padding <= slack and (len(batches[-1]) + 1) * width <= budget:
            batches[-1].append(index)
        else:
            batches.append([index])
            width, padding = lengths[index], 0
    return batches
