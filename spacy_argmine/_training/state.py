"""What a run needs beside its weights to go on exactly: the optimiser's and the random state."""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
from spacy.language import Language
from thinc.api import Model, Optimizer, get_current_ops, to_numpy

from .._bridge import LazyShim

#: Thinc's tables of an array for each parameter.
_ARRAYS = ("mom1", "mom2", "averages")
#: Thinc's name for a parameter: the id of its layer or shim, and its name there.
_Key = tuple[int, str]


def random_state() -> dict[str, Any]:
    """As tensors and plain data, which torch loads without running code."""
    numpy_state: Any = np.random.get_state()
    return {
        "python": random.getstate(),
        "numpy": (numpy_state[0], numpy_state[1].tolist(), *numpy_state[2:]),
        "torch": torch.get_rng_state(),
        "cuda": torch.cuda.get_rng_state() if torch.cuda.is_initialized() else None,
    }


def set_random_state(state: dict[str, Any]) -> None:
    random.setstate(state["python"])
    np.random.set_state(state["numpy"])
    torch.set_rng_state(state["torch"])
    if state["cuda"] is not None and torch.cuda.is_initialized():
        torch.cuda.set_rng_state(state["cuda"])


def optimizer_state(nlp: Language, optimizer: Optimizer) -> dict[str, dict[str, Any]]:
    """By each parameter's place in the pipeline, as Thinc's ids differ from run to run."""
    state: dict[str, dict[str, Any]] = {}
    for place, key, _ in _parameters(nlp):
        if key in optimizer.nr_update:
            state[place] = {"updates": optimizer.nr_update[key]}
            for name in _ARRAYS:
                if key in (table := getattr(optimizer, name) or {}):
                    state[place][name] = torch.from_numpy(to_numpy(table[key]))
    return state


def set_optimizer_state(
    nlp: Language, optimizer: Optimizer, state: dict[str, dict[str, Any]]
) -> None:
    for place, key, owner in _parameters(nlp):
        if place not in state:
            continue
        optimizer.nr_update[key] = state[place]["updates"]
        for name in _ARRAYS:
            if name in state[place] and (table := getattr(optimizer, name)) is not None:
                table[key] = get_current_ops().asarray(state[place][name].numpy())
        # Once it has had a gradient, a parameter is updated at every step, if only with zeros.
        if isinstance(owner, Model):
            owner.set_grad(key[1], owner.ops.xp.zeros_like(owner.get_param(key[1])))
        else:
            owner.grad = torch.zeros_like(owner)


def load_weights(nlp: Language, checkpoint: Path) -> None:
    """Into the modules that are there. Those that loading builds would fetch or make their
    transformer at the next step, which draws random numbers."""
    shims = [shim for _, node in _nodes(nlp) for shim in node.shims if isinstance(shim, LazyShim)]
    built = [(shim, shim._model) for shim in shims if shim._model is not None]
    nlp.from_disk(checkpoint, exclude=["config"])
    for shim, module in built:
        module.load_state_dict(shim.module.state_dict())
        shim._model = module


def _nodes(nlp: Language) -> Iterator[tuple[str, Model[Any, Any]]]:
    for name, pipe in nlp.pipeline:
        if isinstance(model := getattr(pipe, "model", None), Model):
            yield from ((f"{name}/{number}", node) for number, node in enumerate(model.walk()))


def _parameters(nlp: Language) -> Iterator[tuple[str, _Key, Any]]:
    """Each with its Thinc layer, or with itself if it is torch's."""
    for place, node in _nodes(nlp):
        for name in node.param_names:
            yield f"{place}/{name}", (node.id, name), node
        for number, shim in enumerate(node.shims):
            if isinstance(shim._model, torch.nn.Module):
                for name, parameter in shim._model.named_parameters():
                    yield f"{place}/{number}/{name}", (shim.id, name), parameter
