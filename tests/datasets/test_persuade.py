import pytest

import spacy_argmine
from spacy_argmine import ArgmineError, ArgumentGraph, Unit

from ..helpers import zipped

TEXT = "We need trams. They are clean.\n\nSo build them now."
ROWS = ["0.0,15.0,Position", "15.0,31.0,Claim", "32.0,51.0,Concluding Statement"]


def download(folder, name, header="", extra=""):
    rows = "".join(f"{name},{row}{extra}\r\n" for row in ROWS)
    table = f"id,discourse_start,discourse_end,discourse_type{header}\r\n{rows}"
    (folder / "data.zip").write_bytes(zipped({"train.csv": table, f"train/{name}.txt": TEXT}))
    return folder / "data.zip"


@pytest.mark.parametrize("more", [("", ""), (",discourse_text,predictionstring", ',"x\ny",0 1')])
def test_both_tables_give_trimmed_spans_and_unlisted_essays_train(tmp_path, more):
    [essay] = spacy_argmine.read_corpus(download(tmp_path, "ABC", *more), "persuade", split="train")
    assert [u.text for u in essay.units] == ["We need trams.", "They are clean.", TEXT[32:]]
    assert essay.main_point.label == "Position"


def test_a_missing_download_says_where_to_get_it(tmp_path):
    with pytest.raises(ArgmineError, match="kaggle"):
        spacy_argmine.read_corpus(tmp_path / "none.zip", "persuade")


def test_the_prize_counts_half_overlaps_once_and_averages_the_labels():
    def essay(*spans):
        return ArgumentGraph("w " * 20, [Unit(2 * a, 2 * b - 1, label) for a, b, label in spans])

    gold = essay((0, 4, "Position"), (4, 9, "Claim"), (10, 20, "Concluding Statement"))
    found = essay((0, 2, "Position"), (2, 4, "Position"), (4, 6, "Claim"), (9, 20, "Lead"))
    scores = spacy_argmine.score([gold], [found])
    assert {label: own["f1"] for label, own in scores["per_label"].items()} == pytest.approx(
        {"Position": 2 / 3, "Claim": 0, "Concluding Statement": 0}
    )
    assert (scores["rule"], scores["macro_f1"]) == ("feedback-prize", pytest.approx(2 / 9))
