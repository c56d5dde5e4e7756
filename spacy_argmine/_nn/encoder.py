"""A pretrained transformer that gives a vector for each token."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor

from .._text.windows import batch_by_length
from .adapters import Adaptable, Adapters
from .layers import padded_sizes, pool_ranges

#: Wordpieces in one pass through the transformer, and how many of them may be padding.
_BATCH_PIECES, _BATCH_PADDING = 1024, 48


class EncoderInputs(NamedTuple):
    pieces: Tensor  # (pieces,): the ids of all windows, one after another
    is_text: Tensor  # (pieces,): false for special pieces and cues
    lengths: Tensor  # (windows,)
    ranges: Tensor  # (tokens, 2): each token's range, counting text pieces only


class Encoder(Adaptable):
    """Runs windows in batches of similar length, and averages each token's wordpieces."""

    def __init__(
        self,
        *,
        config: str,
        mask_id: int | None,
        piece_dropout: float,
        freeze_embeddings: bool,
        adapter_rank: int = 0,
        adapted: Mapping[str, Sequence[int]] | None = None,
        transformer: Any = None,
    ) -> None:
        super().__init__()
        self.adapters = Adapters(adapted or {}, adapter_rank)
        if not adapter_rank:
            self.transformer = _empty_transformer(config) if transformer is None else transformer
            self.transformer.get_input_embeddings().requires_grad_(not freeze_embeddings)
        elif transformer is not None:
            self.borrow(transformer)
        self.width: int = _read_config(config).hidden_size
        self.mask_id = mask_id
        self.piece_dropout = piece_dropout

    def forward(self, inputs: EncoderInputs) -> Tensor:
        pieces, sizes = inputs.pieces, inputs.lengths.tolist()
        if self.training and self.mask_id is not None:
            dropped = torch.rand_like(pieces, dtype=torch.float) < self.piece_dropout
            pieces = pieces.masked_fill(dropped & inputs.is_text, self.mask_id)
        windows = torch.arange(len(pieces), device=pieces.device).split(sizes)
        text_rows = inputs.is_text.cumsum(0) - 1
        vectors = torch.zeros(int(inputs.is_text.sum()), self.width, device=pieces.device)
        transformer = self.transformer_on(pieces.device)
        padded = padded_sizes(sizes, pieces.device)
        for batch in batch_by_length(padded, _BATCH_PIECES, _BATCH_PADDING):
            rows = torch.cat([windows[i] for i in batch])
            mask = torch.arange(padded[batch[0]], device=rows.device) < inputs.lengths[batch, None]
            ids = pieces.new_full(mask.shape, transformer.config.pad_token_id or 0)
            ids[mask], keep = pieces[rows], inputs.is_text[rows]
            states = transformer(input_ids=ids, attention_mask=mask).last_hidden_state
            vectors[text_rows[rows[keep]]] = states[mask][keep].float()
        return pool_ranges(vectors, inputs.ranges)


def without_pooler(transformer: Any) -> Any:
    """The sentence pooler of BERT-like models is never used here."""
    if hasattr(transformer, "pooler"):
        transformer.pooler = None
    return transformer


def _read_config(config: str) -> Any:
    from transformers import AutoConfig  # slow to import

    return AutoConfig.for_model(**json.loads(config))


def _empty_transformer(config: str) -> Any:
    """The architecture that a stored config describes, ready for its weights."""
    from transformers import AutoModel  # slow to import

    return without_pooler(AutoModel.from_config(_read_config(config)))
