"""C-F1 and R-F1, as Eger et al. (2017) compute them. `docs/results.md` states the rules."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from .._errors import ArgmineError
from .._graph.runs import locator
from .rules import RULES, Item, choose_rule
from .tokens import Comparison, score_distances, score_tokens

#: Two spans match if what they share, over the longer one's length, is strictly above this.
LEVELS = {"100": 1 - 1e-9, "50": 0.5}
#: For each task ("c" or "r") and level, each label's "tp", "fp" and "fn".
Counts = dict[tuple[str, str], dict[str, Counter[str]]]


def score_graphs(comparisons: Sequence[Comparison], rule: str | None = None) -> dict[str, Any]:
    """Precision, recall and F1 from 0 to 1. Without a `rule`, the gold labels choose it."""
    rule = rule or choose_rule([comparison.gold for comparison in comparisons])
    if rule not in RULES:
        raise ArgmineError(f"unknown rule {rule!r}: choose from {', '.join(RULES)}")
    counts = _no_counts()
    for comparison in comparisons:
        for key, by_label in count_document(comparison, rule).items():
            for label, found in by_label.items():
                counts[key][label].update(found)
    scores: dict[str, Any] = {"rule": rule, "documents": len(comparisons)}
    for (task, level), by_label in counts.items():
        for name, value in _prf(sum(by_label.values(), Counter())).items():
            scores[f"{task}_{name}_{level}"] = value
        scores[f"{task}_per_label_{level}"] = {k: _prf(by_label[k]) for k in sorted(by_label)}
    for level in LEVELS:
        units, relations = scores[f"c_f1_{level}"], scores[f"r_f1_{level}"]
        scores[f"f1_{level}"] = _ratio(2 * units * relations, units + relations)
    return {**scores, **score_tokens(comparisons), "r_by_distance": score_distances(comparisons)}


def count_document(comparison: Comparison, rule: str) -> Counts:
    *graphs, tokens = comparison
    locate, counts = locator(tokens), _no_counts()
    for task, extract in RULES[rule].items():
        wanted, found = (list(extract(g, lambda unit: range(*locate(unit)))) for g in graphs)
        for level, threshold in LEVELS.items():
            _count(wanted, found, threshold, counts[task, level])
    return counts


def _no_counts() -> Counts:
    return {(task, level): defaultdict(Counter) for level in LEVELS for task in "cr"}


def _count(
    wanted: list[Item], found: list[Item], threshold: float, counts: dict[str, Counter[str]]
) -> None:
    at_token = defaultdict(list)
    for index, item in enumerate(found):
        for token in item.source or (item.source.start,):
            at_token[token].append(index)
    matched: set[int] = set()
    for item in wanted:
        # A match shares more than half of the tokens, so it covers one of the middle two.
        middle = item.source.start + len(item.source) // 2
        near = {*at_token[middle], *at_token[middle - 1]}
        hits = {index for index in near if _matches(item, found[index], threshold)}
        counts[item.label]["tp" if hits else "fn"] += 1
        matched |= hits
    for index, item in enumerate(found):
        if index not in matched:
            counts[item.label]["fp"] += 1


def _matches(a: Item, b: Item, threshold: float) -> bool:
    same_labels = (a.label, a.kinds) == (b.label, b.kinds)
    return (
        same_labels and min(_overlap(a.source, b.source), _overlap(a.target, b.target)) > threshold
    )


def _overlap(a: range | None, b: range | None) -> float:
    if a is None or b is None:
        return float(a is b)
    return _ratio(min(a.stop, b.stop) - max(a.start, b.start), max(len(a), len(b)))


def _prf(counts: Counter[str]) -> dict[str, float]:
    tp, fp, fn = counts["tp"], counts["fp"], counts["fn"]
    precision, recall, f1 = (
        _ratio(tp, tp + fp),
        _ratio(tp, tp + fn),
        _ratio(2 * tp, 2 * tp + fp + fn),
    )
    return {"p": precision, "r": recall, "f1": f1, "tp": tp, "fp": fp, "fn": fn}


def _ratio(numerator: float, denominator: float) -> float:
    return numerator / denominator if denominator else 0.0
