"""A pretrained transformer that gives a vector for each token."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

import torch
from torch import Tensor

from .._nn.layers import padded_sizes, pool_ranges
from .._nn.weights import StoredWeights
from .._text.windows import batch_by_length, pack
from .adapters import Adaptable, Adapters
from .compiled import Compiled, can_compile
from .int8 import quantise_linear_layers
from .packed import run_packed

#: Wordpieces in one pass through a BERT-like transformer.
_PASS_PIECES = 2048
#: Wordpieces in one pass through any other, and how many of them may be padding.
_BATCH_PIECES, _BATCH_PADDING = 1024, 48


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
        int8_products: bool = False,
        int8_training: bool = False,
        adapted: Mapping[str, Sequence[int]] | None = None,
        transformer: Any = None,
    ) -> None:
        super().__init__()
        self.adapters = Adapters(adapted or {}, adapter_rank)
        self.mask_id = mask_id
        self.piece_dropout = piece_dropout
        self._config, self._freeze_embeddings = json.loads(config), freeze_embeddings
        self._int8_products, self._int8_training = int8_products, int8_training
        self._compiled: Compiled | None = None
        self.width: int = self._config.get("hidden_size") or _read_config(self._config).hidden_size
        if adapter_rank:
            if transformer is not None:
                self.borrow(transformer)
        elif transformer is None and can_compile(self._config):
            self.transformer: Any = StoredWeights()
        else:
            self._own(_empty_transformer(self._config) if transformer is None else transformer)

    def borrow(self, transformer: Any) -> None:
        if self._int8_training:
            quantise_linear_layers(transformer)
        super().borrow(transformer)

    def _own(self, transformer: Any) -> None:
        self.transformer = transformer
        transformer.get_input_embeddings().requires_grad_(not self._freeze_embeddings)

    def transformer_on(self, device: torch.device) -> Any:
        if isinstance(stored := self.held(), StoredWeights):
            self._own(_empty_transformer(self._config))
            self.transformer.load_state_dict(stored.state_dict())
        return super().transformer_on(device)

    def train(self, mode: bool = True) -> Self:
        if mode:  # the weights are about to change
            self._compiled = None
        return super().train(mode)

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "_compiled": None}

    def forward(self, inputs: EncoderInputs) -> Tensor:
        if self.training or inputs.pieces.device.type != "cpu" or not can_compile(self._config):
            return pool_ranges(self._run_in_torch(inputs), inputs.ranges)
        if self._compiled is None:
            weights = self.adapters.merged(self.held().state_dict())
            self._compiled = Compiled(self._config, weights, int8=self._int8_products)
        states = self._compiled(inputs.pieces.split(inputs.lengths.tolist()))
        return pool_ranges(states[inputs.is_text], inputs.ranges)

    def _run_in_torch(self, inputs: EncoderInputs) -> Tensor:
        """The vectors of the text's pieces."""
        pieces, sizes = inputs.pieces, inputs.lengths.tolist()
        if self.training and self.mask_id is not None:
            dropped = torch.rand_like(pieces, dtype=torch.float) < self.piece_dropout
            pieces = pieces.masked_fill(dropped & inputs.is_text, self.mask_id)
        transformer = self.transformer_on(pieces.device)
        if not can_compile(self._config):
            return _run_padded(transformer, pieces, inputs.lengths, self.width)[inputs.is_text]
        passes = [sizes[part.start : part.stop] for part in pack(sizes, max(_PASS_PIECES, *sizes))]
        parts = pieces.split([sum(each) for each in passes])
        states = [run_packed(transformer, *part) for part in zip(parts, passes, strict=True)]
        return torch.cat(states)[inputs.is_text].float()


def _run_padded(transformer: Any, pieces: Tensor, lengths: Tensor, width: int) -> Tensor:
    """For any architecture: the windows run in batches of similar length."""
    sizes = lengths.tolist()
    windows = torch.arange(len(pieces), device=pieces.device).split(sizes)
    vectors = torch.zeros(len(pieces), width, device=pieces.device)
    padded = padded_sizes(sizes, pieces.device)
    for batch in batch_by_length(padded, _BATCH_PIECES, _BATCH_PADDING):
        rows = torch.cat([windows[i] for i in batch])
        mask = torch.arange(padded[batch[0]], device=rows.device) < lengths[batch, None]
        ids = pieces.new_full(mask.shape, transformer.config.pad_token_id or 0)
        ids[mask] = pieces[rows]
        states = transformer(input_ids=ids, attention_mask=mask).last_hidden_state
        vectors[rows] = states[mask].float()
    return vectors


def without_pooler(transformer: Any) -> Any:
    """The sentence pooler of BERT-like models is never used here."""
    if hasattr(transformer, "pooler"):
        transformer.pooler = None
    return transformer


def _read_config(config: Mapping[str, Any]) -> Any:
    from transformers import AutoConfig  # slow to import

    return AutoConfig.for_model(**config)


def _empty_transformer(config: Mapping[str, Any]) -> Any:
    """The architecture that a stored config describes, ready for its weights."""
    from transformers import AutoModel  # slow to import

    return without_pooler(AutoModel.from_config(_read_config(config)))
