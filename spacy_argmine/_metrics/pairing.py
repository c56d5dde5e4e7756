"""Finding the prediction for each gold document."""

from collections import defaultdict, deque
from collections.abc import Sequence

from .._errors import ArgmineError
from .._graph.graph import ArgumentGraph


def pair_up(
    golds: Sequence[ArgumentGraph], predictions: Sequence[ArgumentGraph]
) -> list[ArgumentGraph]:
    """The prediction for each gold document: the one with its id and text, or else its text."""
    unused = dict(enumerate(predictions))
    paired: dict[int, ArgumentGraph] = {}
    for by_id in (True, False):
        waiting: dict[tuple[str | None, str], deque[int]] = defaultdict(deque)
        for index, graph in unused.items():
            waiting[graph.id if by_id else None, graph.text].append(index)
        for position, gold in enumerate(golds):
            queue = waiting[gold.id if by_id else None, gold.text]
            if position not in paired and queue:
                paired[position] = unused.pop(queue.popleft())
    for position, gold in enumerate(golds):
        if position not in paired:
            if gold.id is not None and any(graph.id == gold.id for graph in unused.values()):
                raise ArgmineError(f"the text of document {gold.id} differs from the gold text")
            raise ArgmineError(f"has no prediction for the gold document {gold.id or position + 1}")
    if unused:
        index, graph = next(iter(unused.items()))
        raise ArgmineError(f"document {graph.id or index + 1} is not in the gold corpus")
    return [paired[position] for position in range(len(golds))]
