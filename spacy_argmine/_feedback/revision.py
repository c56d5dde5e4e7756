"""What a second draft added, lost and mended."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from .._graph.graph import ArgumentGraph
from .._graph.vocabulary import FOUND
from .._text.similarity import words_of
from .checklist import TASK, Check, Quote, quote_of
from .readings import POSITION, SUPPORT

#: A passage with a smaller share of its pairs of words in the other draft is not in that draft.
_KEPT = 0.4


@dataclass(frozen=True)
class Revision:
    """`mended` has the codes of the lines that are now found, and `slipped` of those that no longer
    are. The offsets of `lost` count the earlier draft."""

    added: list[Quote]
    reworded: list[Quote]
    lost: list[Quote]
    mended: list[str]
    slipped: list[str]


class _Draft:
    def __init__(self, text: str) -> None:
        words = words_of(text)
        self._spelt, self._pairs = f" {' '.join(words)} ", set(pairwise(words))

    def has(self, passage: str) -> bool:
        return f" {' '.join(words_of(passage))} " in self._spelt

    def resembles(self, passage: str) -> bool:
        pairs = set(pairwise(words_of(passage)))
        return self.has(passage) or len(pairs & self._pairs) > _KEPT * len(pairs)


def compare(
    earlier: ArgumentGraph, before: Sequence[Check], later: ArgumentGraph, after: Sequence[Check]
) -> Revision:
    """Only what the writer changed counts, and not a model's other reading of the same words."""
    old, new = _Draft(earlier.text), _Draft(later.text)
    changed = [unit for unit in later.units if not old.has(unit.text)]
    return Revision(
        added=[quote_of(unit) for unit in changed if not old.resembles(unit.text)],
        reworded=[quote_of(unit) for unit in changed if old.resembles(unit.text)],
        lost=[quote_of(unit) for unit in earlier.units if not new.resembles(unit.text)],
        mended=_gained(before, after, later, old),
        slipped=_gained(after, before, earlier, new),
    )


def _gained(
    without: Sequence[Check], having: Sequence[Check], graph: ArgumentGraph, other: _Draft
) -> list[str]:
    """The lines that are found in `graph` alone, by words that the other draft lacks."""
    known = {check.code for check in without if check.status == FOUND}
    quotes = {check.code: [quote.text for quote in check.quotes] for check in having}
    quotes |= {SUPPORT: [unit.text for unit in graph.units], TASK: quotes.get(POSITION, [])}
    return [
        check.code
        for check in having
        if check.status == FOUND
        and check.code not in known
        and not all(map(other.has, quotes[check.code]))
    ]
