"""`argmine score`"""

from pathlib import Path
from typing import Annotated

import typer

from .._errors import ArgmineError
from .._formats.corpus import read_corpus
from .._formats.docbin import blank
from .._inference import compare, pair_up
from .._metrics.graphs import score_graphs
from .common import Lang, RuleOption, ScoresFile, progress, read_gold, report_scores


def score(
    gold: Annotated[Path, typer.Argument(help="The gold corpus: BRAT, .spacy or .jsonl.")],
    predicted: Annotated[Path, typer.Argument(help="Predictions for the same texts.")],
    output: ScoresFile = None,
    rule: RuleOption = None,
    lang: Lang = "en",
) -> None:
    """Score stored predictions against a gold corpus."""
    golds, predictions = read_gold(gold), list(read_corpus(predicted))
    try:
        pairs = zip(golds, pair_up(golds, predictions), strict=True)
    except ArgmineError as error:
        raise ArgmineError(f"{predicted}: {error}") from None
    nlp = blank(lang)
    comparisons = [compare(nlp, *pair) for pair in progress(pairs, "Scoring", len(golds))]
    report_scores(score_graphs(comparisons, rule), output)
