"""A pretrained transformer that gives a vector for each token."""

import json
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from .._text.windows import batch_by_length
from .layers import length_mask, pad, pool_ranges

#: Wordpieces in one pass through the transformer, and how many of them may be padding.
_BATCH_PIECES, _BATCH_PADDING = 1024, 48


class EncoderInputs(NamedTuple):
    pieces: Tensor  # (pieces,): the ids of all windows, one after another
    is_text: Tensor  # (pieces,): false for special pieces and cues
    lengths: Tensor  # (windows,)
    ranges: Tensor  # (tokens, 2): each token's range, counting text pieces only


class Encoder(nn.Module):
    """Runs windows in batches of similar length, and averages each token's wordpieces."""

    def __init__(
        self,
        *,
        config: str,
        mask_id: int | None,
        piece_dropout: float,
        freeze_embeddings: bool,
        transformer: Any = None,
    ) -> None:
        super().__init__()
        self.transformer = _empty_transformer(config) if transformer is None else transformer
        self.transformer.get_input_embeddings().requires_grad_(not freeze_embeddings)
        # The sentence pooler of BERT-like models is never used here.
        if hasattr(self.transformer, "pooler"):
            self.transformer.pooler = None
        self.width: int = self.transformer.config.hidden_size
        self.pad_id: int = self.transformer.config.pad_token_id or 0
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
        for batch in batch_by_length(sizes, _BATCH_PIECES, _BATCH_PADDING):
            rows, lengths = torch.cat([windows[i] for i in batch]), inputs.lengths[batch]
            mask, keep = length_mask(lengths), inputs.is_text[rows]
            ids = pad(pieces[rows], lengths, self.pad_id)
            states = self.transformer(input_ids=ids, attention_mask=mask).last_hidden_state
            vectors[text_rows[rows[keep]]] = states[mask][keep].float()
        return pool_ranges(vectors, inputs.ranges)


def _empty_transformer(config: str) -> Any:
    """The architecture that a stored config describes, ready for its weights."""
    from transformers import AutoConfig, AutoModel  # slow to import

    return AutoModel.from_config(AutoConfig.for_model(**json.loads(config)))
