"""LSTM-ER (Miwa and Bansal 2016): a tagger, and a tree-LSTM over the paths between its units."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor, nn

from ..._nn.layers import FeatureEmbedding, length_mask, pool_ranges
from ..tagger.module import Tagger, TaggerInputs, TaggerScores

_LABEL_WIDTH = 25


class PathInputs(NamedTuple):
    """A path is two branches that meet at their top. The number after the last word is the node
    that all sentences hang from."""

    nodes: Tensor  # (words, 2): each word's dependency label and tag
    spans: Tensor  # (units, 2): word ranges
    branches: Tensor  # (branches, depth): words from the top down, then -1
    pairs: Tensor  # (pairs, 2): a source unit and a target unit
    paths: Tensor  # (pairs, 2): the branches that end in those


class PathScores(NamedTuple):
    """Log-probabilities."""

    stances: Tensor  # (units, stances)
    relations: Tensor  # (pairs, 1 + relation labels): the first is no relation


class LstmErScores(NamedTuple):
    tags: TaggerScores
    #: The second stage, which needs the units that the first has found.
    relate: Callable[[PathInputs], PathScores]


class TreeLSTMCell(nn.Module):
    """The child-sum cell of Tai et al. (2015). An absent child has zero states."""

    def __init__(self, input_width: int, width: int) -> None:
        super().__init__()
        self.width = width
        self.from_input = nn.Linear(input_width, 4 * width)
        self.from_children = nn.Linear(width, 3 * width, bias=False)
        self.forget = nn.Linear(width, width, bias=False)

    def forward(self, projected: Tensor, children: Tensor) -> Tensor:
        """`from_input`'s output and (nodes, children, 2, width) give (nodes, 2, width).

        A state is a hidden vector and a memory.
        """
        hidden, memory = children.unbind(2)
        gates, forget = projected.split(3 * self.width, dim=1)
        write, show, new = (gates + self.from_children(hidden.sum(1))).chunk(3, dim=1)
        kept = ((forget[:, None] + self.forget(hidden)).sigmoid() * memory).sum(1)
        memory = write.sigmoid() * new.tanh() + kept
        return torch.stack([show.sigmoid() * memory.tanh(), memory], dim=1)

    def chain(self, projected: Tensor, present: Tensor) -> Tensor:
        """The last state along (chains, steps, 4 * width), passing over absent steps."""
        state = projected.new_zeros(len(projected), 2, self.width)
        for step, here in zip(projected.unbind(1), present.unbind(1), strict=True):
            state = self(step, state[:, None]).where(here[:, None, None], state)
        return state


class LstmEr(nn.Module):
    """Both stages read the same embeddings and BiLSTM."""

    def __init__(
        self,
        *,
        input_width: int,
        feature_sizes: Sequence[int],
        node_sizes: Sequence[int],
        n_tags: int,
        n_stances: int,
        n_relations: int,
        width: int,
        tree_width: int,
        depth: int,
        dropout: float,
    ) -> None:
        super().__init__()
        self.tagger = Tagger(
            input_width=input_width,
            feature_sizes=feature_sizes,
            n_tags=n_tags,
            width=width,
            depth=depth,
            dropout=dropout,
            shortcut=False,
        )
        self.labels = FeatureEmbedding(node_sizes, _LABEL_WIDTH)
        self.top = nn.Parameter(torch.zeros(1, width + _LABEL_WIDTH))
        self.up, self.down = (TreeLSTMCell(width + _LABEL_WIDTH, tree_width) for _ in range(2))
        self.dropout = nn.Dropout(dropout)
        self.stances = nn.Linear(width, n_stances)
        self.hidden = nn.Linear(3 * tree_width + 2 * width + 1, tree_width)
        self.relations = nn.Linear(tree_width, 1 + n_relations)

    def forward(self, vectors: Tensor, inputs: TaggerInputs) -> LstmErScores:
        layers = self.tagger.layers(vectors, inputs)
        states = layers[-1][length_mask(inputs.lengths)]
        return LstmErScores(self.tagger.score(layers, inputs), partial(self._relate, states))

    def _relate(self, states: Tensor, inputs: PathInputs) -> PathScores:
        states = self.dropout(states)
        nodes = torch.cat([torch.cat([states, self.labels(inputs.nodes)], dim=1), self.top])
        branches, present = nodes[inputs.branches], inputs.branches >= 0
        upward = self.up.from_input(branches)
        below = self.up.chain(upward[:, 1:].flip(1), present[:, 1:].flip(1))
        tops = self.up(upward[inputs.paths[:, 0], 0], below[inputs.paths])
        leaves = self.down.chain(self.down.from_input(branches), present)
        units = pool_ranges(states, inputs.spans)
        parts = [
            tops[:, 0],
            leaves[:, 0][inputs.paths].flatten(1),
            units[inputs.pairs].flatten(1),
            (inputs.pairs[:, 1:] - inputs.pairs[:, :1]).sign(),
        ]
        relations = self.relations(self.dropout(self.hidden(torch.cat(parts, dim=1)).tanh()))
        return PathScores(self.stances(units).log_softmax(dim=1), relations.log_softmax(dim=1))
