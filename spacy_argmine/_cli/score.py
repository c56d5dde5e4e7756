"""`argmine score`"""

from pathlib import Path
from typing import Annotated

import typer

from .._errors import ArgmineError
from .._formats.corpus import language_of, read_corpus
from .._formats.token_tables import tokenize
from .._graph.graph import ArgumentGraph
from .._inference import pair_up
from .._metrics import statistics
from .._metrics.graphs import score_graphs
from .._metrics.tokens import Comparison
from .common import (
    CorpusLang,
    ErrorsPage,
    Intervals,
    RuleOption,
    ScoresFile,
    progress,
    read_gold,
    report_errors,
    report_scores,
)


def score(
    gold: Annotated[Path, typer.Argument(help="The gold corpus.")],
    predicted: Annotated[
        list[Path],
        typer.Argument(help="Predictions for the same texts. Several runs give a mean."),
    ],
    output: ScoresFile = None,
    rule: RuleOption = None,
    intervals: Intervals = False,
    against: Annotated[
        Path | None, typer.Option(help="Another system's predictions, for a paired test.")
    ] = None,
    html: ErrorsPage = None,
    lang: CorpusLang = None,
) -> None:
    """Score stored predictions against a gold corpus."""
    if len(predicted) > 1 and (intervals or against or html):
        raise ArgmineError("--intervals, --against and --html take one prediction, not several")
    golds = read_gold(gold)
    tokenized = tokenize(golds, lang or language_of(gold))
    tokens = [words for _, words in progress(tokenized, "Tokenising", len(golds))]

    def compare(path: Path) -> list[Comparison]:
        return list(map(Comparison, golds, read_matching(golds, path), tokens))

    runs = [compare(path) for path in predicted]
    each = [score_graphs(comparisons, rule) for comparisons in runs]
    scores = each[0] if len(each) == 1 else statistics.over_runs(each)
    if intervals:
        scores["intervals"] = statistics.intervals(runs[0], scores["rule"])
    if against is not None:
        scores["wilcoxon"] = statistics.paired_tests(runs[0], compare(against), scores["rule"])
    report_errors(runs[0], html)
    report_scores(scores, output)


def read_matching(golds: list[ArgumentGraph], path: Path) -> list[ArgumentGraph]:
    """The documents at `path`, in the order of those with the same texts."""
    graphs = list(read_corpus(path))
    try:
        return pair_up(golds, graphs)
    except ArgmineError as error:
        raise ArgmineError(f"{path}: {error}") from None
