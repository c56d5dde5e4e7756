"""The ways to run a transformer over windows. A new one is a module and a record here."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol

import torch
from torch import Tensor

from .._startup import without_collection
from .compiled import Compiled
from .hf import Config, is_bert_like
from .packed import Packed
from .padded import Padded

#: From the pieces of all windows (pieces,) and the windows' sizes to the states (pieces, width).
Run = Callable[[Tensor, Sequence[int]], Tensor]


class Host(Protocol):
    """What an encoder offers a back end."""

    config: Config
    batch_pieces: int | None
    int8_products: bool
    reduce_range: bool

    def transformer_on(self, device: torch.device) -> Any: ...

    def merged_weights(self) -> dict[str, Tensor]: ...


class Backend(NamedTuple):
    name: str
    prepare: Callable[[Host, torch.device], Run]
    #: The types of device that it runs on. None is any.
    devices: tuple[str, ...] | None = None
    needs_bert: bool = False
    #: One that cannot train works on a copy of the weights, and is kept until they change.
    trains: bool = True


def _onnx(host: Host, device: torch.device) -> Run:
    weights = host.merged_weights()
    with without_collection():
        return Compiled(
            host.config, weights, int8=host.int8_products, reduce_range=host.reduce_range
        )


def _packed(host: Host, device: torch.device) -> Run:
    return Packed(host.config, host.transformer_on(device), host.batch_pieces)


def _padded(host: Host, device: torch.device) -> Run:
    return Padded(host.transformer_on(device), host.batch_pieces)


#: The first that suits is used.
BACKENDS = (
    Backend("onnx", _onnx, devices=("cpu",), needs_bert=True, trains=False),
    Backend("packed", _packed, devices=("cpu",), needs_bert=True),
    Backend("padded", _padded),
)


def choose_backend(config: Config, device: torch.device, *, training: bool) -> Backend:
    return next(
        backend
        for backend in BACKENDS
        if (backend.devices is None or device.type in backend.devices)
        and (is_bert_like(config) or not backend.needs_bert)
        and (backend.trains or not training)
    )
