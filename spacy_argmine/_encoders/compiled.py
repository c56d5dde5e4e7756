"""A BERT-like transformer as an ONNX Runtime session, for prediction on a CPU.

It is built from the weights alone, which spares the seconds that importing Hugging Face's models
takes. Each window runs by itself on one thread. So nothing is padded, a window's vectors depend
neither on its batch nor on the number of threads, and no thread pool has to survive a fork.
"""

import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from .._nn.hardware import has_vnni
from .._nn.weights import quantise_rows
from .hf import Bert, Config, Layer, take_apart

_FUSED = "com.microsoft"
#: The steps on each side of 0 at which the sum of two products still fits in sixteen bits.
SEVEN_BITS = 63
_ATTRIBUTES = {int: ("INT", "i"), float: ("FLOAT", "f"), list: ("INTS", "ints")}
_TYPES = {"float32": "FLOAT", "int8": "INT8", "uint8": "UINT8"}


class _Part(NamedTuple):
    """A layer's arrays. An embedding has no bias."""

    weight: Any
    bias: Any


class Compiled:
    def __init__(
        self,
        config: Config,
        weights: Mapping[str, Tensor],
        *,
        int8: bool = False,
        reduce_range: bool = False,
    ) -> None:
        """`weights` are the model's state dict. With `int8` its linear layers are quantised, and
        with `reduce_range` to seven bits."""
        # Its builds report usage to their maker, unless this is set before they are imported.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime

        arrays = {name: tensor.detach().cpu().numpy() for name, tensor in weights.items()}
        bert = take_apart(config, lambda n: _Part(arrays[f"{n}.weight"], arrays.get(f"{n}.bias")))
        self._words = bert.words.weight
        self._positions = bert.positions.weight[bert.first_position :] + bert.segments.weight[0]
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        # The graph is fused already, and a plan of memory would be kept for every length.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.enable_mem_pattern = False
        graph = (_Int8Graph(bert, reduce_range) if int8 else _Graph(bert)).to_bytes()
        self._session = onnxruntime.InferenceSession(
            graph, options, providers=["CPUExecutionProvider"]
        )

    def __call__(self, pieces: Tensor, sizes: Sequence[int]) -> Tensor:
        windows = np.split(pieces.numpy(), np.cumsum(sizes)[:-1])
        with ThreadPoolExecutor(torch.get_num_threads()) as pool:
            return torch.from_numpy(np.concatenate(list(pool.map(self._run, windows))))

    def _run(self, window: Any) -> Any:
        embedded = self._words[window] + self._positions[: len(window)]
        return self._session.run(None, {"embedded": embedded[None]})[0][0]


@cache
def _messages() -> Any:
    """ONNX's protobuf classes alone. Its package imports ml_dtypes, which takes 0.7 s."""
    package: Any = find_spec("onnx")
    spec: Any = PathFinder.find_spec("onnx_ml_pb2", package.submodule_search_locations)
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


class _Graph:
    """Each method adds nodes, and gives the name of their output."""

    def __init__(self, bert: Bert[_Part]) -> None:
        self._onnx, self._bert = _messages(), bert
        self._model = self._onnx.ModelProto(ir_version=8)
        for domain, version in (("", 17), (_FUSED, 1)):
            self._model.opset_import.add(domain=domain, version=version)

    def to_bytes(self) -> bytes:
        states = self._normalise("embedded", self._bert.norm)
        for layer in self._bert.layers:
            states = self._layer(states, layer)
        sizes = [{"dim_value": 1}, {"dim_param": "pieces"}, {"dim_value": self._bert.width}]
        kind = {"tensor_type": {"elem_type": self._onnx.TensorProto.FLOAT, "shape": {"dim": sizes}}}
        graph = self._model.graph
        graph.name = "encoder"
        graph.input.add(name="embedded", type=kind)
        graph.output.add(name=states, type=kind)
        return bytes(self._model.SerializeToString())

    def _layer(self, states: str, layer: Layer[_Part]) -> str:
        parts, heads = (layer.query, layer.key, layer.value), self._bert.heads
        bias = np.concatenate([part.bias for part in parts])
        projected = self._times(states, *parts)
        mixed = self._add("MultiHeadAttention", *projected, bias, domain=_FUSED, num_heads=heads)
        states = self._residual(mixed, states, layer.attention_output, layer.attention_norm)
        [widened] = self._times(states, layer.hidden)
        hidden = self._add("BiasGelu", widened, layer.hidden.bias, domain=_FUSED)
        return self._residual(hidden, states, layer.output, layer.output_norm)

    def _residual(self, inputs: str, skipped: str, linear: _Part, norm: _Part) -> str:
        """The fused SkipLayerNormalization takes twice as long as these."""
        biased = self._add("Add", skipped, linear.bias)
        return self._normalise(self._add("Add", *self._times(inputs, linear), biased), norm)

    def _normalise(self, inputs: str, norm: _Part) -> str:
        return self._add("LayerNormalization", inputs, *norm, epsilon=float(self._bert.epsilon))

    def _times(self, inputs: str, *linears: _Part) -> list[str]:
        return [self._add("MatMul", inputs, linear.weight.T) for linear in linears]

    def _add(self, operator: str, *inputs: Any, domain: str = "", **attributes: Any) -> str:
        """An input is the name of an earlier output, or an array."""
        graph = self._model.graph
        names = [item if isinstance(item, str) else self._constant(item) for item in inputs]
        output = f"output{len(graph.node)}"
        node = graph.node.add(op_type=operator, domain=domain, input=names, output=[output])
        for name, value in attributes.items():
            kind, field = _ATTRIBUTES[type(value)]
            node.attribute.add(name=name, type=kind, **{field: value})
        return output

    def _constant(self, array: Any) -> str:
        constants = self._model.graph.initializer
        name, kind = f"constant{len(constants)}", _TYPES[array.dtype.name]
        data = np.asarray(array, array.dtype.newbyteorder("<")).tobytes()
        number = self._onnx.TensorProto.DataType.Value(kind)
        constants.add(name=name, dims=array.shape, data_type=number, raw_data=data)
        return name


class _Int8Graph(_Graph):
    """Its linear layers are dynamically quantised to int8.

    ONNX Runtime quantises a whole input at one scale, which a few pieces with huge values would
    set. So each piece is divided by its own largest value first, and multiplied back after.
    """

    def __init__(self, bert: Bert[_Part], reduce_range: bool) -> None:
        super().__init__(bert)
        self._reduce_range = reduce_range

    def _times(self, inputs: str, *linears: _Part) -> list[str]:
        largest = self._add("ReduceMax", self._add("Abs", inputs), axes=[-1])
        largest = self._add("Max", largest, np.float32(1e-12))
        scaled = self._add("Div", inputs, largest)
        products = (
            self._add("DynamicQuantizeMatMul", scaled, *self._quantised(linear), domain=_FUSED)
            for linear in linears
        )
        return [self._add("Mul", product, largest) for product in products]

    def _quantised(self, linear: _Part) -> list[Any]:
        """The weights, their scales and, if they are unsigned, their zero points."""
        if self._reduce_range:
            scale = np.abs(linear.weight).max(axis=1).clip(min=1e-12) / SEVEN_BITS
            return [np.rint(linear.weight.T / scale).astype(np.int8), scale]
        rows, scales = quantise_rows(torch.from_numpy(linear.weight))
        signed, scale = rows.numpy().T, scales.numpy()[:, 0]
        if has_vnni():
            return [signed, scale]
        # The same products, as the faster kernels for signed weights overflow without VNNI.
        return [signed.view(np.uint8) ^ 128, scale, np.full(len(scale), 128, np.uint8)]
