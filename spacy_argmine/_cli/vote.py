"""`argmine vote`"""

from pathlib import Path
from typing import Annotated

import typer

from .._corpus import language_of, output_format, write_corpus
from .._io.guard import guarded
from .common import CorpusLang, report_written


def vote(
    runs: Annotated[list[Path], typer.Argument(help="Predictions for the same texts.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="Its name gives the format.")],
    lang: CorpusLang = None,
) -> None:
    """Join several runs' predictions by a majority vote on each token's tag."""
    from .._tasks.corpora import vote

    format = output_format(output, None)
    with guarded([output], runs):
        lang = lang or language_of(runs[0])
        chosen = vote(runs, lang=lang)
        write_corpus(chosen, output, format, lang)
    report_written({output: chosen})
