"""`argmine agree`"""

from pathlib import Path
from typing import Annotated

import typer

from .._io.guard import guarded
from .._io.output import write_json
from .._views.corpora import render_agreement
from . import common


def agree(
    a: Annotated[Path, typer.Argument(metavar="A", help="One annotator's corpus.")],
    b: Annotated[Path, typer.Argument(metavar="B", help="The other's, in any format.")],
    output: common.ScoresFile = None,
    skip_errors: common.SkipErrors = False,
) -> None:
    """Measure how far two annotators agree, and list where they do not."""
    from .._tasks.checking import agree

    with guarded([output], [a, b]):
        report = agree(a, b, skip_errors=skip_errors)
        common.write_text([render_agreement(report)], None)
        if output is not None:
            write_json(report, output)
