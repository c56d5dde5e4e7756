"""Scores a tag for each word."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from ..._nn.crf import crf_loss
from ..._nn.layers import FeatureEmbedding, ResidualBiLSTM, Rows, length_mask, map_rows, pad


class TaggerInputs(NamedTuple):
    features: Tensor  # (words, columns)
    can_continue: Tensor  # (words,): whether the word may take an I tag
    lengths: Tensor  # (windows,): the words, cut into consecutive windows
    inside: Tensor  # (tags,): which tags are I tags
    allowed: Tensor  # (previous tag, next tag)


class TaggerScores(NamedTuple):
    emissions: Tensor  # (windows, time, tags)
    transitions: Tensor | None  # (previous tag, next tag); None if tags are independent
    lengths: Tensor  # (windows,)
    #: For each auxiliary task: logits (windows, time, classes), and each tag's class (tags,).
    auxiliary: Sequence[tuple[Tensor, Tensor]] = ()

    def loss(self, tags: Tensor, known: Tensor) -> Tensor:
        """The loss of `tags` (words,) in the windows where `known` (windows,) is true."""
        if not known.any():
            return self.emissions[known].sum()
        padded, mask = pad(tags, self.lengths), length_mask(self.lengths) & known[:, None]
        if self.transitions is None:
            loss = _cross_entropy(self.emissions[mask], padded[mask])
        else:
            lengths = self.lengths[known]
            rows = known, slice(int(lengths.max()))
            loss = crf_loss(self.emissions[rows], self.transitions, padded[rows], lengths)
        for logits, classes in self.auxiliary:
            loss = loss + _cross_entropy(logits[mask], classes[padded[mask]])
        return loss


def _cross_entropy(logits: Tensor, gold: Tensor) -> Tensor:
    return nn.functional.cross_entropy(logits, gold, reduction="sum")


class _AuxiliaryHead(nn.Module):
    classes: Tensor

    def __init__(self, width: int, dropout: float, layer: int, classes: Sequence[int]) -> None:
        super().__init__()
        self.layer = layer
        self.output = nn.Sequential(nn.Dropout(dropout), nn.Linear(width, max(classes) + 1))
        self.register_buffer("classes", torch.tensor(classes), persistent=False)

    def forward(self, layers: Sequence[Tensor]) -> tuple[Tensor, Tensor]:
        return self.output(layers[self.layer]), self.classes


class Tagger(nn.Module):
    """Word vectors and features, through `depth` BiLSTM layers, into the scores of tags.

    `auxiliary` gives the layer, from 1, that each further task feeds from (Søgaard and Goldberg
    2016), and `projections` the class of each tag in that task.
    """

    reads_rows = True

    def __init__(
        self,
        *,
        input_width: int,
        feature_sizes: Sequence[int],
        n_tags: int,
        width: int,
        depth: int,
        dropout: float,
        crf: bool = True,
        shortcut: bool = True,
        features: bool = True,
        auxiliary: Mapping[str, int] | None = None,
        projections: Mapping[str, Sequence[int]] | None = None,
    ) -> None:
        super().__init__()
        self.project = nn.Sequential(
            nn.LayerNorm(input_width), nn.Dropout(dropout), nn.Linear(input_width, width)
        )
        self.features = FeatureEmbedding(feature_sizes, width) if features else None
        self.context = ResidualBiLSTM(width, depth, dropout, shortcut)
        self.output = nn.Sequential(nn.Dropout(dropout), nn.Linear(width, n_tags))
        self.transitions = nn.Parameter(torch.zeros(n_tags, n_tags)) if crf else None
        self.auxiliary = nn.ModuleList(
            _AuxiliaryHead(width, dropout, layer, (projections or {})[task])
            for task, layer in sorted((auxiliary or {}).items())
        )

    def forward(self, vectors: Tensor | Rows, inputs: TaggerInputs) -> TaggerScores:
        return self.score(self.layers(vectors, inputs), inputs)

    def layers(self, vectors: Tensor | Rows, inputs: TaggerInputs) -> list[Tensor]:
        """(windows, time, width) before the BiLSTM and after each of its layers."""
        words = map_rows(self.project, vectors)
        if self.features is not None:
            words = words + self.features(inputs.features)
        return self.context.layers(pad(words, inputs.lengths), inputs.lengths)

    def score(self, layers: Sequence[Tensor], inputs: TaggerInputs) -> TaggerScores:
        barred = ~pad(inputs.can_continue, inputs.lengths)[:, :, None] & inputs.inside
        steps = self.transitions
        return TaggerScores(
            self.output(layers[-1]).float().masked_fill(barred, -torch.inf),
            None if steps is None else steps.masked_fill(~inputs.allowed, -torch.inf),
            inputs.lengths,
            [head(layers) for head in self.auxiliary if self.training],
        )
