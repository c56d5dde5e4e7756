"""Choosing unit labels and links together, as an integer linear program."""

from collections.abc import Sequence

import numpy as np

from .structure import Bools, Floats, Structure, best_structure, label_scores
from .trees import ROOT, find_cycles

#: Variables, summed over all solves. Flat scores, such as an untrained model's, would otherwise
#: turn up new cycles for hours.
_BUDGET = 4000


def solve_structure(types: Floats, arcs: Floats, can_root: Bools, can_link: Bools) -> Structure:
    """As `best_structure`, which takes over once `_BUDGET` is spent.

    There is a binary variable for each unit, target and label of the unit. The constraints are
    those of Stab and Gurevych (2017): a unit has one label and at most one target, the two labels
    may be linked, and there is no cycle. Cycles are forbidden as solutions turn them up.
    """
    from scipy.optimize import Bounds, LinearConstraint, milp  # slow to import
    from scipy.sparse import csr_array, vstack

    size = len(types)
    options = label_scores(types, can_root, can_link) + arcs[:, :, None]
    source, target, label = np.nonzero(np.isfinite(options))
    gains, is_link = options[source, target, label], source != target
    of_unit = csr_array(source == np.arange(size)[:, None], dtype=float)
    # A link is taken only with a variable of its target whose label accepts the source's.
    accepts = vstack([of_unit.multiply(row[label]) for row in can_link], format="csr")
    links = np.flatnonzero(is_link)
    itself = csr_array(
        (np.ones(len(links)), (np.arange(len(links)), links)), shape=(len(links), len(gains))
    )
    constraints = [
        LinearConstraint(of_unit, 1, 1),
        LinearConstraint(itself - accepts[label[links] * size + target[links]], ub=0),
    ]

    def forbid(cycle: Sequence[int]) -> LinearConstraint:
        within = is_link & np.isin(source, cycle) & np.isin(target, cycle)
        return LinearConstraint(within.astype(float), ub=len(cycle) - 1)

    for _ in range(max(_BUDGET // len(gains), 1)):
        result = milp(
            -gains,
            integrality=1,
            bounds=Bounds(0, 1),
            constraints=constraints,
            options={"mip_rel_gap": 0, "node_limit": 100, "presolve": False},
        )
        if not result.success:
            break
        chosen = result.x > 0.5
        heads = np.where(is_link, target, ROOT)[chosen].tolist()
        if not (cycles := find_cycles(heads)):
            return Structure(label[chosen].tolist(), heads, float(gains[chosen].sum()))
        constraints += map(forbid, cycles)
    return best_structure(types, arcs, can_root, can_link)
