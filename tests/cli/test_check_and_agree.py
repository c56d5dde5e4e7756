import json
import random

import pytest
from sklearn.metrics import cohen_kappa_score

from spacy_argmine import ArgumentGraph, Unit
from spacy_argmine._corpus import write_corpus
from spacy_argmine._metrics.agreement import agree

from ..helpers import CORPUS, RICH, TRAMS, graph


def test_check_reports_faults_by_file_and_line(tmp_path, argmine):
    write_corpus([TRAMS, RICH], tmp_path / "c/train", "brat", "en")
    write_corpus(CORPUS[:2], tmp_path / "c/test", "brat", "en")
    with (tmp_path / "c/test/bees.ann").open("a") as file:
        file.write("T7\tClaim 0 8\tBecause \nE1\tEvent:T7\n")
    (tmp_path / "c/test/bad.txt").write_text("Hi")
    (tmp_path / "c/test/bad.ann").write_text("T1\tClaim 0 2\tHo\x1b")
    status, out, _ = argmine("check", tmp_path / "c", "-o", tmp_path / "report.json")
    report = json.loads((tmp_path / "report.json").read_text())
    assert status == 1
    assert report["splits"]["test"]["units"] == {"Claim": 4, "Premise": 3, "MajorClaim": 2}
    assert report["repeated_texts"] == [{"test": ["test/trams"], "train": ["train/trams"]}]
    # Of nine links, one has a nested unit and one is its source's second.
    assert report["representable"] == pytest.approx(
        {"tagger": 7 / 9, "tree": 7 / 9, "graph": 8 / 9}
    )
    expected = ["bad.ann:1: T1 does not match", "bees.ann:5: T7 is trimmed", "bees.ann:6: E1 is"]
    assert all(line in out for line in [*expected, "T3 overlaps an earlier unit", "has a gap"])


def test_check_reads_splits_from_files_and_names_any_other(tmp_path, argmine):
    for name in ("train", "test", "extra"):
        write_corpus([TRAMS], tmp_path / f"{name}.jsonl", "jsonl", "en")
    out = argmine("check", tmp_path)[1]
    assert "train: trams; test: trams" in out
    assert "extra.jsonl" in out


def test_check_holds_a_corpus_to_its_annotation_conf(tmp_path, argmine):
    write_corpus(CORPUS, tmp_path / "c", "brat", "en")
    conf = tmp_path / "c/annotation.conf"
    assert "scheme" not in argmine("check", tmp_path / "c", "--scheme", conf)[1]
    conf.write_text(
        "[entities]\n!Any\n\tClaim\n\tPremise\n[relations]\n<P>=Premise\n"
        "supports Arg2:<ENTITY>, Arg1:<P>\n[events]\n[attributes]\nStance Arg:Claim, Value:For"
    )
    status, out, _ = argmine("check", tmp_path / "c", "--scheme", conf)
    assert (status, out.count("is a MajorClaim"), out.count("Premise attacks Claim")) == (0, 2, 2)
    assert "supports Claim" not in out


def test_agree_lists_each_kind_of_disagreement(tmp_path, argmine):
    first = graph(
        "[C+ We need trams] as [P+0 nurses work late]. [P+0 Buses stop]. [C- It costs].", "a"
    )
    second = graph(
        "[C- We need trams] [P+0 as nurses work late].\r\nBuses stop. [P-0 It costs].", "b"
    )
    write_corpus([first, TRAMS], tmp_path / "a.jsonl", "jsonl", "en")
    write_corpus([second], tmp_path / "b", "brat", "en")
    status, out, _ = argmine(
        "agree", tmp_path / "a.jsonl", tmp_path / "b", "-o", tmp_path / "r.json"
    )
    report = json.loads((tmp_path / "r.json").read_text())
    assert (status, report["documents"], report["unpaired"]) == (0, 1, {"a": ["trams"], "b": []})
    assert [report["spans"][key] for key in ("f1_100", "f1_50")] == pytest.approx([4 / 7, 6 / 7])
    assert (report["labels"]["agreement"], report["relations"]["f1"]) == pytest.approx((2 / 3, 0.5))
    kinds = [item["kind"] for item in report["disagreements"]]
    assert kinds == ["stance", "boundary", "unit", "label", "relation", "relation"]
    assert 'B: Premise "as nurses work late"' in out


def test_a_corpus_agrees_with_itself_and_kappa_is_cohens():
    same = agree([*CORPUS, RICH], [RICH, *CORPUS])
    assert (same["disagreements"], same["relations"], same["spans"]["kappa"]) == (
        [],
        {"f1": 1, "kappa": 1},
        1,
    )
    rng = random.Random(0)
    labels = [rng.choices("ABC", [5, 2, 1], k=60) for _ in range(2)]
    first, second = (
        [ArgumentGraph("w " * 60, [Unit(2 * i, 2 * i + 1, x) for i, x in enumerate(own)])]
        for own in labels
    )
    assert agree(first, second)["labels"]["kappa"] == pytest.approx(cohen_kappa_score(*labels))
