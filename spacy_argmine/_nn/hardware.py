"""Which number formats this machine multiplies quickly."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import torch


@cache
def has_bfloat16(device: str) -> bool:
    """Whether bfloat16 is faster than fp32.

    Emulated, it is far slower. So are AVX-512's instructions for it on Intel's cores, which
    multiply at half the speed of fp32.
    """
    if device == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    features = _cpu_features()
    has_vectors = features.get("avx512_bf16") and "Intel" not in features.get("cpu_name", "")
    return device == "cpu" and bool(has_vectors or features.get("amx_bf16"))


def half_precision(device: str) -> torch.dtype | None:
    """The 16-bit format that is faster than fp32 on this type of device, if there is one."""
    if has_bfloat16(device):
        return torch.bfloat16
    return None if device == "cpu" else torch.float16


def has_vnni() -> bool:
    return any(_cpu_features().get(name) for name in ("avx_vnni", "avx512_vnni"))


def _cpu_features() -> Mapping[str, Any]:
    """Empty if torch is too old to say."""
    features: Mapping[str, Any] = getattr(torch.cpu, "get_capabilities", dict)()
    return features
