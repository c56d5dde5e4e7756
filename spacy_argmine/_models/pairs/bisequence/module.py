"""The bi-sequence classifiers of Laha and Raykar (2016), section 3.

The topic is their context. An architecture is a context encoder, a target encoder and a combiner.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence

from ...._nn.layers import length_mask

CELLS = {"gru": nn.GRU, "lstm": nn.LSTM}
JOINED = "concat-sentence"
#: The context and the target encoders that each combiner takes: 19 architectures in all.
ARCHITECTURES = {
    **dict.fromkeys(("concat", "bilinear"), (("cbow", "rnn", "cnn"), ("rnn", "cnn"))),
    **dict.fromkeys(
        ("conditional-state", "conditional-input", "conditional-state-input"),
        (("rnn", "cnn"), ("rnn",)),
    ),
    JOINED: ((), ("rnn",)),
}


class BiSequenceInputs(NamedTuple):
    vectors: Tensor  # (words, width): the pretrained vector of each distinct word; 0 is padding
    rows: Tensor  # (words,): its row in the trainable table, or 0 for none
    contexts: Tensor  # (topics, length): indices of words, each distinct topic once
    targets: Tensor  # (pairs, length)
    context_of: Tensor  # (pairs,)


class BagOfWords(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.width = width

    def forward(self, words: Tensor, lengths: Tensor) -> Tensor:
        return words.sum(1) / lengths[:, None]


class Convolutions(nn.Module):
    """Filters of several widths, each max-pooled. They overhang the ends, so any length works."""

    def __init__(self, input_width: int, filter_widths: Sequence[int], filters: int) -> None:
        super().__init__()
        self.width = filters * len(filter_widths)
        self.sizes = list(filter_widths)
        # One product and a sum of shifted copies: on a CPU, `Conv1d` takes far longer.
        self.taps = nn.Linear(input_width, filters * sum(filter_widths), bias=False)
        self.bias = nn.Parameter(torch.zeros(len(filter_widths), filters))

    def forward(self, words: Tensor, lengths: Tensor) -> Tensor:
        taps, pooled = iter(self.taps(words).chunk(sum(self.sizes), 2)), []
        for size, bias in zip(self.sizes, self.bias, strict=True):
            shifted = (nn.functional.pad(next(taps), (0, 0, i, size - 1 - i)) for i in range(size))
            features = (sum(shifted, bias) / size**0.5).relu()
            pooled.append((features * length_mask(lengths + size - 1)[..., None]).max(1).values)
        return torch.cat(pooled, 1)


class Recurrent(nn.Module):
    def __init__(self, input_width: int, cell: str, width: int) -> None:
        super().__init__()
        self.width = width
        self.rnn = CELLS[cell](input_width, width, batch_first=True)

    def forward(self, words: Tensor, lengths: Tensor, start: Sequence[Tensor] = ()) -> Tensor:
        """The output at each last word. `start` is a hidden state, and an LSTM's memory if any."""
        state = [part[None].contiguous() for part in start]
        if state and isinstance(self.rnn, nn.LSTM):
            outputs, _ = self.rnn(words, (*state, torch.zeros_like(state[0]))[:2])
        else:
            outputs, _ = self.rnn(words, *state)
        return outputs[torch.arange(len(words), device=words.device), lengths - 1]

    def final_state(self, words: Tensor, lengths: Tensor) -> list[Tensor]:
        """The hidden state, and an LSTM's memory. Packing makes this slower than `forward`."""
        packed = pack_padded_sequence(words, lengths.cpu(), batch_first=True, enforce_sorted=False)
        _, state = self.rnn(packed)
        return [part[0] for part in (state if isinstance(state, tuple) else (state,))]


class BiSequence(nn.Module):
    def __init__(
        self,
        *,
        combiner: str,
        context: str,
        target: str,
        cell: str,
        rnn_width: int,
        filter_widths: Sequence[int],
        filters: int,
        l2: float,
        dropout: float,
        word_width: int,
        words: int,
        pretrained: bool,
        labels: int,
    ) -> None:
        super().__init__()

        def encoder(kind: str, width: int) -> BagOfWords | Convolutions | Recurrent:
            if kind == "rnn":
                return Recurrent(width, cell, rnn_width)
            return (
                Convolutions(width, filter_widths, filters) if kind == "cnn" else BagOfWords(width)
            )

        self.combiner, self.l2 = combiner, l2
        self.sets_state, self.feeds_input = "-state" in combiner, "-input" in combiner
        # What training adds to each pretrained vector, so a word it never saw keeps its own.
        self.shifts = nn.Embedding(words, word_width, padding_idx=0)
        with torch.no_grad():
            self.shifts.weight.mul_(0.0 if pretrained else 0.3)
        self.context = None if combiner == JOINED else encoder(context, word_width)
        width = 0 if self.context is None else self.context.width
        self.target = encoder(target, word_width + width * self.feeds_input)
        mismatched = self.sets_state and width != rnn_width
        self.to_state = nn.Linear(width, rnn_width) if mismatched else nn.Identity()
        self.dropout = nn.Dropout(dropout)
        if combiner == "bilinear":
            self.output = nn.Linear(width, labels * self.target.width)
        else:
            self.output = nn.Linear(self.target.width + width * (combiner == "concat"), labels)
        self.bias = nn.Parameter(torch.zeros(labels))

    def forward(self, inputs: BiSequenceInputs) -> Tensor:
        """(pairs, labels): logits."""
        table = self.dropout(inputs.vectors + self.shifts(inputs.rows))
        words, lengths = self._embed(inputs.targets, table)
        if self.context is None:
            return self.output(self.dropout(self.target(words, lengths))) + self.bias
        topics = self._embed(inputs.contexts, table)
        encode = self.context.final_state if isinstance(self.context, Recurrent) else None
        state = [
            s[inputs.context_of] for s in (encode(*topics) if encode else [self.context(*topics)])
        ]
        if self.feeds_input:
            words = torch.cat([words, state[0][:, None].expand(-1, words.shape[1], -1)], 2)
        start = [[self.to_state(part) for part in state]] if self.sets_state else []
        context, target = self.dropout(state[0]), self.dropout(self.target(words, lengths, *start))
        if self.combiner == "bilinear":
            forms = self.output(context).view(len(target), -1, target.shape[1])
            return (forms * target[:, None]).sum(2) / target.shape[1] ** 0.5 + self.bias
        features = torch.cat([context, target], 1) if self.combiner == "concat" else target
        return self.output(features) + self.bias

    def penalty(self) -> Tensor:
        """L2 on the output layer, as in Kim (2014), whose CNN the paper follows."""
        return self.l2 * self.output.weight.square().sum() / 2

    def _embed(self, indices: Tensor, table: Tensor) -> tuple[Tensor, Tensor]:
        return nn.functional.embedding(indices, table), (indices > 0).sum(1)
