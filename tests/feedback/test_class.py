import csv
import io
import json

import pytest

import spacy_argmine
from spacy_argmine import ArgmineError, ArgumentGraph

from ..server import cues
from .essays import ONE_SIDED, OPENING, REASON, WHOLE, school

RECIPE = ArgumentGraph("=Boil the rice.", id="=recipe", argues=0.02)
CLASS = [WHOLE, ONE_SIDED, school(OPENING, REASON, id="<b>short"), RECIPE]
DRAFT = "I think trams should run. Surely workers need them, because nurses finish late."


def test_the_tally_begins_with_what_is_missing_most_often():
    tally = spacy_argmine.class_feedback(CLASS).tally
    assert [(row["code"], row["missing"], row["found"]) for row in tally[:3]] == [
        ("counter-argument", 2, 1),
        ("answer", 2, 1),
        ("conclusion", 1, 2),
    ]


def test_the_table_has_a_row_for_each_pupil_and_no_formula():
    data = spacy_argmine.class_feedback(CLASS, prompt="Night trams?").to_csv()
    rows = list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))
    assert [(r["document"], r["position_text"], r["answer"], r["task"]) for r in rows[1::2]] == [
        ("one-sided", "We need night trams", "missing", "found"),
        ("'=recipe", "", "", ""),
    ]


def test_drafts_are_paired_by_id_and_strays_are_named(caplog):
    earlier = [ONE_SIDED._replace(id="whole"), ONE_SIDED._replace(id="gone")]
    found = [feedback for _, feedback in spacy_argmine.class_feedback(CLASS[:2], earlier=earlier)]
    assert (found[0].revision.mended, found[1].revision) == (["counter-argument", "answer"], None)
    assert "one-sided: no earlier draft" in caplog.text and "no later one: gone" in caplog.text
    with pytest.raises(ArgmineError, match="2 earlier drafts have the id whole"):
        spacy_argmine.class_feedback(CLASS, earlier=[WHOLE, WHOLE])


def test_the_command_takes_a_task_a_wording_and_earlier_drafts(argmine, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model = "-m", cues.save(tmp_path / "cues")
    for folder, ending in (("first", ""), ("second", " Admittedly, they cost, but fares pay.")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "a.txt").write_text(DRAFT + ending)
        (tmp_path / folder / "b.txt").write_text(DRAFT)
    (tmp_path / "words.yml").write_text("task.missing: Off the rails")
    options = *model, "--compare", "first", "--prompt", "Homework", "--wording", "words.yml"
    a, b = map(json.loads, argmine("feedback", "second", *options, "-f", "jsonl")[1].splitlines())
    assert (a["revision"]["mended"], b["revision"]["added"]) == (["counter-argument", "answer"], [])
    out = argmine("feedback", "second", *options)[1]
    assert "The task: Off the rails" in out and "The task: missing 2, not sure 0, found 0" in out
    status, _, errors = argmine("feedback", "second", *options, "-o", "first/a.txt")
    assert (status, (tmp_path / "first/a.txt").read_text()) == (1, DRAFT), errors
    (tmp_path / "words.yml").write_text("[1, 2")
    assert "words.yml: is neither JSON nor YAML" in argmine("feedback", "second", *options)[2][0]
