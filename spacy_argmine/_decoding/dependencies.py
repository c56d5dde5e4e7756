"""Graphs as trees over tokens, as in Figure 3 of Eger et al. (2017), and back.

Every word of a unit depends on the first word of the unit's target; for a claim with a stance,
that is the last major claim. All other words depend on the text's last word, which is the root.
Where that word is itself in a unit, they are roots instead.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from .._errors import ArgmineError
from .._graph.runs import Run, Tag, repair, tags_of
from .._graph.vocabulary import THESIS
from .tags import resolve_targets
from .trees import ROOT, find_cycles


class Arc(NamedTuple):
    head: int
    #: Its role has no distance: the head says that.
    tag: Tag | None


def to_tree(runs: Sequence[Run], length: int) -> list[Arc]:
    """A run whose target is not among `runs` depends on the last word."""
    thesis = max((i for i, run in enumerate(runs) if run.role.label == THESIS), default=ROOT)
    targets = []
    for i, (label, stance, distance, _) in enumerate(run.role for run in runs):
        if distance:
            targets.append(i + distance if 0 <= i + distance < len(runs) else ROOT)
        else:
            targets.append(thesis if stance is not None and label != THESIS else ROOT)
    if find_cycles(targets):
        raise ArgmineError("its relations form a cycle, which no tree can hold")
    top = ROOT if runs and runs[-1].end == length else length - 1
    heads = [ROOT if word == top else top for word in range(length)]
    for (start, end, _), target in zip(runs, targets, strict=True):
        heads[start:end] = [top if target == ROOT else runs[target].start] * (end - start)
    unlinked = (run._replace(role=run.role._replace(distance=0)) for run in runs)
    return list(map(Arc, heads, tags_of(unlinked, length)))


def from_tree(arcs: Sequence[Arc]) -> tuple[list[Run], list[int]]:
    """The runs of any arcs, such as a parser predicts, and their targets, which form a forest.

    Labels are repaired as tags are. A unit whose label names a relation points to the other unit
    that most of its words depend on, or failing that to the other unit nearest their head.
    """
    runs = repair([arc.tag for arc in arcs])
    starts = [run.start for run in runs]
    distances = []
    for number, run in enumerate(runs):
        heads = [arc.head for arc in arcs[run.start : run.end]]
        owners = ((bisect_right(starts, head) - 1, head) for head in heads)
        votes = Counter(k for k, head in owners if k not in (-1, number) and head < runs[k].end)
        if run.role.relation is None:
            distances.append(0)
        elif votes:
            distances.append(votes.most_common(1)[0][0] - number)
        else:
            head = Counter(heads).most_common(1)[0][0]
            distances.append(_nearest_other(runs, starts, number, head) - number)
    return runs, resolve_targets(distances)


def _nearest_other(runs: Sequence[Run], starts: Sequence[int], number: int, word: int) -> int:
    after = bisect_right(starts, word)
    near = (k for k in range(max(after - 2, 0), min(after + 2, len(runs))) if k != number)
    return min(near, key=lambda k: max(starts[k] - word, word + 1 - runs[k].end), default=number)
