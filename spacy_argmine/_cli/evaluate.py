"""`argmine evaluate`"""

from pathlib import Path
from typing import Annotated

import typer

from .._errors import ArgmineError
from .._formats.corpus import language_of
from .._formats.docbin import WHITESPACE, blank
from .._graph.pairs import pairs_of
from .._inference import predict_and_compare
from .._metrics import statistics
from .._metrics.calibration import calibration_errors
from .._metrics.graphs import score_graphs
from .._metrics.pairs import score_pairs
from .._topics.classifying import classifiers, giving, predict
from .common import (
    ErrorsPage,
    GpuId,
    Intervals,
    RuleOption,
    ScoresFile,
    load_model,
    progress,
    read_gold,
    report_errors,
    report_scores,
)


def evaluate(
    model: Annotated[str, typer.Argument(help="A bundled name, a package or a folder.")],
    corpus: Annotated[Path, typer.Argument(help="The gold corpus, of graphs or of pairs.")],
    output: ScoresFile = None,
    rule: RuleOption = None,
    intervals: Intervals = False,
    gold_spans: Annotated[
        bool, typer.Option("--gold-spans", help="Give the linker the gold units' offsets.")
    ] = False,
    html: ErrorsPage = None,
    gpu_id: GpuId = -1,
) -> None:
    """Run a model on a corpus's raw texts and score it against the annotations."""
    golds = read_gold(corpus)
    nlp = load_model(model, gpu_id)
    if pairs := list(pairs_of(golds)):
        if intervals or gold_spans or html:
            raise ArgmineError(
                f"{corpus}: holds pairs; --intervals, --gold-spans and --html need graphs"
            )
        labels = sorted({label for pair in pairs for label in pair.scores})
        predicted = predict(giving(classifiers(nlp), labels), pairs)
        scores = score_pairs(pairs, list(progress(predicted, "Scoring", len(pairs), "pair")))
        if not scores["pair_per_label"]:
            raise ArgmineError(f"{model}: gives none of the corpus's labels ({', '.join(labels)})")
    else:
        tokenizer = blank(WHITESPACE).tokenizer if language_of(corpus) == WHITESPACE else None
        found = predict_and_compare(nlp, golds, gold_spans, tokenizer)
        comparisons = list(progress(found, "Mining", len(golds)))
        scores = score_graphs(comparisons, rule) | calibration_errors(comparisons)
        report_errors(comparisons, html)
        if gold_spans:
            scores["gold_spans"] = True
        if intervals:
            scores["intervals"] = statistics.intervals(comparisons, scores["rule"])
    report_scores(scores, output)
