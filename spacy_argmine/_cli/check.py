"""`argmine check`"""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from .._checking import check_corpus
from .._errors import ArgmineError
from .._formats.brat_conf import read_conf
from .._formats.docbin import blank
from .._training.partitions import Parts, read_parts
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
    common.check_output(output, list(map(str, corpora)))
    allowed = read_conf(scheme) if scheme else None
    parts: Parts = {}
    errors: list[ArgmineError] = []
    with _collected_notices() as notices:
        for path in corpora:
            for name, graphs in read_parts(path, from_format, errors).items():
                own = name if len(corpora) == 1 else str(path if name == "all" else path / name)
                parts[own] = graphs
    report = check_corpus(parts, blank(lang), allowed)
    report["errors"] = list(map(str, errors))
    report["notices"][:0] = [notice for notice in notices if not notice.startswith("skipped: ")]
    sys.stdout.write(render_check(report))
    if output is not None:
        common.write_json(report, output)
    if errors:
        raise typer.Exit(1)


@contextmanager
def _collected_notices() -> Iterator[list[str]]:
    """With the details that other commands leave out."""
    notices: list[str] = []

    class Collector(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            notices.append(record.getMessage())

    logger = logging.getLogger("spacy_argmine")
    before = logger.handlers, logger.level
    logger.handlers = [Collector()]
    logger.setLevel(logging.INFO)
    try:
        yield notices
    finally:
        logger.handlers = before[0]
        logger.setLevel(before[1])
