"""Scores a head and a label for each word: a graph-based dependency parser."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor, nn

from ..._nn.layers import (
    FeatureEmbedding,
    ResidualBiLSTM,
    biaffine,
    biaffine_weight,
    length_mask,
    pad,
)

#: Distances between words are told apart up to 2 to the power of this.
_OCTAVES = 8


class ParserInputs(NamedTuple):
    lengths: Tensor  # (windows,): the words, cut into consecutive windows


class ParserScores(NamedTuple):
    """Log-probabilities, a row for each word. Heads are numbered within the word's window."""

    arcs: Tensor  # (words, heads): a word that is its own head is a root
    #: From each word's head (words,) to the scores of that arc's labels (words, labels).
    labels: Callable[[Tensor], Tensor]

    def loss(self, heads: Tensor, labels: Tensor, known: Tensor) -> Tensor:
        """The summed cross-entropy of the words where `known` is true. All are (words,)."""
        losses = self.arcs.gather(1, heads[:, None]) + self.labels(heads).gather(1, labels[:, None])
        return -losses[known].sum()


class Parser(nn.Module):
    """A BiLSTM, biaffine arcs (Dozat and Manning 2017), and a hidden layer for each arc's label.

    Arcs here span whole paragraphs, so each word also weighs its heads by their distance.
    """

    def __init__(
        self,
        *,
        input_width: int,
        n_labels: int,
        width: int,
        arc_width: int,
        depth: int,
        dropout: float,
    ) -> None:
        super().__init__()
        self.project = nn.Sequential(
            nn.LayerNorm(input_width), nn.Dropout(dropout), nn.Linear(input_width, width)
        )
        self.context = ResidualBiLSTM(width, depth, dropout, shortcut=False)
        self.dropout = nn.Dropout(dropout)
        self.ends = nn.Linear(width, 4 * arc_width)
        self.bilinear = biaffine_weight(arc_width)
        self.by_distance = nn.Linear(width, 2 * _OCTAVES + 3)
        self.distances = FeatureEmbedding([2 * _OCTAVES + 3], arc_width)
        self.output = nn.Linear(arc_width, n_labels)

    def forward(self, vectors: Tensor, inputs: ParserInputs) -> ParserScores:
        mask = length_mask(inputs.lengths)
        states = self.context(pad(self.project(vectors), inputs.lengths), inputs.lengths)
        states = self.dropout(states)
        left, right, child, parent = self.ends(states).chunk(4, dim=2)
        time = torch.arange(mask.shape[1], device=mask.device)
        distances = _octaves(time - time[:, None]).expand(len(mask), -1, -1)
        arcs = biaffine(left, self.bilinear, right)
        arcs = arcs + self.by_distance(states).gather(2, distances)
        windows, words = mask.nonzero(as_tuple=True)

        def labels(heads: Tensor) -> Tensor:
            apart = self.distances(_octaves(heads - words)[:, None])
            hidden = child[mask] + parent[windows, heads] + apart
            return self.output(nn.functional.gelu(hidden)).log_softmax(dim=1)

        arcs = arcs.masked_fill(~mask[:, None], -torch.inf)
        return ParserScores(arcs[mask].log_softmax(dim=1), labels)


def _octaves(offsets: Tensor) -> Tensor:
    size = (offsets.abs() + 1).log2().ceil().long().clamp(max=_OCTAVES + 1)
    return offsets.sign() * size + _OCTAVES + 1
