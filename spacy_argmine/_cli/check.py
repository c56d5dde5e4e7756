"""`argmine check`"""

from pathlib import Path
from typing import Annotated

import typer

from .._io.guard import guarded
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

    with guarded([output], [*corpora, scheme]):
        report = check(*corpora, format=from_format, scheme=scheme, lang=lang)
        common.write_text([render_check(report)], None)
        if output is not None:
            write_json(report, output)
    if report["errors"]:
        raise typer.Exit(1)
