"""Reads a whole text by its sentences: does it argue, and which sentences state its thesis?"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from ..._nn.layers import (
    FeatureEmbedding,
    ResidualBiLSTM,
    Rows,
    length_mask,
    map_rows,
    pad,
    pool_ranges,
)


class DetectorInputs(NamedTuple):
    sentences: Tensor  # (sentences, 2): word ranges that cover all the words, in order
    features: Tensor  # (sentences, columns)
    lengths: Tensor  # (texts,): the number of sentences in each


class DetectorScores(NamedTuple):
    """Logits."""

    argues: Tensor  # (texts,)
    votes: Tensor  # (texts, sentences): whether the text argues, as seen from each sentence
    theses: Tensor  # (texts, sentences)
    lengths: Tensor  # (texts,)

    def loss(self, argues: Tensor, theses: Tensor, known: Tensor) -> Tensor:
        """The loss of `argues` (texts,) and `theses` (sentences,) in the texts that are `known`.

        A sentence is judged as a thesis on its own, and also against its text's other sentences.
        """
        each = nn.functional.binary_cross_entropy_with_logits
        mask, wanted = length_mask(self.lengths), pad(theses, self.lengths)
        votes = each(self.votes, argues[:, None].expand_as(mask), reduction="none") * mask
        alone = each(self.theses, wanted, reduction="none") * mask
        shares = self.theses.masked_fill(~mask, -torch.inf).log_softmax(1).masked_fill(~mask, 0)
        compared = -(shares * wanted).sum(1) / wanted.sum(1).clamp(min=1)
        losses = each(self.argues, argues, reduction="none") + votes.sum(1) / self.lengths
        return (losses + alone.sum(1) + compared)[known].sum()


class Detector(nn.Module):
    """Pools each sentence, runs a BiLSTM over them, and sets each beside a summary of its text."""

    reads_rows = True

    def __init__(
        self, *, input_width: int, feature_sizes: Sequence[int], width: int, dropout: float
    ) -> None:
        super().__init__()
        self.words = nn.Sequential(
            nn.LayerNorm(input_width), nn.Dropout(dropout), nn.Linear(input_width, width), nn.GELU()
        )
        self.project = nn.Linear(2 * width, width)
        self.features = FeatureEmbedding(feature_sizes, width)
        self.settle = nn.LayerNorm(width)
        self.context = ResidualBiLSTM(width, 1, dropout)
        self.dropout = nn.Dropout(dropout)
        self.attention = nn.Linear(width, 2)
        self.votes = nn.Linear(width, 1)
        self.theses = nn.Sequential(nn.Linear(3 * width, width), nn.GELU(), nn.Linear(width, 1))

    def forward(self, vectors: Tensor | Rows, inputs: DetectorInputs) -> DetectorScores:
        words = map_rows(self.words, vectors)
        means = pool_ranges(words, inputs.sentences)
        owners = torch.repeat_interleave(inputs.sentences.diff()[:, 0])[:, None].expand_as(words)
        peaks = torch.zeros_like(means).scatter_reduce(0, owners, words, "amax", include_self=False)
        pooled = self.project(torch.cat([means, peaks], dim=1)) + self.features(inputs.features)
        states = self.context(pad(self.settle(pooled), inputs.lengths), inputs.lengths)
        states = self.dropout(states)
        padding = ~length_mask(inputs.lengths)[:, :, None]
        for_votes, for_summary = (
            self.attention(states).masked_fill(padding, -torch.inf).softmax(dim=1).unbind(2)
        )
        votes = self.votes(states)[..., 0]
        summary = (for_summary[:, None] @ states).expand_as(states)
        theses = self.theses(torch.cat([states, summary, states * summary], dim=2))[..., 0]
        return DetectorScores((for_votes * votes).sum(dim=1), votes, theses, inputs.lengths)
