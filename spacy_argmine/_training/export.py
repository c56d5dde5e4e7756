"""Turning a training checkpoint into a pipeline fit to hand out."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

import torch
from spacy.language import Language
from spacy.util import load_config, load_model_from_config, registry
from thinc.api import Config

from .._bridge import LazyShim, store_as_int8
from .._encoders.compiled import SEVEN_BITS
from .._errors import ArgmineError
from .._io.output import replacing
from .._nn.weights import coarsen

#: In a run's last checkpoint: what resuming needs beside the weights.
TRAINING_STATE = "training-state.pt"
#: What a pipeline holds beside a folder for each pipe.
_PIPELINE_FILES = {"config.cfg", "meta.json", "tokenizer", "vocab", TRAINING_STATE}
#: An export's learning rate is this share of the highest in its schedule's first steps.
_FINE_TUNING_SHARE, _PEAK_WITHIN = 0.1, 100_000


def average(runs: Sequence[Language]) -> Language:
    """The first run, with the mean torch weights of them all (Wortsman et al. 2022).

    That works only for runs that were fine-tuned from the same weights, the new layers' too.
    """
    if len(runs) == 1:
        return runs[0]
    for modules in zip(*map(_modules, runs), strict=True):
        for name, weights in modules[0].named_parameters():  # their order can differ once stored
            each = [module.get_parameter(name).data for module in modules]
            weights.data = torch.stack(each).mean(dim=0)
    return runs[0]


def _modules(nlp: Language) -> Iterator[torch.nn.Module]:
    for _, pipe in nlp.pipeline:
        for node in pipe.model.walk() if hasattr(pipe, "model") else ():
            yield from (shim.module for shim in node.shims if isinstance(shim, LazyShim))


def compact(trained: Language, meta: Mapping[str, Any], levels: int | None = None) -> Language:
    """A copy whose weights are those that int8 storage gives back.

    It holds nothing of the training run: no paths, no distiller (which `trained` loses too), and
    not the corpus's words, which a checkpoint keeps in its string store. Its learning rate is
    one for `nlp.resume_training()`.
    """
    for name in trained.component_names:
        if trained.get_pipe_meta(name).factory == "argument_distiller":
            trained.remove_pipe(name)
    config = trained.config.copy()
    if "learn_rate" in config["training"]["optimizer"]:
        config["training"]["optimizer"]["learn_rate"] = _fine_tuning_rate(config)
    config["paths"] = dict.fromkeys(config["paths"])
    if levels is not None:
        for module in _modules(trained):
            coarsen(module, levels)
    for _, pipe in trained.pipeline:
        if hasattr(pipe, "model"):
            store_as_int8(pipe.model)
    for module in _modules(trained):
        if getattr(module, "reduce_range", False) and hasattr(module, "transformer"):
            coarsen(module, SEVEN_BITS)  # as it multiplies, which an archive then stores in less
    nlp = load_model_from_config(config)
    nlp.from_bytes(trained.to_bytes(exclude=["vocab"]), exclude=["vocab", "meta", "config"])
    nlp.vocab.from_bytes(trained.vocab.to_bytes(exclude=["strings"]), exclude=["strings"])
    nlp.meta.update(meta)
    return nlp


def _fine_tuning_rate(config: Config) -> Any:
    """A constant in place of a schedule, which is spent, and whose warm-up would start at 0."""
    training = config.interpolate()["training"]
    rate = training["optimizer"]["learn_rate"]
    if not isinstance(rate, dict):
        return rate
    rates = islice(registry.resolve({"rate": rate})["rate"], _PEAK_WITHIN)
    return float(f"{_FINE_TUNING_SHARE * max(rates):.2g}")


@contextmanager
def staged(output: Path) -> Iterator[Path]:
    """A folder that takes the place of `output` if the block ends well.

    What is replaced must be a pipeline and hold nothing else.
    """
    visible = sorted(path.name for path in output.glob("[!.]*"))
    pipes = _pipe_names(output) if visible else set()
    if others := [name for name in visible if name not in _PIPELINE_FILES | pipes]:
        raise ArgmineError(f"{output}: holds other files, such as {others[0]}; name a new folder")

    def is_of_a_dropped_pipe(file: Path) -> bool:
        return file.parts[0] in pipes and not (folder / file.parts[0]).exists()

    with replacing(output, is_of_a_dropped_pipe) as folder:
        yield folder


def _pipe_names(folder: Path) -> set[str]:
    try:
        if (folder / "meta.json").is_file():
            return set(load_config(folder / "config.cfg")["nlp"]["pipeline"])
    except (OSError, ValueError, KeyError):
        pass
    raise ArgmineError(f"{folder}: exists and is no pipeline, so it is not replaced")


def megabytes(folder: Path) -> float:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file()) / 1e6
