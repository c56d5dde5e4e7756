"""Options, notices and output that several commands share."""

import json
import sys
from collections.abc import Iterable, Iterator, Mapping
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, TypeVar

import spacy
import typer
from spacy.language import Language
from tqdm import tqdm

from .._errors import ArgmineError
from .._formats.corpus import read_corpus
from .._formats.files import atomic_output
from .._graph.graph import ArgumentGraph
from .._loading import load
from .._views.scores import render_scores
from .._views.terminal import printable

T = TypeVar("T")


class Rule(StrEnum):
    eger = "eger"
    stored = "stored"


GpuId = Annotated[int, typer.Option("--gpu-id", "-g", help="The GPU to use, or -1 for the CPU.")]
ScoresFile = Annotated[
    Path | None, typer.Option("--output", "-o", help="Also write the scores here, as JSON.")
]
RuleOption = Annotated[
    Rule | None,
    typer.Option(help="How relations count. Default: eger for the essay scheme, else stored."),
]
Lang = Annotated[str, typer.Option(help="The language whose spaCy tokenizer to use.")]


def notify(message: object) -> None:
    tqdm.write(printable(str(message)), file=sys.stderr)


def progress(items: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    """Show a bar on standard error, if that is a terminal and the work lasts over a second."""
    return iter(tqdm(items, label, total, unit="doc", delay=1, leave=False, disable=None))


def load_model(name: str, gpu_id: int) -> Language:
    if gpu_id >= 0:
        try:
            spacy.require_gpu(gpu_id)
        except ValueError as error:
            raise ArgmineError(f"--gpu-id {gpu_id}: {error}") from None
    try:
        nlp = load(name)
    except ArgmineError:
        raise
    except Exception as error:  # a damaged folder fails in whichever library reads it first
        raise ArgmineError(f"{name}: cannot be loaded ({error})") from None
    if not any("doc._.arguments" in nlp.get_pipe_meta(pipe).assigns for pipe in nlp.pipe_names):
        raise ArgmineError(f"{name}: this pipeline has no component that finds arguments")
    return nlp


def read_gold(path: Path) -> list[ArgumentGraph]:
    golds = list(progress(read_corpus(path), "Reading"))
    if not golds:
        raise ArgmineError(f"{path}: holds no documents")
    return golds


def write_json(data: Mapping[str, Any], path: Path) -> None:
    with atomic_output(path) as file:
        file.write(json.dumps(data, indent=2).encode("utf-8") + b"\n")


def report_scores(scores: Mapping[str, Any], output: Path | None) -> None:
    sys.stdout.write(render_scores(scores))
    if output is not None:
        write_json(scores, output)
