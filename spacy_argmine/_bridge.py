"""All the plumbing between Thinc and PyTorch.

Modules take named tuples of tensors and are sized only once their labels are known. Losses
are computed in torch: the backward pass of a head is given the loss, not a gradient.
"""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from functools import cache
from typing import Any, NamedTuple, TypeVar

import numpy as np
import srsly
import torch
from spacy.tokens import Doc
from spacy.vocab import Vocab
from thinc.api import Model, PyTorchShim, get_torch_default_device, torch2xp, xp2torch
from thinc.types import Floats2d
from torch import Tensor, nn

from ._doc.layout import get_layout
from ._errors import ArgmineError
from ._graph.pairs import Pair
from ._nn.hardware import has_bfloat16
from ._nn.weights import dump_weights, load_weights

FORMAT_VERSION = 1
Tok2Vec = Model[list[Doc], list[Floats2d]]
Tensors = TypeVar("Tensors", bound=tuple[Tensor, ...])


class LazyShim(PyTorchShim):
    """Holds a module that is built from stored sizes, so that it can load before it exists."""

    #: Whether to compute in bfloat16 where the hardware has it: in training, and on a GPU always.
    #: Weights stay fp32.
    mixed_precision = False
    #: Weights for the next `build` to start from, where their names and shapes fit.
    start: Mapping[str, Tensor] | None = None

    def __init__(self, factory: Callable[..., nn.Module], **settings: Any) -> None:
        super().__init__(None)
        self._factory = factory
        self.settings = settings
        self.cfg = {"version": FORMAT_VERSION, "int8": False, "sizes": None}

    @property
    def module(self) -> Any:
        if self._model is None:
            raise ArgmineError("the model has no weights yet: call nlp.initialize() or load it")
        return self._model

    def build(self, sizes: Mapping[str, Any], **once: Any) -> None:
        """Create the module. `sizes` are stored with the weights, and `once` are not."""
        self.cfg["sizes"] = dict(sizes)
        self._model = self._factory(**self.settings, **sizes, **once)
        if self.start is not None:
            own = self._model.state_dict()
            fitting = {k: v for k, v in self.start.items() if k in own and own[k].shape == v.shape}
            self._model.load_state_dict(fitting, strict=False)
            self.start = None
        self._model.to(get_torch_default_device())

    def run(self, *inputs: Any, is_train: bool) -> Any:
        _use_one_thread_after_fork()
        if self.module.training != is_train:
            self.module.train(is_train)
        is_wanted = self.mixed_precision and (is_train or self.device.type != "cpu")
        mixed = is_wanted and has_bfloat16(self.device.type)
        precision = torch.autocast(self.device.type, torch.bfloat16) if mixed else nullcontext()
        with torch.set_grad_enabled(is_train), precision:
            return self.module(*(move(item, self.device) for item in inputs))

    def finish_update(self, optimizer: Any) -> None:
        if self._model is not None:
            super().finish_update(optimizer)
            self._model.train()  # so that it drops what it has derived from the old weights

    def to_bytes(self) -> bytes:
        state = {} if self._model is None else self._model.state_dict()
        weights = dump_weights(state, int8=self.cfg["int8"])
        return bytes(srsly.msgpack_dumps({"config": self.cfg, "state": weights}))

    def from_bytes(self, bytes_data: bytes) -> "LazyShim":
        message: Any = srsly.msgpack_loads(bytes_data)
        check_version(message["config"])
        self.cfg = message["config"]
        if self.cfg["sizes"] is not None:
            self.build(self.cfg["sizes"])
            self._model.load_state_dict(load_weights(message["state"]))
            self._model.eval()
        return self


def check_version(stored: Mapping[str, Any]) -> None:
    if stored["version"] > FORMAT_VERSION:
        raise ArgmineError("the model was saved by a later release; upgrade spacy-argmine")


@cache
def _use_one_thread_after_fork() -> None:
    """OpenMP's threads do not survive a fork: a child that waits for them hangs for ever."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))


def move(value: Any, device: torch.device) -> Any:
    """Put a tensor, or a named tuple of tensors, on `device`."""
    if isinstance(value, Tensor):
        return value.to(device)
    return type(value)(*(item.to(device) for item in value))


def as_tensors(kind: Callable[..., Tensors], **arrays: Any) -> Tensors:
    """Make a named tuple of tensors from arrays or lists."""
    return kind(**{name: torch.as_tensor(np.asarray(array)) for name, array in arrays.items()})


def get_shim(model: Model[Any, Any]) -> LazyShim:
    shim = model.shims[0]
    assert isinstance(shim, LazyShim)
    return shim


def store_as_int8(model: Model[Any, Any], wanted: bool = True) -> None:
    """Make the model save its large matrices as int8 from now on, or no longer."""
    for node in model.walk():
        for shim in node.shims:
            if isinstance(shim, LazyShim):
                shim.cfg["int8"] = wanted


def split_rows(rows: Any, docs: Sequence[Doc]) -> list[Floats2d]:
    """An array for each Doc, from one with a row for each token of them all."""
    ends = np.cumsum([len(doc) for doc in docs]).tolist()
    return [rows[end - len(doc) : end] for doc, end in zip(docs, ends, strict=True)]


class Batch(NamedTuple):
    """What a head reads. `inputs` is None if the Docs hold nothing for it to score."""

    docs: list[Doc]
    inputs: tuple[Tensor, ...] | None


class PairBatch(NamedTuple):
    """What a pair model reads. It gives logits of shape (pairs, labels)."""

    vocab: Vocab
    pairs: Sequence[Pair]


PairModel = Model[PairBatch, Tensor]
PairOutput = tuple[Tensor, Callable[[Tensor], Any]]


def make_head(name: str, tok2vec: Tok2Vec, shim: LazyShim, *, window: int) -> Model[Batch, Any]:
    """A model that runs `shim` on the vectors of the Docs' words, all in one matrix."""
    return Model(
        name,
        _head_forward,
        layers=[tok2vec],
        refs={"tok2vec": tok2vec},
        shims=[shim],
        attrs={"window": window},
    )


def initialize_head(model: Model[Batch, Any], docs: list[Doc], **sizes: Any) -> None:
    tok2vec = model.get_ref("tok2vec")
    tok2vec.initialize(X=docs)
    listeners = [node for node in tok2vec.walk() if hasattr(node, "upstream_name")]
    sized = [node for node in (tok2vec, *listeners) if node.has_dim("nO")]
    if listeners and not sized:
        raise ArgmineError(f"{model.name} listens to an encoder, but none comes before it")
    width = sized[0].get_dim("nO") if sized else tok2vec.predict(docs)[0].shape[1]
    get_shim(model).build({"input_width": int(width), **sizes})


def _head_forward(
    model: Model[Batch, Any], batch: Batch, is_train: bool
) -> tuple[Any, Callable[[Tensor | None], None]]:
    shim = get_shim(model)
    # The encoder runs even when there is nothing to score, and always gets a gradient:
    # a shared one learns from none of its listeners until the last has called back.
    arrays, backprop_tok2vec = model.get_ref("tok2vec")(batch.docs, is_train)
    vectors, scores = None, None
    if batch.inputs is not None:
        rows = [model.ops.xp.asarray(get_layout(doc).tokens) for doc in batch.docs]
        chosen = [array[row] for array, row in zip(arrays, rows, strict=True) if len(row)]
        joined = chosen[0] if len(chosen) == 1 else model.ops.xp.concatenate(chosen)
        if not joined.any() and any(token.is_alpha for doc in batch.docs for token in doc):
            raise ArgmineError(
                f"{model.name} got only zero vectors: its encoder is disabled, or is frozen "
                "and missing from annotating_components"
            )
        vectors = xp2torch(joined, requires_grad=is_train)
        scores = shim.run(vectors, batch.inputs, is_train=is_train)

    def backprop(loss: Tensor | None) -> None:
        gradients = [model.ops.xp.zeros_like(array) for array in arrays]
        if loss is not None and vectors is not None:
            loss.backward()
            assert vectors.grad is not None
            parts = vectors.grad.split([len(row) for row in rows])
            for gradient, row, part in zip(gradients, rows, parts, strict=True):
                if len(row):
                    gradient[row] = torch2xp(part)
        backprop_tok2vec(gradients)

    return scores, backprop


def run_encoder(
    model: Model[Any, Any], docs: list[Doc], inputs: tuple[Tensor, ...], is_train: bool
) -> tuple[list[Floats2d], Callable[[list[Floats2d]], list[Doc]]]:
    """The forward pass of a module that gives a row for each token, as a Thinc tok2vec."""
    vectors = get_shim(model).run(inputs, is_train=is_train)

    def backprop(gradients: list[Floats2d]) -> list[Doc]:
        if vectors.requires_grad:
            vectors.backward(xp2torch(model.ops.xp.concatenate(gradients)).to(vectors.device))
        return []

    return split_rows(model.ops.asarray(torch2xp(vectors.detach())), docs), backprop
