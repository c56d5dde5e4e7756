"""`argmine agree`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from .._formats.corpus import read_corpus
from .._metrics import agreement
from .._views.corpora import render_agreement
from . import common


def agree(
    a: Annotated[Path, typer.Argument(metavar="A", help="One annotator's corpus.")],
    b: Annotated[Path, typer.Argument(metavar="B", help="The other's, in any format.")],
    output: common.ScoresFile = None,
    skip_errors: common.SkipErrors = False,
) -> None:
    """Measure how far two annotators agree, and list where they do not."""
    common.check_output(output, [str(a), str(b)])
    first, second = (list(read_corpus(path, None, [] if skip_errors else None)) for path in (a, b))
    report = agreement.agree(first, second)
    sys.stdout.write(render_agreement(report))
    if output is not None:
        common.write_json(report, output)
