"""Eger et al.'s (2017) token tags: (BIO, type, distance, stance), to and from units."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .trees import ROOT, find_cycles

OUTSIDE = 0


class Role(NamedTuple):
    """All that a tag says about its unit. `distance` counts units to the target; 0 is none."""

    label: str
    stance: str | None = None
    distance: int = 0
    relation: str | None = None


class Run(NamedTuple):
    """A unit as a range of words."""

    start: int
    end: int
    role: Role


class TagSet:
    """Numbers the tags: 0 is O, and role k has B = 2k + 1 and I = 2k + 2."""

    def __init__(self, roles: Iterable[Role]) -> None:
        self.roles = list(roles)
        self._begin = {role: 2 * k + 1 for k, role in enumerate(self.roles)}

    def __len__(self) -> int:
        return 2 * len(self.roles) + 1

    def __contains__(self, role: Role) -> bool:
        return role in self._begin

    @property
    def inside(self) -> NDArray[np.bool_]:
        """(tags,): which tags are I tags."""
        tags = np.arange(len(self))
        return np.asarray((tags > OUTSIDE) & (tags % 2 == 0))

    @property
    def allowed(self) -> NDArray[np.bool_]:
        """(previous, next): an I tag follows only the B or I tag of its own role."""
        role = (np.arange(len(self)) + 1) // 2
        return np.asarray(~self.inside | (role[:, None] == role))

    def encode(self, length: int, runs: Iterable[Run]) -> NDArray[np.int64]:
        """The tag of each of `length` words, for runs that do not overlap."""
        tags = np.full(length, OUTSIDE, dtype=np.int64)
        for start, end, role in runs:
            tags[start:end] = self._begin[role] + 1
            tags[start] = self._begin[role]
        return tags

    def decode(self, tags: Sequence[int]) -> list[Run]:
        """The runs of any tag sequence, repaired as in the paper.

        An I with no unit open begins one, and a unit takes the role of most of its words.
        """
        bounds: list[list[int]] = []
        for i, tag in enumerate(tags):
            if tag == OUTSIDE:
                continue
            if tag % 2 == 0 and bounds and bounds[-1][1] == i:
                bounds[-1][1] = i + 1
            else:
                bounds.append([i, i + 1])
        runs = []
        for start, end in bounds:
            votes = Counter((tag - 1) // 2 for tag in tags[start:end])
            runs.append(Run(start, end, self.roles[votes.most_common(1)[0][0]]))
        return runs


def resolve_targets(distances: Sequence[int]) -> list[int]:
    """Turn each unit's distance into the index of its target, or `ROOT`.

    A distance that leaves the text goes to the nearest other unit. A cycle loses the link
    of its first unit, so the result is a forest.
    """
    last = len(distances) - 1
    targets = []
    for i, distance in enumerate(distances):
        target = min(max(i + distance, 0), last)
        if target == i:
            target = ROOT if distance == 0 or last == 0 else (1 if i == 0 else i - 1)
        targets.append(target)
    for cycle in find_cycles(targets):
        targets[min(cycle)] = ROOT
    return targets
