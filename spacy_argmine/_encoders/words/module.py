"""Words as pretrained vectors, vectors of their own, and a CNN over their characters."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from ..._nn.layers import ResidualBiLSTM, length_mask, pad

#: Characters are embedded by their code point modulo this.
CHARACTERS = 512
_CHARACTER_WIDTH, _CHARACTER_WINDOW = 30, 3


class WordInputs(NamedTuple):
    """Each distinct word is described once."""

    vectors: Tensor  # (distinct, pretrained width)
    buckets: Tensor  # (distinct,): a hash of the word
    is_content: Tensor  # (distinct,): neither a stop word nor punctuation
    characters: Tensor  # (characters,): of all distinct words, with a space around each
    word_of: Tensor  # (characters,)
    words: Tensor  # (words,): the distinct word at each position
    lengths: Tensor  # (texts,): the words, cut into consecutive texts


class WordEncoder(nn.Module):
    """The input layer of Ma and Hovy (2016). A part whose size is 0 is left out."""

    def __init__(
        self,
        *,
        pretrained_width: int,
        buckets: int,
        own_width: int,
        character_filters: int,
        word_dropout: float,
        width: int,
        depth: int,
        dropout: float,
    ) -> None:
        super().__init__()
        self.own = nn.Embedding(buckets, own_width) if own_width else None
        if self.own is not None:
            nn.init.normal_(self.own.weight, std=0.1)
        self.characters = self.filters = self.project = self.context = None
        if character_filters:
            self.characters = nn.Embedding(CHARACTERS, _CHARACTER_WIDTH)
            self.filters = nn.Conv1d(
                _CHARACTER_WIDTH, character_filters, _CHARACTER_WINDOW, padding="same"
            )
        self.word_dropout = word_dropout
        self.width = pretrained_width + own_width + character_filters
        if depth:
            layers = nn.LayerNorm(self.width), nn.Dropout(dropout), nn.Linear(self.width, width)
            self.project, self.context = (
                nn.Sequential(*layers),
                ResidualBiLSTM(width, depth, dropout, shortcut=False),
            )
            self.width = width

    def forward(self, inputs: WordInputs) -> Tensor:
        """(words, width)"""
        parts = [inputs.vectors]
        if self.own is not None:
            parts.append(self.own(inputs.buckets))
        if self.characters is not None and self.filters is not None:
            found = self.filters(self.characters(inputs.characters).T).T.tanh()
            # The spaces are left out, as their windows reach into the neighbouring word.
            is_letter = inputs.word_of >= 0
            index = inputs.word_of[is_letter, None].expand(-1, found.shape[1])
            best = found.new_zeros(len(inputs.vectors), found.shape[1])
            parts.append(
                best.scatter_reduce(0, index, found[is_letter], "amax", include_self=False)
            )
        words = nn.functional.embedding(inputs.words, torch.cat(parts, dim=1))
        if self.training and self.word_dropout:
            rates = self.word_dropout * inputs.is_content[inputs.words, None]
            words = words * (torch.rand_like(rates) >= rates)
        if self.project is None or self.context is None:
            return words
        states = self.context(pad(self.project(words), inputs.lengths), inputs.lengths)
        return states[length_mask(inputs.lengths)]
