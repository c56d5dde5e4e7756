"""`argmine evaluate`"""

from pathlib import Path
from typing import Annotated

import typer

from .._errors import attempt
from .._io.guard import guarded
from .common import ErrorsPage, GpuId, Intervals, RuleOption, ScoresFile, report_scores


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
    from .._loading import locate
    from .._tasks.scoring import evaluate

    with guarded([output, html], [corpus, attempt(locate, model)]):
        scores = evaluate(
            model,
            corpus,
            rule=rule and rule.value,
            intervals=intervals,
            gold_spans=gold_spans,
            html=html,
            gpu_id=gpu_id,
        )
        report_scores(scores, output)
