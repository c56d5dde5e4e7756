"""How often the findings on predicted graphs are also the findings on gold ones."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from .._feedback.feedback import feedback_on
from .._feedback.remarks import MESSAGES, Remark
from .tokens import Comparison


def score_feedback(comparisons: Iterable[Comparison]) -> dict[str, dict[str, Any]]:
    """Two findings match if they have one code and share over half of the longer one's text."""
    counts = {code: Counter(gold=0, predicted=0, right=0) for code in MESSAGES}
    for gold, predicted, _ in comparisons:
        wanted, found = (feedback_on(graph, MESSAGES).findings for graph in (gold, predicted))
        for remark in wanted:
            counts[remark.code]["gold"] += 1
        for remark in found:
            is_right = any(_match(remark, other) for other in wanted)
            counts[remark.code].update(predicted=1, right=int(is_right))
    return {
        code: {
            **count,
            "precision": count["right"] / count["predicted"] if count["predicted"] else None,
            "recall": count["right"] / count["gold"] if count["gold"] else None,
        }
        for code, count in counts.items()
    }


def _match(a: Remark, b: Remark) -> bool:
    shared = min(a.end, b.end) - max(a.start, b.start)
    return a.code == b.code and 2 * shared > max(a.end - a.start, b.end - b.start)
