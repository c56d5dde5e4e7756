"""Options, notices and output that several commands share."""

import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from contextvars import ContextVar
from enum import StrEnum
from itertools import chain, islice
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer
from tqdm import tqdm

from .._corpus import READABLE
from .._errors import ArgmineError
from .._graph.graph import ArgumentGraph
from .._graph.roles import ROLES, check_roles
from .._io.output import naming_failures, write_json, write_text_file
from .._views.corpora import render_counts
from .._views.scores import render_scores
from .._views.terminal import printable

T = TypeVar("T")
#: The running command's flag for each parameter.
FLAGS: ContextVar[Mapping[str, str]] = ContextVar("flags")


class Rule(StrEnum):
    eger = "eger"
    stored = "stored"
    morio = "morio"
    bao = "bao"
    genres = "genres"
    feedback_prize = "feedback-prize"


GpuId = Annotated[int, typer.Option("--gpu-id", "-g", help="The GPU to use, or -1 for the CPU.")]
ScoresFile = Annotated[
    Path | None, typer.Option("--output", "-o", help="Also write the scores here, as JSON.")
]
RuleOption = Annotated[
    Rule | None,
    typer.Option(help="How units and relations count. Default: by the gold labels."),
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
    str | None, typer.Option("--from", help=f"{', '.join(READABLE)}. Default: detected.")
]
SkipErrors = Annotated[
    bool, typer.Option("--skip-errors", help="Report a document that cannot be read, and go on.")
]
TypeSystem = Annotated[
    Path | None,
    typer.Option(help="For xmi and cas-json: your project's TypeSystem.xml, to use its layers."),
]
Utf16 = Annotated[
    bool, typer.Option("--utf16", help="In JSON, add offsets as JavaScript counts them.")
]
ErrorsPage = Annotated[
    Path | None, typer.Option("--html", help="Also write gold against predicted, as a page.")
]
Intervals = Annotated[bool, typer.Option("--intervals", help="Add 95% bootstrap intervals.")]
Paths = Annotated[
    list[str],
    typer.Argument(metavar="PATH...", help="Documents, tables, folders, or - for stdin."),
]
TextColumn = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help="In a table, the texts' column, by name or number. Default: detected."
    ),
]
IdColumn = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="In a table, the ids' column. Default: detected."),
]
Lines = Annotated[bool, typer.Option("--lines", help="Take each line for a document.")]
Encoding = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The files' encoding, such as cp1250. Default: detected."),
]
Roles = Annotated[
    list[str] | None,
    typer.Option(
        "--role",
        metavar="LABEL=ROLE",
        help=f"What a label of your own scheme is: {', '.join(ROLES)}. Repeatable.",
    ),
]
ModelName = Annotated[
    str, typer.Option("--model", "-m", help="A bundled name, a package or a folder.")
]
Output = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="OUT", help="Write to this file.")
]


def parse_roles(options: Iterable[str] | None) -> dict[str, str]:
    roles = {}
    for option in options or ():
        label, equals, role = option.rpartition("=")
        if not equals:
            raise ArgmineError(f"--role {option}: expected a label and a role, as in These=thesis")
        roles[label] = role
    check_roles(roles)
    return roles


def with_flags(message: object) -> str:
    """The library names a parameter in backquotes, where a user of the command needs its flag."""
    return re.sub(r"`(\w+)`", lambda match: FLAGS.get({}).get(match[1], match[0]), str(message))


def notify(message: object) -> None:
    tqdm.write(printable(str(message)), file=sys.stderr)


def reported(items: Iterable[T | ArgmineError], errors: list[ArgmineError]) -> Iterator[T]:
    """Report each item that cannot be used, and add it to `errors`."""
    for item in items:
        if isinstance(item, ArgmineError):
            errors.append(ArgmineError(with_flags(item)))  # its traceback would hold the text
            notify(f"error: {errors[-1]}")
        else:
            yield item


def usable(items: Iterable[T | ArgmineError], errors: list[ArgmineError]) -> Iterator[T]:
    """As `reported`, but exit at once if no item can be used."""
    found = reported(items, errors)
    first = list(islice(found, 1))
    if errors and not first:
        raise typer.Exit(1)
    return chain(first, found)


def write_text(chunks: Iterable[str], output: Path | None) -> None:
    if output is not None:
        write_text_file(chunks, output)
        return
    for chunk in chunks:
        try:
            with naming_failures("standard output"):
                tqdm.write(chunk, file=sys.stdout, end="")
                sys.stdout.flush()
        except ArgmineError:
            with suppress(OSError):  # or Python would try again as it ends, and complain
                sys.stdout.close()
            raise


def report_scores(scores: Mapping[str, Any], output: Path | None) -> None:
    write_text([render_scores(scores)], None)
    if output is not None:
        write_json(scores, output)


def report_written(written: Mapping[Path, list[ArgumentGraph]]) -> None:
    for path, graphs in written.items():
        notify(f"{path}: {render_counts(graphs)}")
