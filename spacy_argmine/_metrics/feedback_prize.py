"""The metric of the Feedback Prize 2021: macro F1 of spans that share half of their words."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from statistics import fmean
from typing import Any

from .._graph.graph import ArgumentGraph
from .._graph.roles import BY_LABEL

RULE = "feedback-prize"


def is_its_scheme(golds: Iterable[ArgumentGraph]) -> bool:
    labels = {unit.label for gold in golds for unit in gold.units}
    return {"Position", "Concluding Statement"} <= labels <= BY_LABEL.keys()


def score_feedback_prize(pairs: Iterable[tuple[ArgumentGraph, ArgumentGraph]]) -> dict[str, Any]:
    """For pairs of gold and predicted. The mean is over the labels of the gold units.

    Two spans of one label match if the words that they share are at least half of each. A span
    matches at most one other, and the greatest overlaps are paired first.
    """
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    documents = 0
    for gold, predicted in pairs:
        documents += 1
        wanted, found = _words_by_label(gold), _words_by_label(predicted)
        for label in wanted.keys() | found.keys():
            right = _matches(wanted[label], found[label])
            counts[label].update(right=right, gold=len(wanted[label]), found=len(found[label]))
    per_label = {
        label: {
            "p": count["right"] / max(count["found"], 1),
            "r": count["right"] / count["gold"],
            "f1": 2 * count["right"] / (count["gold"] + count["found"]),
            "gold": count["gold"],
        }
        for label, count in sorted(counts.items())
        if count["gold"]
    }
    macro = fmean(scores["f1"] for scores in per_label.values()) if per_label else 0.0
    return {"rule": RULE, "documents": documents, "macro_f1": macro, "per_label": per_label}


def _words_by_label(graph: ArgumentGraph) -> dict[str, list[range]]:
    """Words are parted by whitespace, and numbered as the competition's own code does."""
    words: dict[str, list[range]] = defaultdict(list)
    for unit in graph.units:
        first = len(graph.text[: unit.start].split())
        words[unit.label].append(range(first, first + len(unit.text.split())))
    return words


def _matches(wanted: list[range], found: list[range]) -> int:
    overlaps = [
        (shared / min(len(a), len(b)), i, j)
        for i, a in enumerate(wanted)
        for j, b in enumerate(found)
        if 2 * (shared := min(a.stop, b.stop) - max(a.start, b.start)) >= max(len(a), len(b), 1)
    ]
    paired: dict[int, int] = {}
    for _, i, j in sorted(overlaps, reverse=True):
        if i not in paired and j not in paired.values():
            paired[i] = j
    return len(paired)
