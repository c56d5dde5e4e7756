"""Random splits that depend only on the items and the seed."""

import random
from collections.abc import Hashable, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import TypeVar

from .._errors import ArgmineError
from .._text.topics import restate

T = TypeVar("T")


def topic_key(topic: str) -> str:
    """Equal for two wordings of one motion, as far as `restate` can tell."""
    return restate(topic).statement.lower()


def split(
    items: Sequence[T], groups: Sequence[Hashable], shares: Mapping[str, float], seed: int
) -> dict[str, list[T]]:
    """Share out whole groups. Each part that has a share gets at least one."""
    names = [name for name, share in shares.items() if share > 0]
    keys = list(dict.fromkeys(groups))
    if len(keys) < len(names):
        raise ArgmineError(f"{len(keys)} topic(s) or pair(s) cannot fill {len(names)} parts")
    random.Random(seed).shuffle(keys)
    bounds = [0]
    for position, share in enumerate(accumulate(shares[name] for name in names), 1):
        bound = round(len(keys) * share / sum(shares.values()))
        bounds.append(min(max(bound, bounds[-1] + 1), len(keys) - len(names) + position))
    part_of = {
        key: name
        for name, (start, end) in zip(names, pairwise(bounds), strict=True)
        for key in keys[start:end]
    }
    parts: dict[str, list[T]] = {name: [] for name in names}
    for item, group in zip(items, groups, strict=True):
        parts[part_of[group]].append(item)
    return parts
