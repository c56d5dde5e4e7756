"""One graph from several systems' graphs of the same text."""

from collections import Counter
from collections.abc import Sequence

from .._graph.graph import ArgumentGraph
from .._graph.runs import Extents, graph_of_runs, locator, repair, runs_of, tags_of
from .tags import resolve_targets


def vote(graphs: Sequence[ArgumentGraph], words: Extents) -> ArgumentGraph:
    """Each word takes its most common tag, the earlier graph's among equals; then repair."""
    locate = locator(words)
    ballots = [tags_of(runs_of(graph, locate), len(words)) for graph in graphs]
    runs = repair([Counter(tags).most_common(1)[0][0] for tags in zip(*ballots, strict=True)])
    targets = resolve_targets([run.role.distance for run in runs])
    return graph_of_runs(graphs[0].text, words, runs, targets, graphs[0].id)
