"""Turning a training checkpoint into a pipeline fit to hand out."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from spacy.language import Language
from spacy.util import load_config, load_model_from_config

from .._bridge import LazyShim, store_as_int8
from .._errors import ArgmineError
from .._io.output import replacing

#: What spaCy writes for every pipeline, beside a folder for each pipe.
_PIPELINE_FILES = {"config.cfg", "meta.json", "tokenizer", "vocab"}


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


def compact(trained: Language, meta: Mapping[str, Any]) -> Language:
    """A copy whose weights are those that int8 storage gives back.

    It holds nothing of the training run: no paths, no distiller (which `trained` loses too), and
    not the corpus's words, which a checkpoint keeps in its string store.
    """
    for name in trained.component_names:
        if trained.get_pipe_meta(name).factory == "argument_distiller":
            trained.remove_pipe(name)
    config = trained.config.copy()
    config["paths"] = dict.fromkeys(config["paths"])
    for _, pipe in trained.pipeline:
        if hasattr(pipe, "model"):
            store_as_int8(pipe.model)
    nlp = load_model_from_config(config)
    nlp.from_bytes(trained.to_bytes(exclude=["vocab"]), exclude=["vocab", "meta", "config"])
    nlp.vocab.from_bytes(trained.vocab.to_bytes(exclude=["strings"]), exclude=["strings"])
    nlp.meta.update(meta)
    return nlp


@contextmanager
def staged(output: Path) -> Iterator[Path]:
    """A folder that takes the place of `output` if the block ends well.

    What is replaced must be a pipeline and hold nothing else.
    """
    if output.is_file() or any(output.glob("*")):
        own = _PIPELINE_FILES | _pipe_names(output)
        _refuse(output, [path for path in output.iterdir() if path.name not in own])
    with replacing(output) as folder:
        yield folder
        # Only the pipeline that is written shows which files belong in a pipe's folder.
        nested = (path for new in folder.iterdir() for path in (output / new.name).glob("**/*"))
        _refuse(output, [p for p in nested if not (folder / p.relative_to(output)).exists()])


def _pipe_names(folder: Path) -> set[str]:
    try:
        if (folder / "meta.json").is_file():
            return set(load_config(folder / "config.cfg")["nlp"]["pipeline"])
    except (OSError, ValueError, KeyError):
        pass
    raise ArgmineError(f"{folder}: exists and is no pipeline, so it is not replaced")


def _refuse(output: Path, others: Sequence[Path]) -> None:
    if others:
        example = min(others).relative_to(output)
        raise ArgmineError(
            f"{output}: holds more than a pipeline, such as {example}, so it is not replaced"
        )


def megabytes(folder: Path) -> float:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file()) / 1e6
