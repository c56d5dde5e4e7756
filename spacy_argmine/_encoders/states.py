"""Collecting a transformer's hidden states.

Hugging Face's `output_hidden_states` leaves local functions on the model, which then cannot be
pickled, and so cannot be sent to another process.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from torch import Tensor, nn

from .._errors import ArgmineError

_STATES: ContextVar[list[Tensor]] = ContextVar("states")


def watch_layers(transformer: Any) -> None:
    depth = transformer.config.num_hidden_layers
    stacks = (m for m in transformer.modules() if isinstance(m, nn.ModuleList) and len(m) == depth)
    if (layers := next(stacks, None)) is None:
        raise ArgmineError("read_states needs a transformer with a plain stack of layers")
    for layer in layers:
        layer.register_forward_hook(_keep)


@contextmanager
def hidden_states() -> Iterator[list[Tensor]]:
    """Is filled with the first watched layer's input, and with each one's output."""
    token = _STATES.set([])
    try:
        yield _STATES.get()
    finally:
        _STATES.reset(token)


def _keep(_: nn.Module, inputs: tuple[Tensor, ...], output: Any) -> None:
    states = _STATES.get([])
    if not states:
        states += inputs[:1]
    states.append(output if isinstance(output, Tensor) else output[0])
