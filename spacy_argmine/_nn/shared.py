"""Storing once what several bundled pipelines hold: frozen word embeddings, and tokenizers.

A saved model refers to a file of the store by the SHA-256 of its content. Only `share_tensors`
writes such references, so a pipeline that is loaded and saved again is whole.
"""

import hashlib
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import srsly
from safetensors.torch import load, save

from .._errors import ArgmineError
from .._io.output import atomic_output

STORE = Path(__file__).parent.parent / "models" / "shared"
#: Of a small transformer's matrices, only the word embeddings are larger.
_MIN_BYTES = 2**22
#: The models whose shims give their attributes back, and the attribute that is shared.
_ATTRIBUTES = {"paragraph_encoder": "tokenizer"}


def share_tensors(
    pipeline_folder: str | Path, store: str | Path = STORE, *, min_bytes: int = _MIN_BYTES
) -> list[Path]:
    """Move a saved pipeline's tensors of `min_bytes` or more, and its tokenizer, to `store`.

    Gives the files that the pipeline now needs. Loading looks for them in `STORE`. A file is
    never removed from there, as copies of the pipeline's folder need it too.
    """
    folder, store = Path(pipeline_folder), Path(store)
    if not (folder / "config.cfg").is_file():
        raise ArgmineError(f"{folder}: not a pipeline's folder")
    needed: set[str] = set()
    for path in sorted(path for path in folder.rglob("model") if path.is_file()):
        before = path.read_bytes()
        model: Any = srsly.msgpack_loads(before)
        if "shims" not in model:  # a pipe that has a format of its own
            continue
        for node, attrs, shims in zip(model["nodes"], model["attrs"], model["shims"], strict=True):
            for number, data in enumerate(shims):
                shim: Any = srsly.msgpack_loads(data)
                if shim["config"].get("sizes") is None:  # not one of ours, or without weights
                    continue
                _share_state(shim, store, min_bytes)
                _share_attribute(shim, attrs, _ATTRIBUTES.get(node["name"]), store)
                needed.update(shim.get("tensors", {}).values(), shim.get("attrs", {}).values())
                shims[number] = srsly.msgpack_dumps(shim)
        if (after := srsly.msgpack_dumps(model)) != before:
            with atomic_output(path) as file:
                file.write(after)
    return [store / name for name in sorted(needed)]


def _share_state(shim: dict[str, Any], store: Path, min_bytes: int) -> None:
    tensors = load(shim["state"])
    if large := sorted(name for name, tensor in tensors.items() if tensor.nbytes >= min_bytes):
        for name in large:
            data = save({"tensor": tensors.pop(name)})
            shim.setdefault("tensors", {})[name] = _write(data, ".safetensors", store)
        shim["state"] = save(tensors)


def _share_attribute(
    shim: dict[str, Any], attrs: dict[str, bytes], name: str | None, store: Path
) -> None:
    if name in attrs:
        shim.setdefault("attrs", {})[name] = _write(attrs.pop(name), ".msgpack", store)


def _write(data: bytes, suffix: str, store: Path) -> str:
    path = store / f"{hashlib.sha256(data).hexdigest()}{suffix}"
    if not path.is_file() or path.read_bytes() != data:
        store.mkdir(parents=True, exist_ok=True)
        with atomic_output(path) as file:
            file.write(data)
    return path.name


def shared_tensors(shim: Mapping[str, Any]) -> dict[str, Any]:
    """The tensors that a stored shim refers to, as they were stored."""
    return {name: load(_read(file))["tensor"] for name, file in shim.get("tensors", {}).items()}


def shared_attributes(shim: Mapping[str, Any]) -> dict[str, Any]:
    return {name: srsly.msgpack_loads(_read(file)) for name, file in shim.get("attrs", {}).items()}


def _read(name: str) -> bytes:
    if not re.fullmatch(r"[0-9a-f]{64}\.[a-z]+", name):
        raise ArgmineError(f"the model is damaged: {name!r} is not the name of a shared file")
    path = STORE / name
    if not path.is_file():
        raise ArgmineError(
            f"{path}: this file of weights that bundled models share is missing; reinstall "
            "spacy-argmine, in the release that the model came with"
        )
    data = path.read_bytes()
    if hashlib.sha256(data).hexdigest() != path.stem:
        raise ArgmineError(f"{path}: this file is damaged; reinstall spacy-argmine")
    return data
