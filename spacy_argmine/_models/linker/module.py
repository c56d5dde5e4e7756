"""Scores the types and stances of units and the arcs between them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from ..._nn.layers import (
    FeatureEmbedding,
    ResidualBiLSTM,
    Rows,
    biaffine,
    biaffine_weight,
    length_mask,
    pad,
    pool_ranges,
)

#: A gold value that is left out of the loss.
UNKNOWN = -100
_REGIONS = 5
#: A CPU predicts for so many at a time, however long the text.
_HELD_UNITS, _HELD_PAIRS = 256, 2**13


class LinkerInputs(NamedTuple):
    regions: Tensor  # (units, 5, 2): word ranges that describe each unit
    features: Tensor  # (units, columns)
    positions: Tensor  # (units, 3): numbers whose differences describe a pair
    lengths: Tensor  # (windows,): the units, cut into consecutive windows


class LinkerScores(NamedTuple):
    """Log-probabilities, a row for each unit. Targets are numbered within the unit's window."""

    types: Tensor  # (units, unit labels)
    stances: Tensor  # (units, stances)
    arcs: Tensor  # (units, targets): a unit that targets itself has no target
    relations: Tensor  # (units, targets, relation labels)

    def loss(self, gold: Tensor, links: Tensor, *, several: bool) -> Tensor:
        """The summed cross-entropy of `gold` (units, 3) and `links` (links, 3).

        A unit has a type, a stance and one target. A link has a source, a target and a label. With
        `several`, each pair is weighed on its own against the diagonal, and the third column of
        `gold` is where that is: the unit's own number.
        """
        source, target, label = links.unbind(1)
        loss = _summed(self.types, gold[:, 0]) + _summed(self.stances, gold[:, 1])
        loss = loss + _summed(self.relations[source, target], label)
        if not several:
            return loss + _summed(self.arcs, gold[:, 2])
        is_pair = self.arcs.isfinite().scatter(1, gold[:, 2:], False)
        logits = (self.arcs - self.arcs.gather(1, gold[:, 2:]))[is_pair]
        wanted = torch.zeros_like(self.arcs)
        wanted[source, target] = 1
        each = nn.functional.binary_cross_entropy_with_logits
        return loss + each(logits, wanted[is_pair], reduction="sum")


def _summed(scores: Tensor, gold: Tensor) -> Tensor:
    return nn.functional.nll_loss(scores, gold, reduction="sum", ignore_index=UNKNOWN)


class Linker(nn.Module):
    """Pools each unit, runs a BiLSTM over the units, and scores all pairs in a window.

    An arc's score is a biaffine term (Dozat and Manning 2017) plus a hidden layer over the
    two units and their distance in units, paragraphs and sentences.
    """

    reach: Tensor
    reads_rows = True

    def __init__(
        self,
        *,
        input_width: int,
        feature_sizes: Sequence[int],
        pair_sizes: Sequence[int],
        n_types: int,
        n_stances: int,
        n_relations: int,
        width: int,
        pair_width: int,
        depth: int,
        dropout: float,
    ) -> None:
        super().__init__()
        self.normalise = nn.LayerNorm(input_width)
        self.project = nn.Linear(_REGIONS * input_width, width)
        self.features = FeatureEmbedding(feature_sizes, width)
        self.settle = nn.Sequential(nn.GELU(), nn.LayerNorm(width))
        self.context = ResidualBiLSTM(width, depth, dropout)
        self.dropout = nn.Dropout(dropout)
        self.types = nn.Linear(width, n_types)
        self.stances = nn.Linear(width, n_stances)
        self.ends = nn.Linear(width, 4 * pair_width)
        self.bilinear = biaffine_weight(pair_width)
        self.distances = FeatureEmbedding(pair_sizes, pair_width)
        self.distance_bias = FeatureEmbedding(pair_sizes, 1)
        self.pairs = nn.Linear(pair_width, 1 + n_relations)
        self.root = nn.Linear(width, 1)
        self.register_buffer("reach", torch.tensor(pair_sizes) // 2, persistent=False)

    def forward(self, vectors: Tensor | Rows, inputs: LinkerInputs) -> LinkerScores:
        in_parts = inputs.regions.is_cpu and not self.training
        parts = inputs.regions.split(_HELD_UNITS) if in_parts else [inputs.regions]
        pooled = (self.normalise(pool_ranges(vectors, part)).flatten(1) for part in parts)
        projected = torch.cat([self.project(self.dropout(part)) for part in pooled])
        units = self.settle(projected + self.features(inputs.features))
        states = self.dropout(self.context(pad(units, inputs.lengths), inputs.lengths))
        mask = length_mask(inputs.lengths)
        step = max(_HELD_PAIRS // mask.shape[1] ** 2, 1) if in_parts else len(mask)
        positions = pad(inputs.positions, inputs.lengths)
        scored = map(self._score_pairs, states.split(step), positions.split(step))
        arcs, relations = map(torch.cat, zip(*scored, strict=True))
        arcs = arcs.masked_fill(~mask[:, None], -torch.inf)
        logits = (self.types(states), self.stances(states), arcs, relations)
        return LinkerScores(*(scores[mask].float().log_softmax(dim=-1) for scores in logits))

    def _score_pairs(self, states: Tensor, positions: Tensor) -> tuple[Tensor, Tensor]:
        offsets = positions[:, None] - positions[:, :, None]
        distances = offsets.clamp(-self.reach, self.reach) + self.reach
        source, target, left, right = self.ends(states).chunk(4, dim=2)
        hidden = source[:, :, None] + target[:, None] + self.distances(distances)
        pairs = self.pairs(nn.functional.gelu(hidden))
        arcs = (
            biaffine(left, self.bilinear, right)
            + pairs[..., 0]
            + self.distance_bias(distances)[..., 0]
        )
        itself = torch.eye(states.shape[1], dtype=torch.bool, device=states.device)
        return torch.where(itself, self.root(states), arcs), pairs[..., 1:]


class LocalLinker(nn.Module):
    """Four classifiers that share no parameter, so that each is trained as if alone."""

    def __init__(self, **settings: Any) -> None:
        super().__init__()
        self.classifiers = nn.ModuleList(Linker(**settings) for _ in LinkerScores._fields)

    def forward(self, vectors: Tensor, inputs: LinkerInputs) -> LinkerScores:
        return LinkerScores(*(own(vectors, inputs)[i] for i, own in enumerate(self.classifiers)))
