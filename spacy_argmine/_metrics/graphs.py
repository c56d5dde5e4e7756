"""C-F1 and R-F1, as Eger et al. (2017) compute them. `docs/results.md` states the rules."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from .._errors import ArgmineError
from .._graph import vocabulary
from .._graph.graph import ArgumentGraph
from .._graph.scheme import Scheme
from .._graph.units import Unit

#: Two spans match if shared tokens over the longer one's length is strictly above this.
LEVELS = {"100": 0.999, "50": 0.5}
RULES = ("eger", "stored")
_ROOT_LABEL, _UNLINKED_LABEL = "root", "unlinked"


class Comparison(NamedTuple):
    gold: ArgumentGraph
    predicted: ArgumentGraph
    #: The offsets of the text's tokens, whitespace left out.
    tokens: Sequence[tuple[int, int]]


class _Item(NamedTuple):
    """A unit or relation to be matched: by label, source type, and one or two token ranges."""

    label: str
    kind: str
    source: range
    target: range | None = None


Locate = Callable[[Unit], range]


def score_graphs(comparisons: Sequence[Comparison], rule: str | None = None) -> dict[str, Any]:
    """Precision, recall and F1 from 0 to 1. Without a `rule`, the gold labels choose it."""
    rule = rule or choose_rule([comparison.gold for comparison in comparisons])
    if rule not in RULES:
        raise ArgmineError(f"unknown rule {rule!r}: choose {' or '.join(RULES)}")
    extractors = {"c": _units, "r": _eger_relations if rule == "eger" else _stored_relations}
    counts: dict[tuple[str, str], dict[str, Counter[str]]] = {
        (task, level): defaultdict(Counter) for level in LEVELS for task in extractors
    }
    for gold, predicted, tokens in comparisons:
        locate = _locator(tokens)
        for task, extract in extractors.items():
            wanted, found = list(extract(gold, locate)), list(extract(predicted, locate))
            for level, threshold in LEVELS.items():
                _count(wanted, found, threshold, counts[task, level])
    scores: dict[str, Any] = {"rule": rule, "documents": len(comparisons)}
    for (task, level), by_label in counts.items():
        for name, value in _prf(sum(by_label.values(), Counter())).items():
            scores[f"{task}_{name}_{level}"] = value
        scores[f"{task}_per_label_{level}"] = {k: _prf(by_label[k]) for k in sorted(by_label)}
    for level in LEVELS:
        units, relations = scores[f"c_f1_{level}"], scores[f"r_f1_{level}"]
        scores[f"f1_{level}"] = _ratio(2 * units * relations, units + relations)
    return scores


def choose_rule(golds: Sequence[ArgumentGraph]) -> str:
    """Eger's rule for the essay scheme, and stored relations for any other."""
    scheme = Scheme.observe(golds)
    is_essays = (
        {vocabulary.THESIS, vocabulary.CLAIM, vocabulary.PREMISE}.issuperset(scheme.unit_labels)
        and {vocabulary.SUPPORTS, vocabulary.ATTACKS}.issuperset(scheme.relation_labels)
        and all(source == vocabulary.PREMISE for source, _, _ in scheme.links)
        and (any(scheme.stance_labels) or vocabulary.CLAIM not in scheme.unit_labels)
    )
    return "eger" if is_essays else "stored"


def _locator(tokens: Sequence[tuple[int, int]]) -> Locate:
    starts, ends = [start for start, _ in tokens], [end for _, end in tokens]
    return lambda unit: range(bisect_right(ends, unit.start), bisect_left(starts, unit.end))


def _units(graph: ArgumentGraph, locate: Locate) -> Iterator[_Item]:
    return (_Item(unit.label, "", locate(unit)) for unit in graph.units)


def _stored_relations(graph: ArgumentGraph, locate: Locate) -> Iterator[_Item]:
    return (_Item(r.label, "", locate(r.source), locate(r.target)) for r in graph.relations)


def _eger_relations(graph: ArgumentGraph, locate: Locate) -> Iterator[_Item]:
    """Every unit gives a relation: a claim to the last major claim, and that to the root."""
    for r in graph.relations:
        yield _Item(r.label, r.source.label, locate(r.source), locate(r.target))
    sources = {relation.source.id for relation in graph.relations}
    theses = graph.theses
    for unit in graph.units:
        if unit.id in sources:
            continue
        if unit.label == vocabulary.THESIS:
            yield _Item(_ROOT_LABEL, unit.label, locate(unit))
        elif unit.label == vocabulary.CLAIM:
            target = locate(theses[-1]) if theses else None
            yield _Item(unit.stance or _UNLINKED_LABEL, unit.label, locate(unit), target)
        else:
            yield _Item(_UNLINKED_LABEL, unit.label, locate(unit))


def _count(
    wanted: list[_Item], found: list[_Item], threshold: float, counts: dict[str, Counter[str]]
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


def _matches(a: _Item, b: _Item, threshold: float) -> bool:
    same_labels = (a.label, a.kind) == (b.label, b.kind)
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
