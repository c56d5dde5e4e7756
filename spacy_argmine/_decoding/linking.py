"""From a linker's scores to labelled units and relations."""

from collections.abc import Callable, Sequence

import numpy as np

from .._errors import ArgmineError
from .._graph.scheme import Scheme
from .._graph.units import CERTAIN, Relation, Unit, changed, predicted_score
from .._graph.vocabulary import polarity
from .chain import Ints
from .ilp import solve_structure
from .structure import Bools, Floats, Structure, best_structure
from .theses import ThesisRule, best_sides, pool_theses
from .trees import ROOT

_FOREST_DECODERS: dict[str, Callable[..., Structure]] = {
    "tree": best_structure,
    "ilp": solve_structure,
}
GRAPH = "graph"
DECODERS = (*_FOREST_DECODERS, GRAPH)
#: Log-odds that no model outweighs.
_SETTLED = 1e4


class Labeller:
    """Decodes within one scheme. Scores are indexed by the scheme's sorted labels."""

    def __init__(self, scheme: Scheme, decoder: str = "tree", threshold: float = 0.5) -> None:
        self._decoder, self._threshold = decoder, threshold
        self._types = types = scheme.unit_labels
        self._stances = scheme.stance_labels
        self._relations = scheme.relation_labels
        self._can_root = np.array([label in scheme.roots for label in types])
        self._can_take = np.array(
            [[(label, stance) in scheme.stances for stance in self._stances] for label in types]
        )
        self._can_relate = np.zeros((len(types), len(types), len(self._relations)), dtype=bool)
        for source, label, target in scheme.links:
            index = types.index(source), types.index(target), self._relations.index(label)
            self._can_relate[index] = True
        self._can_link = np.asarray(self._can_relate.any(axis=2))

    def decode(
        self, units: Sequence[Unit], types: Floats, stances: Floats, arcs: Floats, relations: Floats
    ) -> tuple[list[Unit], list[Relation]]:
        """The best structure over `units`, given log-probabilities with a row for each.

        A unit that is `CERTAIN` keeps its label and its stance, where it has them.
        """
        arcs = arcs[:, : len(units)]
        open_types = np.where([self._options(unit) for unit in units], types, -np.inf)
        if self._decoder == GRAPH:
            # Each link is weighed on its own against its source having none.
            arcs = -np.logaddexp(0, np.diagonal(arcs)[:, None] - arcs)
            labels = open_types.argmax(axis=1).tolist()
            is_link = self._can_link[np.ix_(labels, labels)] & (np.exp(arcs) > self._threshold)
            np.fill_diagonal(is_link, False)
            links = np.argwhere(is_link).tolist()
        else:
            solve = _FOREST_DECODERS[self._decoder]
            labels, heads, _ = solve(open_types, arcs, self._can_root, self._can_link)
            links = [[source, target] for source, target in enumerate(heads) if target != ROOT]
        typed = list(map(self._type, units, labels, types, stances))
        linked = []
        for source, target in links:
            allowed = self._can_relate[labels[source], labels[target]]
            label = np.where(allowed, relations[source, target], -np.inf).argmax()
            score = predicted_score(np.exp(arcs[source, target] + relations[source, target, label]))
            linked.append(Relation(typed[source], typed[target], self._relations[label], score))
        return typed, linked

    def _options(self, unit: Unit) -> list[bool]:
        if not _is_fixed(unit):
            return [True] * len(self._types)
        if unit.label not in self._types:
            raise ArgmineError(
                f"the unit at {unit.start}-{unit.end} is labelled {unit.label!r}, but the linker "
                f"knows only {', '.join(self._types)}; leave the label empty to have it chosen"
            )
        return [label == unit.label for label in self._types]

    def _type(self, unit: Unit, label: int, types: Floats, stances: Floats) -> Unit:
        stance = self._stances[np.where(self._can_take[label], stances, -np.inf).argmax()] or None
        if _is_fixed(unit):
            return changed(unit, stance=unit.stance or stance)
        score = predicted_score(unit.score * np.exp(types[label]))
        return changed(unit, label=self._types[label], stance=stance, score=score)


class ThesisLabeller(Labeller):
    """For a scheme with a thesis, two stances, and a link that supports and one that attacks.

    It needs a linker that was trained with `sides`.
    """

    def __init__(self, scheme: Scheme, thesis_label: str, rule: ThesisRule) -> None:
        super().__init__(scheme)
        self._rule = rule
        self._sides, self._signs = (
            {polarity(name): index for index, name in enumerate(names)}
            for names in (self._stances, self._relations)
        )
        if thesis_label not in self._types or not {1, -1} <= self._sides.keys() & self._signs:
            raise ArgmineError(
                f"a thesis_rule needs {thesis_label}, both stances, supports and attacks"
            )
        self._thesis = self._types.index(thesis_label)

    def choose(self, units: Sequence[Unit], types: Floats, votes: Floats, sentences: Ints) -> Bools:
        """Which of a whole text's units are theses. Each has its sentence's vote and number."""
        others = np.logaddexp.reduce(np.delete(types, self._thesis, axis=1), axis=1)
        odds = types[:, self._thesis] - others
        fixed = np.array(list(map(_is_fixed, units)))
        given = np.array([unit.label == self._types[self._thesis] for unit in units])
        odds = np.where(fixed, np.where(given, np.inf, -np.inf), odds)
        return self._rule.choose(odds, votes, sentences)

    def expected_objections(self, stances: Floats, arcs: Floats) -> tuple[float, float]:
        """How many units are expected to oppose the thesis, and how many to answer such a one."""
        opposes = np.exp(stances[:, self._sides[-1]])
        links = np.exp(arcs[:, : len(arcs)]) * (1 - np.eye(len(arcs)))
        return float(opposes.sum()), float((1 - opposes) @ links @ opposes)

    def decode_around(
        self,
        is_thesis: Bools,
        units: Sequence[Unit],
        types: Floats,
        stances: Floats,
        arcs: Floats,
        relations: Floats,
    ) -> tuple[list[Unit], list[Relation]]:
        """As `decode`, with these theses, and with stances and links' labels chosen together."""
        arcs = pool_theses(arcs[:, : len(units)], is_thesis)
        is_open = (np.arange(len(self._types)) == self._thesis) == is_thesis[:, None]
        open_types = np.where(is_open & [self._options(unit) for unit in units], types, -np.inf)
        labels, heads, _ = best_structure(open_types, arcs, self._can_root, self._can_link)
        links = relations[np.arange(len(units)), heads]
        opposes = stances[:, self._sides[-1]] - stances[:, self._sides[1]] + self._rule.opposing
        for i, unit in enumerate(units):
            if is_thesis[i] or (_is_fixed(unit) and unit.stance):
                opposes[i] = -_SETTLED if is_thesis[i] else -_SETTLED * polarity(unit.stance)
        sides = best_sides(heads, opposes, links[:, self._signs[-1]] - links[:, self._signs[1]])
        chosen = np.full_like(stances, -_SETTLED)
        chosen[np.arange(len(units)), [self._sides[-1 if side else 1] for side in sides]] = 0
        typed = list(map(self._type, units, labels, types, chosen))
        linked = []
        for source, target in enumerate(heads):
            if target != ROOT:
                label = self._signs[1 if sides[source] == sides[target] else -1]
                score = predicted_score(np.exp(arcs[source, target] + links[source, label]))
                linked.append(Relation(typed[source], typed[target], self._relations[label], score))
        return typed, linked


def _is_fixed(unit: Unit) -> bool:
    return unit.score == CERTAIN and unit.label != ""
