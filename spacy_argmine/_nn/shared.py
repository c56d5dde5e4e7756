"""Storing once what several bundled pipelines hold: frozen word embeddings, and tokenizers.

A saved model refers to a file of the store by the SHA-256 of its content. Only `share_tensors`
writes such references, so a pipeline that is loaded and saved again is whole.

Averaging checkpoints moves a frozen weight by its last bit, and so a few int8 values by one. A
tensor that nearly equals a stored one refers to that, and keeps the values that differ.
"""

import hashlib
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import srsly
from safetensors.torch import load, save
from torch import Tensor

from .._errors import ArgmineError
from .._io.output import atomic_output

STORE = Path(__file__).parent.parent / "models" / "shared"
#: Of a small transformer's matrices, only the word embeddings are larger.
_MIN_BYTES = 2**22
#: The share of its values in which a tensor may differ from the one that it refers to.
_MAX_PATCH = 0.001
#: The models whose shims give their attributes back, and the attribute that is shared.
_ATTRIBUTES = {"paragraph_encoder": "tokenizer", "statement_embedder": "tokenizer"}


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
                needed.update(reference["file"] for reference in shim.get("tensors", {}).values())
                needed.update(shim.get("attrs", {}).values())
                shims[number] = srsly.msgpack_dumps(shim)
        if (after := srsly.msgpack_dumps(model)) != before:
            with atomic_output(path) as file:
                file.write(after)
    return [store / name for name in sorted(needed)]


def _share_state(shim: dict[str, Any], store: Path, min_bytes: int) -> None:
    tensors = load(shim["state"])
    if large := sorted(name for name, tensor in tensors.items() if tensor.nbytes >= min_bytes):
        for name in large:
            shim.setdefault("tensors", {})[name] = _refer(tensors.pop(name), store)
        shim["state"] = save(tensors)


def _refer(tensor: Tensor, store: Path) -> dict[str, Any]:
    """A file of the store, and where in the flattened tensor other values belong."""
    for path in sorted(store.glob("*.safetensors")):
        stored = load(_read(path.name, store))["tensor"]
        if (stored.shape, stored.dtype) == (tensor.shape, tensor.dtype):
            places = (stored != tensor).flatten().nonzero()[:, 0]
            if len(places) <= _MAX_PATCH * tensor.numel():
                values = tensor.flatten()[places]
                return {"file": path.name, "places": places.tolist(), "values": values.tolist()}
    file = _write(save({"tensor": tensor}), ".safetensors", store)
    return {"file": file, "places": [], "values": []}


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


def shared_tensors(shim: Mapping[str, Any]) -> dict[str, Tensor]:
    """The tensors that a stored shim refers to, as they were stored."""
    tensors = {}
    for name, reference in shim.get("tensors", {}).items():
        tensor = tensors[name] = load(_read(reference["file"], STORE))["tensor"]
        tensor.view(-1)[reference["places"]] = tensor.new_tensor(reference["values"])
    return tensors


def shared_attributes(shim: Mapping[str, Any]) -> dict[str, Any]:
    files = shim.get("attrs", {})
    return {name: srsly.msgpack_loads(_read(file, STORE)) for name, file in files.items()}


def _read(name: str, store: Path) -> bytes:
    if not re.fullmatch(r"[0-9a-f]{64}\.[a-z]+", name):
        raise ArgmineError(f"the model is damaged: {name!r} is not the name of a shared file")
    path = store / name
    if not path.is_file():
        raise ArgmineError(
            f"{path}: this file of weights that bundled models share is missing; reinstall "
            "spacy-argmine, in the release that the model came with"
        )
    data = path.read_bytes()
    if hashlib.sha256(data).hexdigest() != path.stem:
        raise ArgmineError(f"{path}: this file is damaged; reinstall spacy-argmine")
    return data
