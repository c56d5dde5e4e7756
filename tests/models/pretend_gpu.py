"""A pretend GPU. Its tensors are computed on the CPU, but obey the strictest rules of real ones.

As with CUDA, devices do not mix. As with Apple's, there is no float64, and Thinc's arrays stay
on the CPU, so that a change to an array reaches no tensor.
"""

from collections import Counter
from contextlib import contextmanager
from unittest.mock import patch

import thinc.shims.pytorch
import thinc.util
import torch
from torch import autocast
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves, tree_map

from spacy_argmine import _bridge as bridge
from spacy_argmine._nn import hardware

GPU, CPU = torch.device("cuda", 0), torch.device("cpu")
_MAY_MIX = ("copy_", "_has_compatible_shallow_copy_type")
#: The lengths of packed sequences stay on the CPU.
_PACKING = ("_pack_padded_sequence", "_pad_packed_sequence", "lstm", "gru")


def is_on_gpu(tensor):
    return getattr(tensor, "on_gpu", False)


def _is_device(value):
    return isinstance(value, torch.device | str) and str(value) in ("cpu", "cuda", "cuda:0")


class _Rules(TorchFunctionMode):
    def __init__(self):
        super().__init__()
        #: How often each function gave a result on the GPU, by its name and first input's shape.
        self.calls = Counter()

    def __torch_function__(self, function, types, args=(), kwargs=None):
        name, kwargs = function.__name__, kwargs or {}
        field = getattr(getattr(function, "__self__", None), "__name__", None)
        if (name, field) == ("__get__", "device"):
            return GPU if is_on_gpu(args[0]) else function(*args)
        if (name, field) == ("__get__", "is_cpu"):
            return not is_on_gpu(args[0])
        if (name, field) == ("__set__", "data"):
            args[0].on_gpu = is_on_gpu(args[1])
            return function(*args)
        if function is torch.device or name == "_parse_to":
            return function(*args, **kwargs)
        if name == "to" and isinstance(like := args[-1], torch.Tensor) and args[1:]:
            args = args[0], GPU if is_on_gpu(like) else CPU, like.dtype
        given = tree_leaves((args, kwargs))
        tensors = [item for item in given if isinstance(item, torch.Tensor)]
        on_gpu = is_on_gpu(args[0]) if name == "copy_" else any(map(is_on_gpu, tensors))
        if on_gpu and name in ("numpy", "__array__"):
            raise TypeError("a tensor on the GPU cannot become an array")
        if name in ("__getitem__", "__setitem__"):  # only the indices may be on the CPU
            tensors = [item for item in (args[0], *args[2:]) if isinstance(item, torch.Tensor)]
        if name in _PACKING:
            tensors = [item for item in tensors if item.is_floating_point()]
        if on_gpu and name not in _MAY_MIX and any(t.ndim and not is_on_gpu(t) for t in tensors):
            raise RuntimeError(f"{name} got tensors on two devices")
        wanted = [CPU] if name == "cpu" else [torch.device(x) for x in given if _is_device(x)]
        if wanted:
            on_gpu = wanted[0].type == "cuda"
            args, kwargs = tree_map(lambda x: CPU if _is_device(x) else x, (args, kwargs))
        result = function(*args, **kwargs)
        if wanted and tensors and result is tensors[0] and is_on_gpu(result) != on_gpu:
            result = result.clone()
        results = [item for item in tree_leaves(result) if isinstance(item, torch.Tensor)]
        for item in results:
            item.on_gpu = on_gpu and (name not in _PACKING or item.is_floating_point())
            if item.on_gpu and item.dtype == torch.float64:
                raise TypeError(f"{name} gave float64, which the GPU lacks")
        if on_gpu and results and tensors:
            self.calls[name, tuple(tensors[0].shape)] += 1
        return result


@contextmanager
def pretend_gpu(*, bfloat16=True):
    """As after `spacy.require_gpu()`. Gives the count of calls."""
    with (
        patch.object(bridge, "get_torch_default_device", lambda: GPU),
        patch.object(thinc.util, "get_torch_default_device", lambda: GPU),
        patch.object(thinc.shims.pytorch, "get_torch_default_device", lambda: GPU),
        patch.object(hardware, "has_bfloat16", lambda device: bfloat16),
        patch.object(torch, "autocast", lambda _, *args, **kw: autocast("cpu", *args, **kw)),
        _Rules() as rules,
    ):
        yield rules.calls
