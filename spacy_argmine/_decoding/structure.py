"""Choosing unit labels and links together, within a scheme."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .trees import ROOT, best_forest

Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]

#: The cost of leaving a unit without a target that its label calls for. It is paid only
#: when fixed labels leave no other way, as for a lone unit that the user calls a premise.
_HANGING = 1e6


class Structure(NamedTuple):
    labels: list[int]
    heads: list[int]
    score: float


def best_structure(
    types: Floats, arcs: Floats, can_root: Bools, can_link: Bools, budget: int = 200
) -> Structure:
    """The labelled forest with the highest sum of type and arc scores that the scheme allows.

    `types` is (units, labels), with minus infinity for a label that is ruled out. `arcs` is
    (source, target), with the score of having no target on its diagonal. `can_root` is
    (labels,) and `can_link` is (source label, target label).

    Branch and bound: each unit picks its label as if its target had whichever label suits it,
    which leaves a maximum spanning forest. Where the target picked another, the search splits
    on the target's label. The result is exact unless `budget` forests do not suffice; it is
    then the best valid structure found so far.
    """
    best: Structure | None = None
    pending = [_relax(types, arcs, can_root, can_link)]
    while pending and (best is None or budget > 0):
        found, open_types = pending.pop()
        if best is not None and found.score <= best.score:
            continue
        clashes = (
            head
            for label, head in zip(found.labels, found.heads, strict=True)
            if head != ROOT and not can_link[label, found.labels[head]]
        )
        unit = next(clashes, None)
        if unit is None:
            best = found
            continue
        chosen = np.arange(types.shape[1]) == found.labels[unit]
        branches = []
        for ruled_out in (chosen, ~chosen):
            narrowed = open_types.copy()
            narrowed[unit, ruled_out] = -np.inf
            branches.append(_relax(narrowed, arcs, can_root, can_link))
        pending += sorted(branches, key=lambda branch: branch[0].score)
        budget -= 2
    assert best is not None
    return best


def label_scores(types: Floats, can_root: Bools, can_link: Bools) -> Floats:
    """(source, target, source label): the label's score, if the target may have one that suits."""
    units = np.arange(len(types))
    accepts = np.isfinite(types) @ can_link.T  # (target, source label)
    options = np.where(accepts, types[:, None].astype(np.float64), -np.inf)
    options[units, units] = types - _HANGING * ~can_root
    return options


def _relax(
    types: Floats, arcs: Floats, can_root: Bools, can_link: Bools
) -> tuple[Structure, Floats]:
    units = np.arange(len(types))
    options = label_scores(types, can_root, can_link)
    scores = options.max(axis=2) + arcs
    heads = best_forest(scores)
    columns = np.where(np.array(heads) == ROOT, units, heads)
    labels = options[units, columns].argmax(axis=1).tolist()
    return Structure(labels, heads, float(scores[units, columns].sum())), types
