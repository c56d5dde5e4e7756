"""All the plumbing between Thinc and PyTorch.

Modules take named tuples of tensors and are sized only once their labels are known. Losses
are computed in torch: the backward pass of a head is given the loss, not a gradient.
"""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from functools import cache
from typing import Any, NamedTuple, TypeVar

import numpy as np
import srsly
import torch
from spacy.tokens import Doc
from spacy.vocab import Vocab
from thinc.api import Model, PyTorchShim, get_torch_default_device, torch2xp
from thinc.types import Floats2d
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel

from ._doc.layout import get_layout
from ._errors import ArgmineError
from ._graph.pairs import Pair
from ._nn.hardware import half_precision
from ._nn.layers import Rows
from ._nn.scaling import GradientScaler
from ._nn.shared import shared_attributes, shared_tensors
from ._nn.weights import dump_weights, load_weights

FORMAT_VERSION = 1
Tok2Vec = Model[list[Doc], list[Floats2d]]
Tensors = TypeVar("Tensors", bound=tuple[Tensor, ...])
#: All but cuDNN's attention, which plans afresh for each shape.
_ATTENTION = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]


class LazyShim(PyTorchShim):
    """Holds a module that is built from stored sizes, so that it can load before it exists."""

    #: Whether to compute in half precision where that is faster: in training, and on a GPU always.
    #: Weights stay fp32.
    mixed_precision = False
    #: Whether all gradient enters by the module's one output, and none leaves by its inputs. Only
    #: then can it be scaled, as training in float16 needs.
    scales_gradients = False
    #: Weights for the next `build` to start from, where their names and shapes fit.
    start: Mapping[str, Tensor] | None = None

    def __init__(self, factory: Callable[..., nn.Module], **settings: Any) -> None:
        super().__init__(None)
        self._factory = factory
        self._scaler = GradientScaler()
        self.settings = settings
        #: The `attrs` of its Thinc model, if one of them may be stored as a shared file.
        self.attrs: dict[str, Any] = {}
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
        device = self.device
        precision = self._precision(device, is_train)
        with torch.set_grad_enabled(is_train), ExitStack() as stack:
            if precision is not None:
                stack.enter_context(torch.autocast(device.type, precision))
            if device.type == "cuda":
                stack.enter_context(sdpa_kernel(_ATTENTION))
            output = self.module(*(move(item, device) for item in inputs))
            return self._scaler.watch(output) if is_train and precision == torch.float16 else output

    def _precision(self, device: torch.device, is_train: bool) -> torch.dtype | None:
        if not self.mixed_precision or (device.type == "cpu" and not is_train):
            return None
        precision = half_precision(device.type)
        would_vanish = is_train and precision == torch.float16 and not self.scales_gradients
        return None if would_vanish else precision

    def finish_update(self, optimizer: Any) -> None:
        """In place, unlike Thinc's: cuDNN needs an LSTM's weights to stay in their one buffer."""
        if self._model is None:
            return
        learning = [(n, p) for n, p in self._model.named_parameters() if p.grad is not None]
        is_finite = self._scaler.unscale([parameter.grad for _, parameter in learning])
        for name, parameter in learning:
            weights, gradient = parameter.data, parameter.grad
            if is_finite:
                updated, _ = optimizer((self.id, name), torch2xp(weights), torch2xp(gradient))
                if (tensor := as_torch(updated)).data_ptr() != weights.data_ptr():
                    weights.copy_(tensor)
            gradient.zero_()
        self.cfg["int8"] = False  # saving would round what was learnt away
        self._model.train()  # so that it drops what it has derived from the old weights

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        if self._model is not None:
            self._model.to(self.device)  # which gathers an LSTM's weights in one buffer again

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
            self._model.load_state_dict(load_weights(message["state"], shared_tensors(message)))
            # Some modules have no weights to move until they are loaded.
            self._model.to(get_torch_default_device()).eval()
            self.attrs.update(shared_attributes(message))
        return self


def check_version(stored: Mapping[str, Any]) -> None:
    if stored["version"] > FORMAT_VERSION:
        raise ArgmineError("the model was saved by a later release; upgrade spacy-argmine")


@cache
def _use_one_thread_after_fork() -> None:
    """OpenMP's threads do not survive a fork: a child that waits for them hangs for ever."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))


def as_torch(array: Any) -> Tensor:
    """A tensor that shares a NumPy or CuPy array's memory, and so is on its device.

    Thinc's `xp2torch` copies a NumPy array to the GPU if one is in use, and calls CuPy's
    deprecated `toDlpack`.
    """
    return torch.from_numpy(array) if isinstance(array, np.ndarray) else torch.from_dlpack(array)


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
    shim, xp = get_shim(model), model.ops.xp
    # The encoder runs even when there is nothing to score, and always gets a gradient:
    # a shared one learns from none of its listeners until the last has called back.
    arrays, backprop_tok2vec = model.get_ref("tok2vec")(batch.docs, is_train)
    vectors, scores = None, None
    if batch.inputs is not None:
        rows = xp.asarray(_word_rows(batch.docs))
        filled = [array for array in arrays if len(array)]
        joined = filled[0] if len(filled) == 1 else xp.concatenate(filled)
        is_blank = not joined[rows[:1]].any() and not joined[rows].any()
        if is_blank and any(token.is_alpha for doc in batch.docs for token in doc):
            raise ArgmineError(
                f"{model.name} got only zero vectors: its encoder is disabled, or is frozen "
                "and missing from annotating_components"
            )
        if not is_train and getattr(shim.module, "reads_rows", False):
            scores = shim.run(Rows(as_torch(joined), as_torch(rows)), batch.inputs, is_train=False)
        else:
            vectors = as_torch(joined[rows]).requires_grad_(is_train)
            scores = shim.run(vectors, batch.inputs, is_train=is_train)

    def backprop(loss: Tensor | None) -> None:
        if loss is None or vectors is None:
            backprop_tok2vec([xp.zeros_like(array) for array in arrays])
            return
        loss.backward()
        assert vectors.grad is not None
        gradient: Any = model.ops.alloc2f(sum(map(len, arrays)), vectors.shape[1])
        gradient[rows] = torch2xp(vectors.grad)
        parts = zip(split_rows(gradient, batch.docs), arrays, strict=True)
        backprop_tok2vec([part.reshape(array.shape) for part, array in parts])

    return scores, backprop


def _word_rows(docs: Sequence[Doc]) -> Any:
    """Which of the tokens of all the Docs are words."""
    offsets = np.cumsum([0, *map(len, docs)])
    tokens = (get_layout(doc).tokens + offset for doc, offset in zip(docs, offsets, strict=False))
    return np.concatenate(list(tokens))


def run_encoder(
    model: Model[Any, Any], docs: list[Doc], inputs: tuple[Tensor, ...], is_train: bool
) -> tuple[list[Floats2d], Callable[[list[Floats2d]], list[Doc]]]:
    """The forward pass of a module that gives a row for each token, as a Thinc tok2vec."""
    vectors = get_shim(model).run(inputs, is_train=is_train)

    def backprop(gradients: list[Floats2d]) -> list[Doc]:
        if vectors.requires_grad:
            vectors.backward(as_torch(model.ops.xp.concatenate(gradients)).to(vectors.device))
        return []

    return split_rows(model.ops.asarray(torch2xp(vectors.detach())), docs), backprop
