"""`argmine vote`"""

from pathlib import Path
from typing import Annotated

import typer

from .._annotations.docs import word_extents
from .._decoding import voting
from .._errors import ArgmineError
from .._formats.corpus import language_of, output_format
from .._formats.docbin import blank
from .._formats.token_tables import all_runs
from .common import CorpusLang, check_output, progress, read_gold
from .convert import write_part
from .score import read_matching


def vote(
    runs: Annotated[list[Path], typer.Argument(help="Predictions for the same texts.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="Its name gives the format.")],
    lang: CorpusLang = None,
) -> None:
    """Join several runs' predictions by a majority vote on each token's tag."""
    format = output_format(output, None)
    check_output(output, list(map(str, runs)))
    lang = lang or language_of(runs[0])
    nlp, first = blank(lang), read_gold(runs[0])
    documents = zip(first, *(read_matching(first, path) for path in runs[1:]), strict=True)
    chosen = []
    for number, graphs in enumerate(progress(documents, "Voting", len(first)), 1):
        words = word_extents(nlp.tokenizer(graphs[0].text), *graphs)
        for path, graph in zip(runs, graphs, strict=True):
            try:
                all_runs(graph, words)
            except ArgmineError as error:
                raise ArgmineError(f"{path}: document {graph.id or number}: {error}") from None
        chosen.append(voting.vote(graphs, words))
    write_part(chosen, output, format, lang)
