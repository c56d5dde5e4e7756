"""A BERT-like transformer as an ONNX Runtime session, for prediction on a CPU.

It is built from the weights alone, which spares the seconds that importing Hugging Face's models
takes. Each window runs by itself on one thread. So nothing is padded, a window's vectors depend
neither on its batch nor on the number of threads, and no thread pool has to survive a fork.
"""

import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import torch
from torch import Tensor

from .._nn.hardware import has_vnni
from .._nn.weights import round_rows

_ROBERTAS = ("roberta", "xlm-roberta", "camembert")
#: ONNX holds a model in one message of at most 2 GiB.
_MAX_WEIGHTS = 400_000_000
_FUSED = "com.microsoft"


def can_compile(config: Mapping[str, Any]) -> bool:
    if config["model_type"] not in ("bert", *_ROBERTAS) or config.get("is_decoder"):
        return False
    width = config["hidden_size"]
    weights = config["num_hidden_layers"] * width * (4 * width + 2 * config["intermediate_size"])
    is_plain = config.get("position_embedding_type", "absolute") == "absolute"
    return bool(is_plain and config["hidden_act"] == "gelu" and weights <= _MAX_WEIGHTS)


def first_position(model_type: str, padding: int) -> int:
    return padding + 1 if model_type in _ROBERTAS else 0


class Compiled:
    def __init__(
        self, config: Mapping[str, Any], weights: Mapping[str, Tensor], *, int8: bool = False
    ) -> None:
        """`weights` are named as in Hugging Face's `BertModel`. `int8` is for the linear layers."""
        # Its builds report usage to their maker, unless this is set before they are imported.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime

        arrays = {name: tensor.detach().cpu().numpy() for name, tensor in weights.items()}
        self._words = arrays["embeddings.word_embeddings.weight"]
        first = first_position(config["model_type"], config["pad_token_id"])
        self._positions = (
            arrays["embeddings.position_embeddings.weight"][first:]
            + arrays["embeddings.token_type_embeddings.weight"][0]
        )
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        # The graph is fused already, and a plan of memory would be kept for every length.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.enable_mem_pattern = False
        graph = (_Int8Graph if int8 else _Graph)(config, arrays)
        self._session = onnxruntime.InferenceSession(
            graph.to_bytes(), options, providers=["CPUExecutionProvider"]
        )

    def __call__(self, windows: Sequence[Tensor]) -> Tensor:
        """(pieces, width): the last states of all the windows' pieces, one after another."""
        with ThreadPoolExecutor(torch.get_num_threads()) as pool:
            return torch.from_numpy(np.concatenate(list(pool.map(self._run, windows))))

    def _run(self, window: Tensor) -> Any:
        embedded = self._words[window.numpy()] + self._positions[: len(window)]
        return self._session.run(None, {"embedded": embedded[None]})[0][0]


class _Graph:
    """Each method adds nodes, and gives the name of their output."""

    def __init__(self, config: Mapping[str, Any], arrays: Mapping[str, Any]) -> None:
        import onnx  # slow to import

        self._onnx, self._config, self._arrays = onnx, config, arrays
        self._model = onnx.ModelProto(ir_version=8)
        for domain, version in (("", 17), (_FUSED, 1)):
            self._model.opset_import.add(domain=domain, version=version)

    def to_bytes(self) -> bytes:
        states = self._normalise("embedded", "embeddings")
        for number in range(self._config["num_hidden_layers"]):
            states = self._layer(states, f"encoder.layer.{number}")
        graph, describe = self._model.graph, self._onnx.helper.make_tensor_value_info
        shape: list[Any] = [1, "pieces", self._config["hidden_size"]]
        graph.name = "encoder"
        graph.input.append(describe("embedded", self._onnx.TensorProto.FLOAT, shape))
        graph.output.append(describe(states, self._onnx.TensorProto.FLOAT, shape))
        return bytes(self._model.SerializeToString())

    def _layer(self, states: str, layer: str) -> str:
        parts = [f"{layer}.attention.self.{part}" for part in ("query", "key", "value")]
        bias = np.concatenate([self._arrays[f"{part}.bias"] for part in parts])
        heads = self._config["num_attention_heads"]
        projected = self._times(states, *parts)
        mixed = self._add("MultiHeadAttention", *projected, bias, domain=_FUSED, num_heads=heads)
        states = self._residual(mixed, states, f"{layer}.attention.output")
        inner = f"{layer}.intermediate.dense"
        bias = self._arrays[f"{inner}.bias"]
        hidden = self._add("BiasGelu", *self._times(states, inner), bias, domain=_FUSED)
        return self._residual(hidden, states, f"{layer}.output")

    def _residual(self, inputs: str, skipped: str, block: str) -> str:
        """The fused SkipLayerNormalization takes twice as long as these."""
        biased = self._add("Add", skipped, self._arrays[f"{block}.dense.bias"])
        return self._normalise(
            self._add("Add", *self._times(inputs, f"{block}.dense"), biased), block
        )

    def _normalise(self, inputs: str, block: str) -> str:
        scale, shift = (self._arrays[f"{block}.LayerNorm.{part}"] for part in ("weight", "bias"))
        epsilon = self._config["layer_norm_eps"]
        return self._add("LayerNormalization", inputs, scale, shift, epsilon=epsilon)

    def _times(self, inputs: str, *linears: str) -> list[str]:
        return [self._add("MatMul", inputs, self._arrays[f"{name}.weight"].T) for name in linears]

    def _add(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """An input is the name of an earlier output, or an array."""
        graph = self._model.graph
        names = [item if isinstance(item, str) else self._constant(item) for item in inputs]
        output = f"output{len(graph.node)}"
        graph.node.append(self._onnx.helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, array: Any) -> str:
        constants = self._model.graph.initializer
        constants.append(self._onnx.numpy_helper.from_array(array, f"constant{len(constants)}"))
        return str(constants[-1].name)


class _Int8Graph(_Graph):
    """Multiplies in 8 bits.

    ONNX Runtime rounds a whole input to one scale, which a few pieces with huge values would set.
    So each piece's vector is divided by its own largest value first, and multiplied back after.
    """

    def _times(self, inputs: str, *linears: str) -> list[str]:
        largest = self._add("ReduceMax", self._add("Abs", inputs), axes=[-1])
        largest = self._add("Max", largest, np.float32(1e-12))
        scaled = self._add("Div", inputs, largest)
        products = (
            self._add("DynamicQuantizeMatMul", scaled, *self._rounded(name), domain=_FUSED)
            for name in linears
        )
        return [self._add("Mul", product, largest) for product in products]

    def _rounded(self, linear: str) -> list[Any]:
        """The weights, their scales and, if they are unsigned, their zero points."""
        rows, scales = round_rows(torch.from_numpy(self._arrays[f"{linear}.weight"]))
        signed, scale = rows.numpy().T, scales.numpy()[:, 0]
        if has_vnni():
            return [signed, scale]
        # The same products, as the faster kernels for signed weights overflow without VNNI.
        return [signed.view(np.uint8) ^ 128, scale, np.full(len(scale), 128, np.uint8)]
