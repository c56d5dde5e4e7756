"""`argmine score`"""

from pathlib import Path
from typing import Annotated

import typer

from .._io.guard import guarded
from .common import CorpusLang, ErrorsPage, Intervals, RuleOption, ScoresFile, report_scores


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
    from .._tasks.scoring import score

    with guarded([output, html], [gold, *predicted, against]):
        scores = score(
            gold,
            *predicted,
            rule=rule and rule.value,
            intervals=intervals,
            against=against,
            html=html,
            lang=lang,
        )
        report_scores(scores, output)
