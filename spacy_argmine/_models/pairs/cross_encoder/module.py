"""A transformer that reads a topic and a text together."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from ...._encoders.adapters import Adaptable, Adapters
from ...._encoders.hf import longest_input
from ...._encoders.padded import padded_batches
from ...._encoders.states import hidden_states, watch_layers

#: How many of the wordpieces in one pass may be padding.
_CPU_PADDING = 96


class CrossEncoderInputs(NamedTuple):
    pieces: Tensor  # (pieces,): the ids of all windows, one after another
    segments: Tensor  # (pieces,)
    is_text: Tensor  # (pieces,): false for the topic and special pieces
    lengths: Tensor  # (windows,)
    pair_of: Tensor  # (windows,): ascending; a long text has several windows


def remove_output(classifier: nn.Module) -> nn.Linear:
    """Take the last layer out of a sequence classifier, whose logits so become its features."""
    linears = [(n, m) for n, m in classifier.named_modules() if isinstance(m, nn.Linear)]
    name, layer = linears[-1]
    classifier.set_submodule(name, nn.Identity())
    return layer


class CrossEncoder(Adaptable):
    """With an `adapter_rank`, the transformer is frozen and is no part of the stored weights."""

    def __init__(
        self,
        *,
        config: str,
        width: int,
        labels: int,
        adapted: Mapping[str, Sequence[int]],
        adapter_rank: int,
        states_width: int = 0,
        batch_pieces: int | None = None,
        transformer: Any = None,
    ) -> None:
        super().__init__()
        self.batch_pieces = batch_pieces
        self.output = nn.Linear(width, labels)
        self.from_states = nn.Linear(states_width, labels, bias=False) if states_width else None
        if self.from_states is not None:
            nn.init.zeros_(self.from_states.weight)
        self.adapters = Adapters(adapted, adapter_rank)
        if not adapter_rank:
            self.transformer = _empty_classifier(config) if transformer is None else transformer
            self.transformer.get_input_embeddings().requires_grad_(False)
            if states_width:
                watch_layers(self.transformer)
        elif transformer is not None:
            self.borrow(transformer)

    def borrow(self, transformer: Any) -> None:
        super().borrow(transformer)
        if self.from_states is not None:
            watch_layers(transformer)

    def forward(self, inputs: CrossEncoderInputs) -> Tensor:
        """(pairs, labels): for each label, the highest logit among the pair's windows."""
        device = inputs.pieces.device
        transformer = self.transformer_on(device)
        batches = padded_batches(
            inputs.lengths.tolist(),
            device,
            longest=longest_input(transformer),
            budget=self.batch_pieces,
            cpu_padding=_CPU_PADDING,
        )
        logits, order = [], []
        for windows, rows, mask in batches:
            logits.append(self._score(transformer, inputs, rows, mask)[: len(windows)])
            order += windows
        scored = torch.cat(logits)
        index = inputs.pair_of[order, None].expand_as(scored)
        best = scored.new_zeros(int(inputs.pair_of[-1]) + 1, scored.shape[1])
        return best.scatter_reduce(0, index, scored, "amax", include_self=False)

    def _score(
        self, transformer: Any, inputs: CrossEncoderInputs, rows: Tensor, mask: Tensor
    ) -> Tensor:
        """`rows` is a padded batch of indices into the inputs."""
        arguments = {
            "input_ids": inputs.pieces[rows].where(mask, transformer.config.pad_token_id or 0),
            "attention_mask": mask,
        }
        if getattr(transformer.config, "type_vocab_size", 0) > 1:
            arguments["token_type_ids"] = inputs.segments[rows] * mask
        with hidden_states() as layers:
            found = transformer(**arguments)
        with torch.autocast(rows.device.type, enabled=False):
            logits = self.output(found.logits.float())
            if self.from_states is None:
                return logits
            weights = (inputs.is_text[rows] & mask).float()
            weights /= weights.sum(1, keepdim=True).clamp(min=1) * len(layers)
            states = sum(layer.float() for layer in layers)
            return logits + self.from_states((states * weights[..., None]).sum(1))


def _empty_classifier(config: str) -> Any:
    from transformers import AutoConfig, AutoModelForSequenceClassification  # slow to import

    stored = AutoConfig.for_model(**json.loads(config))
    classifier = AutoModelForSequenceClassification.from_config(stored, trust_remote_code=False)
    remove_output(classifier)
    return classifier
