"""Scores a tag for each word."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from .crf import crf_loss
from .layers import FeatureEmbedding, ResidualBiLSTM, pad


class TaggerInputs(NamedTuple):
    features: Tensor  # (words, columns)
    can_continue: Tensor  # (words,): whether the word may take an I tag
    lengths: Tensor  # (windows,): the words, cut into consecutive windows
    inside: Tensor  # (tags,): which tags are I tags
    allowed: Tensor  # (previous tag, next tag)


class TaggerScores(NamedTuple):
    emissions: Tensor  # (windows, time, tags)
    transitions: Tensor  # (previous tag, next tag)
    lengths: Tensor  # (windows,)

    def loss(self, tags: Tensor, known: Tensor) -> Tensor:
        """The CRF loss of `tags` (words,) in the windows where `known` (windows,) is true."""
        if not known.any():
            return self.emissions[known].sum()
        lengths = self.lengths[known]
        time = int(lengths.max())
        padded = pad(tags, self.lengths)[known, :time]
        return crf_loss(self.emissions[known, :time], self.transitions, padded, lengths)


class Tagger(nn.Module):
    """Word vectors and layout features, through `depth` BiLSTM layers, into CRF scores."""

    def __init__(
        self,
        *,
        input_width: int,
        feature_sizes: Sequence[int],
        n_tags: int,
        width: int,
        depth: int,
        dropout: float,
    ) -> None:
        super().__init__()
        self.project = nn.Sequential(
            nn.LayerNorm(input_width), nn.Dropout(dropout), nn.Linear(input_width, width)
        )
        self.features = FeatureEmbedding(feature_sizes, width)
        self.context = ResidualBiLSTM(width, depth, dropout)
        self.output = nn.Sequential(nn.Dropout(dropout), nn.Linear(width, n_tags))
        self.transitions = nn.Parameter(torch.zeros(n_tags, n_tags))

    def forward(self, vectors: Tensor, inputs: TaggerInputs) -> TaggerScores:
        words = self.project(vectors) + self.features(inputs.features)
        emissions = self.output(self.context(pad(words, inputs.lengths), inputs.lengths))
        barred = ~pad(inputs.can_continue, inputs.lengths)[:, :, None] & inputs.inside
        return TaggerScores(
            emissions.float().masked_fill(barred, -torch.inf),
            self.transitions.masked_fill(~inputs.allowed, -torch.inf),
            inputs.lengths,
        )
