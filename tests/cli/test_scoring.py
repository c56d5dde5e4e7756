import json

import pytest

from spacy_argmine._corpus import read_corpus, write_corpus

from ..helpers import CORPUS, graph, shape

GOLD = "[C+ a b] c [P+0 d e] f"
RUNS = [GOLD, "[C+ a b c] [P+0 d e] f", "[C+ a b] c [P-0 d e f]"]


@pytest.fixture
def runs(tmp_path):
    paths = [tmp_path / f"run{number}.jsonl" for number in range(len(RUNS))]
    for path, markup in zip(paths, RUNS, strict=True):
        write_corpus([graph(markup, id="x"), graph(markup, id="y")], path, "jsonl", "en")
    return paths


@pytest.fixture
def scores(argmine, tmp_path):
    def run(*arguments):
        status, out, errors = argmine(*arguments, "-o", tmp_path / "scores.json")
        assert (status, errors) == (0, [])
        return json.loads((tmp_path / "scores.json").read_text()), out

    return run


def test_several_runs_give_a_mean_and_a_deviation(runs, scores):
    found, out = scores("score", runs[0], *runs)
    assert [run["c_f1_100"] for run in found["runs"]] == [1, 0.5, 0.5]
    assert found["c_f1_100"] == pytest.approx(2 / 3)
    assert found["deviation"]["c_f1_100"] == pytest.approx(12**-0.5)
    assert "66.67   28.87" in out


def test_intervals_and_a_paired_test(runs, scores, argmine):
    found, out = scores("score", runs[0], runs[1], "--intervals", "--against", runs[0])
    assert found["intervals"]["c_f1_100"] == [0.5, 0.5]
    assert found["wilcoxon"]["c_f1_100"] == {"better": 0, "worse": 2, "p": 0.5}
    assert "95% interval" in out and "Wilcoxon" in out
    assert "not several" in argmine("score", *runs, "--intervals")[2][0]


def test_a_vote_outvotes_each_runs_own_mistake(runs, argmine, tmp_path):
    assert argmine("vote", *runs[::-1], "-o", tmp_path / "vote.jsonl")[0] == 0
    found = [(g.id, shape(g)) for g in read_corpus(tmp_path / "vote.jsonl")]
    assert found == [(name, shape(graph(GOLD))) for name in "xy"]


def test_gold_spans_leave_only_types_and_links_to_the_model(scores, tmp_path):
    write_corpus(CORPUS, tmp_path / "gold.jsonl", "jsonl", "en")
    found, out = scores("evaluate", "essays", tmp_path / "gold.jsonl", "--gold-spans")
    assert (found["bio_macro_f1"], found["gold_spans"]) == (1, True)
    assert found["c_fp_100"] == found["c_fn_100"]
    assert "gold spans" in out


@pytest.mark.corpus
@pytest.mark.parametrize("gold", ["test.dat", "test.dat.abs"])
def test_egers_predictions_get_egers_scores(gold, corpora, scores):
    folder = corpora / "eger-conll"
    files = folder / "Essay_Level" / gold, folder / "prediction" / "maj_best10.out.corr.abs"
    found, out = scores("score", *files)
    keys = [(task, level) for task in "cr" for level in (100, 50)]
    counts = [[found[f"{t}_{name}_{level}"] for name in ("tp", "fp", "fn")] for t, level in keys]
    assert counts == [[768, 395, 498], [844, 319, 422], [423, 740, 843], [482, 681, 784]]
    assert all(figure in out for figure in ("63.24", "69.49", "34.83", "39.69"))
    paper = {"token_accuracy": 0.6046, "bio_macro_f1": 0.9004}
    assert {key: found[key] for key in paper} == pytest.approx(paper, abs=1e-4)
    assert round(100 * scores("score", *files, "--rule", "morio")[0]["r_f1_100"], 2) == 33.98
