"""Training, sweeping and scoring pair classifiers from the command line."""

import json

import pytest

from spacy_argmine._corpus import read_corpus
from spacy_argmine._tasks import sweeping

from ..helpers import ROOT
from ..pair_helpers import PAIRS, train_pairs

CONFIG = ROOT / "configs/laha.cfg"
QUICK = ["--vary", "paths.vectors=null", "--vary", "training.max_epochs=2"]


@pytest.fixture
def table(tmp_path):
    rows = [
        f"Topic {t},{word} number {i},{word == 'harm'}"
        for t in range(5)
        for i in range(4)
        for word in ("harm", "tea")
    ]
    (tmp_path / "pairs.csv").write_text("\n".join(["topic,text,label", *rows]))
    return tmp_path / "pairs.csv"


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    train_pairs().to_disk(folder)
    return folder


def test_convert_reports_its_counts(argmine, table, tmp_path):
    code, _, [report] = argmine("convert", table, tmp_path / "a.spacy")
    assert code == 0
    assert report.endswith("40 document(s), 5 topic(s), 40 pairs, positive 20 of 40")
    argmine("convert", tmp_path / "a.spacy", tmp_path / "a.jsonl")
    assert list(read_corpus(tmp_path / "a.jsonl")) == list(read_corpus(table))
    code, _, [error] = argmine("convert", table, tmp_path / "a.spacy", "--label", "claim")
    assert (code, "has no label 'claim'" in error) == (1, True)


@pytest.mark.parametrize(("by", "sizes"), [("topic", [24, 8, 8]), ("pair", [24, 4, 12])])
def test_split(argmine, table, tmp_path, by, sizes):
    assert argmine("split", table, tmp_path, "--by", by)[0] == 0
    parts = [list(read_corpus(tmp_path / f"{name}.spacy")) for name in ("train", "dev", "test")]
    assert list(map(len, parts)) == sizes
    assert (sum(len({graph.topic for graph in part}) for part in parts) == 5) == (by == "topic")


def test_a_sweep_resumes_where_it_stopped(argmine, table, tmp_path, monkeypatch):
    argmine("split", table, tmp_path / "data")
    output = tmp_path / "sweep.json"
    command = ["sweep", CONFIG, tmp_path / "data", "-o", output, *QUICK, "--vary", "filters=4,8"]
    train = sweeping._train

    def fail_second(config, fold):
        if output.exists():
            raise KeyboardInterrupt
        return train(config, fold)

    with monkeypatch.context() as patch:
        patch.setattr(sweeping, "_train", fail_second)
        assert argmine(*command)[0] != 0
    first = json.loads(output.read_text())["runs"]
    code, out, err = argmine(*command)
    assert (code, err, list(first)) == (0, ["done: filters=8"], ["filters=4"])
    assert json.loads(output.read_text())["runs"]["filters=4"] == first["filters=4"]
    assert "filters=4" in out
    code, _, [error] = argmine(*command, "--vary", "dropout=0.4")
    assert (code, "for other data or settings" in error) == (1, True)


def test_leaving_one_topic_out(argmine, table, tmp_path):
    runs = ["--runs", ROOT / "configs/laha.runs.yml", "--only", "concat-cbow-cnn"]
    argmine("sweep", CONFIG, table, "--leave-one-out", "-o", tmp_path / "s.json", *QUICK, *runs)
    run = json.loads((tmp_path / "s.json").read_text())["runs"]["concat-cbow-cnn"]
    each = [fold["test"]["pair_avgp"] for fold in run["folds"].values()]
    assert (len(each), run["test"]["pair_avgp"]) == (5, pytest.approx(sum(each) / 5, abs=1e-4))


def test_a_wrong_setting_stops_a_sweep_before_it_trains(argmine, table, tmp_path):
    options = ["--leave-one-out", "-o", tmp_path / "s.json", *QUICK, "--vary", "cell=gru,elman"]
    code, _, [error] = argmine("sweep", CONFIG, table, *options)
    assert (code, "cell cannot be 'elman'" in error, (tmp_path / "s.json").exists()) == (
        1,
        True,
        False,
    )


def test_classify_returns_each_line_and_reports_bad_ones(argmine, model, tmp_path):
    lines = [json.dumps({"n": n, "topic": p.topic, "text": p.text}) for n, p in enumerate(PAIRS)]
    (tmp_path / "a.jsonl").write_text("\n".join([*lines[:2], '{"text": "x"}', *lines[2:]]))
    code, out, [error] = argmine("classify", tmp_path / "a.jsonl", "--model", model)
    found = [json.loads(line) for line in out.splitlines()]
    assert (code, error.endswith("a.jsonl:3: the field 'topic' is missing")) == (1, True)
    assert [(row["n"], round(row["scores"]["claim"])) for row in found[:3]] == [
        (0, 1),
        (1, 0),
        (2, 0),
    ]
    assert len(found) == len(PAIRS)


def test_evaluate_on_pairs(argmine, model, table, tmp_path):
    (tmp_path / "a.jsonl").write_text("\n".join(json.dumps(pair._asdict()) for pair in PAIRS))
    code, out, _ = argmine("evaluate", model, tmp_path / "a.jsonl", "-o", tmp_path / "s.json")
    assert (code, json.loads((tmp_path / "s.json").read_text())["pair_macro_avgp"]) == (0, 1)
    assert "claim" in out
    assert "gives none of the corpus's labels (positive)" in argmine("evaluate", model, table)[2][0]


def test_mine_takes_a_topic(argmine, model, tmp_path):
    (tmp_path / "a.txt").write_text(PAIRS[0].text)
    command = ["mine", tmp_path / "a.txt", "--model", model]
    assert "give one with --topic" in argmine(*command)[2][0]
    assert f"claim: {PAIRS[0].text}" in argmine(*command, "--topic", PAIRS[0].topic)[1]
