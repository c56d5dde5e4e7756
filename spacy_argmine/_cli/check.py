"""`argmine check`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from .._io.guard import check_output
from .._io.output import write_json
from .._views.corpora import render_check
from . import common


def check(
    corpora: Annotated[
        list[Path], typer.Argument(metavar="CORPUS...", help="One corpus, or each of its splits.")
    ],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Also write the report here, as JSON.")
    ] = None,
    from_format: common.FromFormat = None,
    scheme: Annotated[
        Path | None, typer.Option(help="A BRAT annotation.conf to hold the corpus to.")
    ] = None,
    lang: common.Lang = "en",
) -> None:
    """Report what a corpus holds, what is wrong with it, and what training would leave out."""
    from .._tasks.checking import check

    check_output(output, corpora)
    report = check(*corpora, format=from_format, scheme=scheme, lang=lang)
    sys.stdout.write(render_check(report))
    if output is not None:
        write_json(report, output)
    if report["errors"]:
        raise typer.Exit(1)
