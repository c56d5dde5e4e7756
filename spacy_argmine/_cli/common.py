"""Options, notices and output that several commands share."""

import json
import sys
from collections.abc import Iterable, Iterator, Mapping
from enum import StrEnum
from itertools import chain, islice
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer
from spacy.language import Language
from tqdm import tqdm

from .._errors import ArgmineError
from .._formats.corpus import READERS, read_corpus
from .._formats.files import atomic_output
from .._graph.graph import ArgumentGraph
from .._loading import load_checked, use_gpu
from .._metrics.tokens import Comparison
from .._views.report import render_errors
from .._views.scores import render_pair_scores, render_scores
from .._views.terminal import printable

T = TypeVar("T")


class Rule(StrEnum):
    eger = "eger"
    stored = "stored"
    morio = "morio"
    bao = "bao"


GpuId = Annotated[int, typer.Option("--gpu-id", "-g", help="The GPU to use, or -1 for the CPU.")]
ScoresFile = Annotated[
    Path | None, typer.Option("--output", "-o", help="Also write the scores here, as JSON.")
]
RuleOption = Annotated[
    Rule | None,
    typer.Option(help="How relations count. Default: eger for the essay scheme, else stored."),
]
Lang = Annotated[str, typer.Option(help="The language whose spaCy tokenizer to use.")]
CorpusLang = Annotated[
    str | None,
    typer.Option(
        help="The language whose spaCy tokenizer to use, or whitespace. "
        "Default: whitespace for Eger's CoNLL files, else en."
    ),
]
FromFormat = Annotated[
    str | None, typer.Option("--from", help=f"{', '.join(READERS)}. Default: detected.")
]
SkipErrors = Annotated[
    bool, typer.Option("--skip-errors", help="Report a document that cannot be read, and go on.")
]
TypeSystem = Annotated[
    Path | None,
    typer.Option(help="For xmi and cas-json: your project's TypeSystem.xml, to use its layers."),
]
Utf16 = Annotated[
    bool, typer.Option("--utf16", help="In JSONL, add offsets as JavaScript counts them.")
]
ErrorsPage = Annotated[
    Path | None, typer.Option("--html", help="Also write gold against predicted, as a page.")
]
Intervals = Annotated[bool, typer.Option("--intervals", help="Add 95% bootstrap intervals.")]
Paths = Annotated[
    list[str],
    typer.Argument(metavar="PATH...", help="Text files, JSONL, Parquet, folders, or - for stdin."),
]
ModelName = Annotated[
    str, typer.Option("--model", "-m", help="A bundled name, a package or a folder.")
]
Output = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="OUT", help="Write to this file.")
]


def notify(message: object) -> None:
    tqdm.write(printable(str(message)), file=sys.stderr)


def progress(
    items: Iterable[T], label: str, total: int | None = None, unit: str = "doc"
) -> Iterator[T]:
    """Show a bar on standard error, if that is a terminal and the work lasts over a second."""
    return iter(tqdm(items, label, total, unit=unit, delay=1, leave=False, disable=None))


def load_model(name: str, gpu_id: int) -> Language:
    use_gpu(gpu_id)
    return load_checked(name)


def read_gold(path: Path) -> list[ArgumentGraph]:
    golds = list(progress(read_corpus(path), "Reading"))
    if not golds:
        raise ArgmineError(f"{path}: holds no documents")
    return golds


def report(error: ArgmineError, errors: list[ArgmineError]) -> None:
    notify(f"error: {error}")
    errors.append(ArgmineError(str(error)))  # without the traceback, which holds the text


def usable(items: Iterable[T | ArgmineError], errors: list[ArgmineError]) -> Iterator[T]:
    """Report each item that cannot be used and add it to `errors`. Exit at once if none can."""

    def read() -> Iterator[T]:
        for item in items:
            if isinstance(item, ArgmineError):
                report(item, errors)
            else:
                yield item

    found = read()
    first = list(islice(found, 1))
    if errors and not first:
        raise typer.Exit(1)
    return chain(first, found)


def check_output(output: Path | None, inputs: list[str]) -> None:
    if output is not None and output.resolve() in {Path(path).resolve() for path in inputs}:
        raise ArgmineError(f"{output}: is an input too; choose another name for the output")


def write_text(chunks: Iterable[str], output: Path | None) -> None:
    if output is not None:
        with atomic_output(output) as file:
            file.writelines(chunk.encode("utf-8") for chunk in chunks)
        return
    for chunk in chunks:
        tqdm.write(chunk, file=sys.stdout, end="")
        sys.stdout.flush()


def write_json(data: Mapping[str, Any], path: Path) -> None:
    with atomic_output(path) as file:
        file.write(json.dumps(data, indent=2).encode("utf-8") + b"\n")


def report_scores(scores: Mapping[str, Any], output: Path | None) -> None:
    sys.stdout.write((render_pair_scores if "pairs" in scores else render_scores)(scores))
    if output is not None:
        write_json(scores, output)


def report_errors(comparisons: Iterable[Comparison], page: Path | None) -> None:
    if page is not None:
        write_text(render_errors(comparison[:2] for comparison in comparisons), page)
