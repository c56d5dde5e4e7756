"""A transformer that reads each statement, and each topic, by itself."""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, normalize

from ..._encoders.hf import layer_of
from ..._encoders.module import Encoder, EncoderInputs

#: A statement without a topic is scored as if it were this similar to one, as most arguments are.
_USUAL_SIMILARITY = 0.6
#: These bring the heads' inputs to sizes at which a few hundred steps can weigh them.
_STATE_NORM, _SIMILARITY_SCALE, _LENGTH_SCALE, _USUAL_LOG_LENGTH = 7.0, 20.0, 4.0, 3.0
_STANCE_RANK = 4


class Embedded(NamedTuple):
    vectors: Tensor  # (pairs, width), of length 1
    logits: Tensor  # (pairs, labels)


class Embedder(nn.Module):
    """A text's vector is the mean of its wordpieces' states (Reimers and Gurevych 2019).

    The labels see that, its first piece's state, its length and its similarity to the topic. Stance
    is a sum of products of the statement's and the topic's leanings, since "harmful" is for a ban
    and against a subsidy.
    """

    def __init__(
        self,
        *,
        config: str,
        labels: int,
        stance: int | None,
        width: int,
        frozen_layers: int,
        int8_products: bool,
        batch_pieces: int | None,
        transformer: Any = None,
    ) -> None:
        super().__init__()
        self.encoder = Encoder(
            config=config,
            mask_id=None,
            piece_dropout=0.0,
            freeze_embeddings=True,
            int8_products=int8_products,
            batch_pieces=batch_pieces,
            transformer=transformer,
        )
        self._stance, self._frozen_layers = stance, frozen_layers
        features = 2 * self.encoder.width
        self.hidden = nn.Linear(features, width)
        self.measures = nn.Linear(2, width, bias=False)
        self.output = nn.Linear(width, labels) if labels else None
        self.statement_leaning = nn.Linear(features, _STANCE_RANK)
        self.topic_leaning = nn.Linear(features, _STANCE_RANK)
        nn.init.uniform_(self.measures.weight, -0.15, 0.15)

    def forward(self, texts: EncoderInputs, pairs: Tensor) -> Embedded:
        """`texts` has two ranges for each text: all its pieces, and its first.

        `pairs` (pairs, 2) holds the numbers of a statement and of its topic, which may be -1.
        """
        if self.training:
            self._freeze(pairs.device)
        states = normalize(self.encoder(texts).unflatten(0, (-1, 2)), dim=2)
        with torch.autocast(pairs.device.type, enabled=False):
            return self._score(states.float(), texts.ranges[::2].diff()[:, 0], *pairs.T)

    def _score(self, states: Tensor, lengths: Tensor, own: Tensor, topic: Tensor) -> Embedded:
        vectors, features = states[:, 0], states.flatten(1) * _STATE_NORM
        if self.output is None:
            return Embedded(vectors[own], vectors.new_zeros(len(own), 0))
        similarity = (vectors[own] * vectors[topic]).sum(1).where(topic >= 0, _USUAL_SIMILARITY)
        measures = (
            (similarity - _USUAL_SIMILARITY / 2) * _SIMILARITY_SCALE,
            (lengths[own].log() - _USUAL_LOG_LENGTH) * _LENGTH_SCALE,
        )
        hidden = self.hidden(features)[own] + self.measures(torch.stack(measures, dim=1))
        logits = self.output(gelu(hidden))
        if self._stance is not None:
            leanings = self.statement_leaning(features)[own] * self.topic_leaning(features)[topic]
            is_stance = torch.arange(logits.shape[1], device=logits.device) == self._stance
            logits = logits.where(~is_stance, leanings.sum(1, keepdim=True) * (topic >= 0)[:, None])
        return Embedded(vectors[own], logits)

    def _freeze(self, device: torch.device) -> None:
        for name, weights in self.encoder.transformer_on(device).named_parameters():
            if layer_of(name) < self._frozen_layers:
                weights.requires_grad_(False)


def contrastive_loss(vectors: Tensor, same: Tensor, temperature: float) -> Tensor:
    """The summed loss of one topic's statements, of which `same` (n, n) make the same point.

    It is the supervised contrastive loss (Khosla et al. 2020) on vectors less their mean, so that
    the model need not unlearn what a statement is about.
    """
    centred = normalize(vectors - vectors.mean(0), dim=1)
    itself = torch.eye(len(same), dtype=torch.bool, device=same.device)
    shares = (centred @ centred.T / temperature).masked_fill(itself, -1e4).log_softmax(1)
    wanted = same & ~itself
    return -((shares * wanted).sum(1) / wanted.sum(1).clamp(min=1)).sum()
