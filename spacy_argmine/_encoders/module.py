"""A pretrained transformer that gives a vector for each token."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Self

import torch
from torch import Tensor

from .._nn.layers import pool_ranges
from .._nn.weights import StoredWeights
from .._text.windows import pack
from .adapters import Adaptable, Adapters
from .backends import Run, choose_backend
from .hf import Config, empty_transformer, is_bert_like, layer_of, train_embeddings, width_of
from .int8 import quantise_linear_layers
from .padded import GPU_PIECES

#: The states of at most this many wordpieces are held at once, however long the text.
_CPU_HELD, _GPU_HELD = 2**13, 4 * GPU_PIECES


class EncoderInputs(NamedTuple):
    pieces: Tensor  # (pieces,): the ids of all windows, one after another
    is_text: Tensor  # (pieces,): false for special pieces and cues
    lengths: Tensor  # (windows,)
    ranges: Tensor  # (tokens, 2): each token's range, counting text pieces only


class Encoder(Adaptable):
    """Runs windows through the transformer, and averages each token's wordpieces."""

    def __init__(
        self,
        *,
        config: str,
        mask_id: int | None,
        piece_dropout: float,
        freeze_embeddings: bool,
        adapter_rank: int = 0,
        frozen_layers: int = 0,
        int8_products: bool = False,
        reduce_range: bool = False,
        int8_training: bool = False,
        batch_pieces: int | None = None,
        adapted: Mapping[str, Sequence[int]] | None = None,
        transformer: Any = None,
    ) -> None:
        super().__init__()
        self.adapters = Adapters(adapted or {}, adapter_rank)
        self.config: Config = json.loads(config)
        self.width = width_of(self.config)
        self.mask_id, self.piece_dropout = mask_id, piece_dropout
        self.int8_products, self.batch_pieces = int8_products, batch_pieces
        self.reduce_range, self._frozen_layers = reduce_range, frozen_layers
        self._freeze_embeddings, self._int8_training = freeze_embeddings, int8_training
        self._prepared: dict[str, Run] = {}
        if adapter_rank:
            if transformer is not None:
                self.borrow(transformer)
        elif transformer is None and is_bert_like(self.config):
            self.transformer: Any = StoredWeights()
        else:
            self._own(empty_transformer(self.config) if transformer is None else transformer)

    def borrow(self, transformer: Any) -> None:
        if self._int8_training:
            quantise_linear_layers(transformer, autocast=not is_bert_like(self.config))
        super().borrow(transformer)

    def _own(self, transformer: Any) -> None:
        self.transformer = transformer
        train_embeddings(transformer, not self._freeze_embeddings)
        for name, parameter in transformer.named_parameters():
            if layer_of(name) < self._frozen_layers:
                parameter.requires_grad_(False)

    def transformer_on(self, device: torch.device) -> Any:
        if isinstance(stored := self.held(), StoredWeights):
            self._own(empty_transformer(self.config))
            self.transformer.load_state_dict(stored.state_dict())
        return super().transformer_on(device)

    def merged_weights(self) -> dict[str, Tensor]:
        return self.adapters.merged(self.held().state_dict())

    def train(self, mode: bool = True) -> Self:
        if mode:  # the weights are about to change
            self._prepared = {}
        return super().train(mode)

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "_prepared": {}}

    def forward(self, inputs: EncoderInputs) -> Tensor:
        """(tokens, width)"""
        pieces, sizes = inputs.pieces, inputs.lengths.tolist()
        if self.training and self.mask_id is not None:
            dropped = torch.rand_like(pieces, dtype=torch.float) < self.piece_dropout
            pieces = pieces.masked_fill(dropped & inputs.is_text, self.mask_id)
        run = self._backend(pieces.device)
        held = max(_CPU_HELD if pieces.is_cpu else _GPU_HELD, self.batch_pieces or 0, *sizes)
        if len(pieces) <= held:
            return pool_ranges(run(pieces, sizes)[inputs.is_text], inputs.ranges)
        groups = [sizes[part.start : part.stop] for part in pack(sizes, held)]
        totals = [sum(group) for group in groups]
        parts = zip(pieces.split(totals), inputs.is_text.split(totals), groups, strict=True)
        states = (run(ids, group)[is_text] for ids, is_text, group in parts)
        return _pool_in_parts(states, inputs.ranges, self.width)

    def _backend(self, device: torch.device) -> Run:
        backend = choose_backend(self.config, device, training=self.training)
        if backend.trains:
            return backend.prepare(self, device)
        if backend.name not in self._prepared:
            self._prepared[backend.name] = backend.prepare(self, device)
        return self._prepared[backend.name]


def _pool_in_parts(parts: Iterator[Tensor], ranges: Tensor, width: int) -> Tensor:
    """`pool_ranges` over the parts laid end to end. A range may reach into several."""
    pooled = torch.zeros(len(ranges), width, device=ranges.device)
    start = 0
    for states in parts:
        own = (ranges - start).clamp(0, len(states))
        rows = (own[:, 1] > own[:, 0]).nonzero()[:, 0]
        shares = own[rows].diff() / ranges[rows].diff()
        pooled.index_add_(0, rows, pool_ranges(states, own[rows]) * shares)
        start += len(states)
    return pooled
