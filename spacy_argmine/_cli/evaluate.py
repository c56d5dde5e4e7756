"""`argmine evaluate`"""

from pathlib import Path
from typing import Annotated

import typer

from .._inference import predict_and_compare
from .._metrics.graphs import score_graphs
from .common import GpuId, RuleOption, ScoresFile, load_model, progress, read_gold, report_scores


def evaluate(
    model: Annotated[str, typer.Argument(help="A bundled name, a package or a folder.")],
    corpus: Annotated[Path, typer.Argument(help="The gold corpus: BRAT, .spacy or .jsonl.")],
    output: ScoresFile = None,
    rule: RuleOption = None,
    gpu_id: GpuId = -1,
) -> None:
    """Run a model on a corpus's raw texts and score it against the annotations."""
    golds = read_gold(corpus)
    comparisons = predict_and_compare(load_model(model, gpu_id), golds)
    report_scores(score_graphs(list(progress(comparisons, "Mining", len(golds))), rule), output)
