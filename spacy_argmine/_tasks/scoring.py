"""Scoring a model, or stored predictions, against gold documents."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from spacy.language import Language

from .._corpus import StrPath
from .._doc.languages import WHITESPACE, blank
from .._errors import ArgmineError, attempt
from .._formats.conll.token_tables import tokenize
from .._graph.graph import ArgumentGraph
from .._graph.pairs import pairs_of
from .._inference import predict_and_compare
from .._io.guard import check_output, guarded
from .._io.output import write_text_file
from .._loading import Model, load_checked, locate, name_of
from .._metrics import feedback_prize, genres, statistics
from .._metrics.calibration import calibration_errors
from .._metrics.checklist import score_checklist
from .._metrics.feedback import score_feedback
from .._metrics.graphs import score_graphs
from .._metrics.pairs import score_pairs, score_passages
from .._metrics.tokens import Comparison
from .._progress import progress
from .._views.report import render_errors
from .classifying import classifiers, deciding, predict
from .corpora import Corpus, graphs_of, language_for, matching, path_of

Scores = dict[str, Any]
#: Rules with scores of their own, in place of C-F1 and R-F1.
_WHOLE_RULES = {
    genres.RULE: genres.score_genres,
    feedback_prize.RULE: feedback_prize.score_feedback_prize,
}


def evaluate(
    model: Model,
    corpus: Corpus,
    *,
    rule: str | None = None,
    intervals: bool = False,
    gold_spans: bool = False,
    feedback: bool = False,
    html: StrPath | None = None,
    gpu_id: int = -1,
) -> Scores:
    """Run a model on a corpus's raw texts, and score it against the annotations, from 0 to 1.

    Args:
        model: A name, a folder or a loaded pipeline.
        corpus: Gold graphs or pairs, or their path.
        rule: "eger", "stored", "morio", "bao", "genres" or "feedback-prize". By default the gold
            labels choose it.
        intervals: Add 95% bootstrap intervals.
        gold_spans: Give the linker the gold units' offsets.
        feedback: Add how often each finding and each line of the checklist is right.
        html: Also write gold against predicted to this page.
        gpu_id: The GPU to use, or -1 for the CPU.

    Example:
        print(spacy_argmine.evaluate("essays", "examples/comments")["c_f1_50"])
    """
    inputs = [corpus, model.path if isinstance(model, Language) else attempt(locate, model)]
    check_output(html, inputs)
    golds, nlp = graphs_of(corpus), load_checked(model, gpu_id)
    if pairs := list(pairs_of(golds)):
        if intervals or gold_spans or html:
            raise ArgmineError(
                f"{path_of(corpus) or 'the corpus'}: holds pairs; "
                "`intervals`, `gold_spans` and `html` need graphs"
            )
        labels = sorted({label for pair in pairs for label in pair.scores})
        predicted = predict(deciding(classifiers(nlp), labels), pairs)
        scores = score_pairs(pairs, list(progress(predicted, "Scoring", len(pairs), "pair")))
        if not scores["pair_per_label"]:
            listed = ", ".join(labels)
            raise ArgmineError(f"{name_of(model)}: gives none of the corpus's labels ({listed})")
        return scores
    tokenizer = blank(WHITESPACE).tokenizer if language_for(corpus) == WHITESPACE else None
    found = predict_and_compare(nlp, golds, gold_spans, tokenizer)
    comparisons = list(progress(found, "Mining", len(golds)))
    with guarded([html], inputs):
        scores = score_comparisons(comparisons, rule, intervals, html)
    if scores["rule"] not in _WHOLE_RULES:
        scores |= calibration_errors(comparisons)
    if gold_spans:
        scores["gold_spans"] = True
    if feedback:
        scores["feedback"] = score_feedback(comparisons)
        scores["checklist"] = score_checklist((each.gold, each.predicted) for each in comparisons)
    return scores


def score(
    gold: Corpus,
    *predicted: Corpus,
    rule: str | None = None,
    intervals: bool = False,
    against: Corpus | None = None,
    html: StrPath | None = None,
    lang: str | None = None,
) -> Scores:
    """Score predictions against gold documents with the same texts, from 0 to 1.

    Args:
        gold: Graphs or pairs, or their path.
        predicted: The same. Several runs give a mean and a standard deviation.
        rule: "eger", "stored", "morio", "bao", "genres" or "feedback-prize". By default the gold
            labels choose it.
        intervals: Add 95% bootstrap intervals.
        against: Another system's predictions, for a paired test.
        html: Also write gold against predicted to this page.
        lang: The language of the tokenizer, or "whitespace".

    Example:
        gold = spacy_argmine.read_corpus("examples/comments")
        found = spacy_argmine.mine((graph.id, graph.text) for graph in gold)
        print(spacy_argmine.score(gold, found)["c_f1_50"])
    """
    if not predicted:
        raise TypeError("score needs predictions")
    if len(predicted) > 1 and (intervals or against or html):
        raise ArgmineError("`intervals`, `against` and `html` take one prediction, not several")
    inputs = [gold, *predicted, against]
    check_output(html, inputs)
    golds = graphs_of(gold)
    if len(predicted) == 1 and not any(golds) and any(pairs_of(golds)):
        found = (graph.passages for graph in matching(golds, predicted[0]))
        return score_passages(zip(golds, found, strict=True))
    tokenized = tokenize(golds, lang or language_for(gold))
    tokens = [words for _, words in progress(tokenized, "Tokenising", len(golds))]

    def compare(run: Corpus) -> list[Comparison]:
        return list(map(Comparison, golds, matching(golds, run), tokens))

    runs = [compare(run) for run in predicted]
    with guarded([html], inputs):
        each = [score_comparisons(comparisons, rule, intervals, html) for comparisons in runs]
    if each[0]["rule"] in _WHOLE_RULES and (against or len(each) > 1):
        raise ArgmineError(f"the rule {each[0]['rule']} scores one prediction alone")
    scores = each[0] if len(each) == 1 else statistics.over_runs(each)
    if against is not None:
        scores["wilcoxon"] = statistics.paired_tests(runs[0], compare(against), scores["rule"])
    return scores


def score_comparisons(
    comparisons: Sequence[Comparison],
    rule: str | None,
    intervals: bool = False,
    html: StrPath | None = None,
) -> Scores:
    pairs: list[tuple[ArgumentGraph, ArgumentGraph]] = [each[:2] for each in comparisons]
    if rule is None and genres.is_judged_by_roles(pairs[0][0]):
        rule = genres.RULE
    elif rule is None and feedback_prize.is_its_scheme(gold for gold, _ in pairs):
        rule = feedback_prize.RULE
    if rule in _WHOLE_RULES:
        if intervals:
            raise ArgmineError(f"the rule {rule} has no `intervals`")
        scores = _WHOLE_RULES[rule](pairs)
    else:
        scores = score_graphs(comparisons, rule)
        if intervals:
            scores["intervals"] = statistics.intervals(comparisons, scores["rule"])
    if html is not None:
        write_text_file(render_errors(pairs), Path(html))
    return scores
