"""Turning a training run into a pipeline fit to hand out."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from spacy.language import Language

from .._corpus import StrPath, write_corpus
from .._errors import ArgmineError
from .._graph.graph import ArgumentGraph
from .._graph.pairs import pairs_of
from .._inference import predict_and_compare
from .._io.guard import check_output
from .._io.output import write_json
from .._loading import load, use_gpu
from .._metrics import calibration, pairs, statistics
from .._training.checkpoints import load_run
from .._training.export import compact, staged
from .classifying import classifiers, predict
from .corpora import Corpus, graphs_of
from .scoring import score_comparisons
from .tuning import calibrate, choose_overlap_thresholds, choose_threshold

_MAIN_SCORES = (
    *statistics.SUMMARY,
    *pairs.SUMMARY,
    "thesis_f1",
    "opposing_f1",
    "links_f1",
    "macro_f1",
)
_Scored = tuple[dict[str, Any], list[ArgumentGraph]]


def export(
    run: StrPath | Language,
    output: StrPath,
    *,
    meta: Mapping[str, Any],
    dev: Corpus | None = None,
    essays: Corpus | None = None,
    test: Corpus | None = None,
    rule: str | None = None,
    predictions: StrPath | None = None,
    gpu_id: int = -1,
    levels: int | None = None,
) -> dict[str, Any]:
    """Store a run as int8, calibrated and scored, without its paths or its corpus's words.

    Gives the stored weights' scores on `test`, or nothing without it.

    Args:
        run: What `load_run` takes, or a loaded pipeline, which is changed.
        output: The pipeline's folder. One that exists must hold a pipeline and nothing else.
        meta: What to add to meta.json, such as "name", "description" and "license".
        dev: Gold graphs or their path, to calibrate on and to choose a graph decoder's threshold.
        essays: Annotated essays to choose the limits of the feedback's checklist on. By default,
            `dev`.
        test: Gold graphs or pairs, or their path. The main scores go into meta.json.
        rule: How graphs are scored, as in `evaluate`.
        predictions: Also write the predictions for `test` to this JSONL file.
        gpu_id: The GPU to use, or -1 for the CPU.
        levels: Round the layers' weights to this many steps on each side of 0, in place of 127.
            An archive of the pipeline is then smaller: 31 is six bits.

    Example:
        from spacy_argmine import tools

        scores = tools.export("essays", "mine", meta={"name": "mine"}, test="examples/comments")
    """
    use_gpu(gpu_id)
    if predictions and test is None:
        raise ArgmineError("`predictions` needs `test`")
    for path in (output, predictions):
        check_output(path, [dev, essays, test])
    dev_golds, golds = (None if given is None else graphs_of(given) for given in (dev, test))
    with staged(Path(output)) as folder:
        trained = run if isinstance(run, Language) else load_run(run)
        if dev_golds:
            choose_threshold(trained, dev_golds)
        nlp = compact(trained, meta, levels)
        if dev_golds:
            choose_overlap_thresholds(nlp, dev_golds)
            calibrate(nlp, dev_golds, None if essays is None else graphs_of(essays))
        # Saved before it reads any test text, whose words would enter its string store.
        nlp.to_disk(folder)
        scores: dict[str, Any] = {}
        if golds:
            score = _score_pairs if any(pairs_of(golds)) else partial(_score_graphs, rule=rule)
            scores, predicted = score(load(folder), golds)
            main = [key for key in _MAIN_SCORES if scores.get(key) is not None]
            nlp.meta["performance"] = {key: round(scores[key], 4) for key in main}
        write_json(nlp.meta, folder / "meta.json")  # spaCy would write 0.8382000000000001
    if predictions:
        write_corpus(predicted, predictions, "jsonl", nlp.lang or "")
    return scores


def _score_graphs(nlp: Language, golds: Sequence[ArgumentGraph], rule: str | None) -> _Scored:
    comparisons = list(predict_and_compare(nlp, golds))
    scores = score_comparisons(comparisons, rule) | calibration.calibration_errors(comparisons)
    return scores, [each.predicted._replace(id=each.gold.id) for each in comparisons]


def _score_pairs(nlp: Language, golds: Sequence[ArgumentGraph]) -> _Scored:
    found = predict(classifiers(nlp), pairs_of(golds))
    predicted = [
        gold._replace(passages=[replace(p, scores=next(found)) for p in gold.passages if p.scores])
        for gold in golds
    ]
    passages = (graph.passages for graph in predicted)
    return pairs.score_passages(zip(golds, passages, strict=True)), predicted
