"""Decoding a text that argues for one position: which units state it, and who is on its side."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .chain import Ints
from .structure import Bools, Floats
from .trees import ROOT


class ThesisRule(NamedTuple):
    """The evidence that a unit is a thesis is a weighted sum of log-odds."""

    linker: float = 0.4
    detector: float = 0.6
    #: The least evidence for the best candidate, and for a restatement.
    least: float = -3.0
    restatement: float = 0.0
    #: Added to each unit's log-odds of opposing the thesis.
    opposing: float = 0.0

    def choose(self, by_linker: Floats, by_detector: Floats, sentences: Ints) -> Bools:
        """The detector judges sentences. It speaks only for the linker's choice in each."""
        best = np.full(sentences.max() + 1, -np.inf)
        np.maximum.at(best, sentences, by_linker)
        lesser = np.minimum(by_detector, by_linker)
        by_detector = np.where(by_linker == best[sentences], by_detector, lesser)
        evidence = self.linker * by_linker + self.detector * by_detector
        chosen = evidence > self.restatement
        chosen[evidence.argmax()] |= evidence.max() > self.least
        return chosen


def pool_theses(arcs: Floats, is_thesis: Bools) -> Floats:
    """Arcs in which the ways of bearing on the position do not split their probability.

    A unit does so by a link to any restatement, or as a claim, which has no link. Its best link
    gets the sum over the restatements, and the better of the two ways gets the sum of both.
    """
    arcs, others = arcs.copy(), np.flatnonzero(~is_thesis)
    theses = np.flatnonzero(is_thesis)
    if len(theses) and len(others):
        towards = arcs[np.ix_(others, theses)]
        best = theses[towards.argmax(axis=1)]
        arcs[others, best] = np.logaddexp.reduce(towards, axis=1)
        gain = np.logaddexp(0, -np.abs(arcs[others, others] - arcs[others, best]))
        arcs[others, best] += gain
        arcs[others, others] += gain
    return arcs


def best_sides(heads: Sequence[int], opposes: Floats, attacks: Floats) -> list[bool]:
    """Whether each unit opposes the thesis, in the likeliest assignment over a forest.

    Both are log-odds for each unit: that it opposes, and that it is on the other side than its
    head. A root's `attacks` is not read.
    """
    order = [unit for unit, head in enumerate(heads) if head == ROOT]
    for parent in order:
        order += [unit for unit, head in enumerate(heads) if head == parent]
    odds = opposes.astype(np.float64)
    for unit in reversed(order):
        if heads[unit] != ROOT:
            odds[heads[unit]] += max(odds[unit], attacks[unit]) - max(0, odds[unit] + attacks[unit])
    sides = [False] * len(heads)
    for unit in order:
        pull = 0 if heads[unit] == ROOT else -attacks[unit] if sides[heads[unit]] else attacks[unit]
        sides[unit] = bool(odds[unit] + pull > 0)
    return sides
