"""Eger et al.'s (2017) token tags: (BIO, type, distance, stance), to and from units."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from .._graph.runs import Role, Run, Tag, repair
from .trees import ROOT, find_cycles

OUTSIDE = 0
AUXILIARY_TASKS = UNITS, RELATIONS = "units", "relations"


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

    @property
    def tags(self) -> list[Tag | None]:
        """What each number stands for."""
        return [None, *(Tag(begins, role) for role in self.roles for begins in (True, False))]

    def projections(self) -> dict[str, list[int]]:
        """Each tag's class in the paper's auxiliary tasks: (b, t), and (d, s)."""
        tags = self.tags
        parts: dict[str, list[Hashable]] = {
            UNITS: [tag and (tag.begins, tag.role.label) for tag in tags],
            RELATIONS: [(tag.role if tag else Role(""))[1:] for tag in tags],
        }
        return {task: [*map(list(dict.fromkeys(p)).index, p)] for task, p in parts.items()}

    def encode(self, length: int, runs: Iterable[Run]) -> NDArray[np.int64]:
        """The tag of each of `length` words, for runs that do not overlap."""
        tags = np.full(length, OUTSIDE, dtype=np.int64)
        for start, end, role in runs:
            tags[start:end] = self._begin[role] + 1
            tags[start] = self._begin[role]
        return tags

    def decode(self, tags: Sequence[int]) -> list[Run]:
        """The runs of any tag sequence, repaired as in the paper."""
        known, runs, start = self.tags, [], 0
        for tag, same in groupby(tags):
            end = start + len(list(same))
            if (own := known[tag]) is None:
                pass
            elif own.begins:
                runs += [Run(i, i + 1, own.role) for i in range(start, end)]
            elif runs and runs[-1][1:] == (start, own.role):
                runs[-1] = Run(runs[-1].start, end, own.role)
            else:  # no CRF gives such a sequence
                return repair([known[tag] for tag in tags])
            start = end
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
