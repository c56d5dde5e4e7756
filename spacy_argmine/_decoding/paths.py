"""The shortest paths between words of a dependency forest."""

from collections.abc import Sequence

from .trees import ROOT


def ancestry(heads: Sequence[int], word: int) -> tuple[int, ...]:
    """From the top down to `word`. All roots hang from one more node, numbered `len(heads)`."""
    line = []
    while word != ROOT:
        line.append(word)
        word = heads[word]
    return (len(heads), *reversed(line))


def branches(a: tuple[int, ...], b: tuple[int, ...]) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """Two ancestries, each from the lowest node that they share."""
    top = 0
    while top + 1 < min(len(a), len(b)) and a[top + 1] == b[top + 1]:
        top += 1
    return a[top:], b[top:]
