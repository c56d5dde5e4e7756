"""Prodigy, doccano and Label Studio, with records shaped as their manuals show them."""

import json

import pytest

from spacy_argmine import ArgmineError, ArgumentGraph, Unit, read_corpus, write_corpus

from ..helpers import CORPUS, DATA, shape, zipped
from .samples import FEES, LINKED, read

CLAIM = LINKED[0][:1], []


@pytest.mark.parametrize(
    ("name", "expected"), [("doccano", LINKED), ("doccano2", CLAIM), ("prodigy", CLAIM)]
)
def test_small_exports(name, expected):
    assert shape(*read_corpus(DATA / f"annotations/doccano-export/{name}.jsonl")) == expected


def test_prodigy_links_head_to_child_and_keeps_only_what_was_accepted(tmp_path, caplog):
    claim, premise = ({"start": a, "end": b, "label": label} for a, b, label, _ in LINKED[0])
    token = {"start": 16, "end": 18, "label": None}
    links = [
        {"head_span": head, "child_span": claim, "label": "supports"} for head in (premise, token)
    ]
    task = {"text": FEES, "spans": [claim, premise], "relations": links, "_input_hash": 1}
    task |= {"meta": {"topic": "Fees"}, "_annotator_id": "ada", "answer": "accept"}
    tasks = [task, *({**task, "answer": "reject"} for _ in range(3)), {"text": "Hi"}]
    graph, empty = read(tmp_path, "db.jsonl", tasks)
    assert (shape(graph), graph.id, len(empty)) == (LINKED, "db-1", 0)
    assert (graph.topic, graph.metadata) == (None, {"topic": "Fees", "annotator": "ada"})
    assert "does not link two units" in caplog.messages[0]
    assert "db.jsonl:2: is left out, as its answer is 'reject' (and 2 more" in caplog.messages[1]


def test_prodigy_gets_tokens_that_its_spans_fit(tmp_path):
    write_corpus([CORPUS[1], ArgumentGraph("unfair", [Unit(2, 6, "A")])], tmp_path / "a", "prodigy")
    tasks = list(map(json.loads, (tmp_path / "a").read_text().splitlines()))
    for task in tasks:
        tokens = task["tokens"]
        assert "".join(t["text"] + (" " if t["ws"] else "") for t in tokens) == task["text"]
        for span in task["spans"]:
            extent = tokens[span["token_start"]]["start"], tokens[span["token_end"]]["end"]
            assert extent == (span["start"], span["end"])
    [link] = tasks[0]["relations"]
    assert (link["head"], link["child"], link["child_span"]["label"]) == (4, 9, "Claim:For")


@pytest.mark.parametrize(("extent", "notices"), [([3, 7], 0), ([2, 6], 1)])
def test_doccano_counts_as_javascript_does_and_scripts_do_not(extent, notices, tmp_path, caplog):
    [graph] = read(tmp_path, "a.jsonl", [{"text": "🐝 Fees should go", "label": [[*extent, "A"]]}])
    assert (graph.units[0].text, len(caplog.messages)) == ("Fees", notices)
    write_corpus([graph], tmp_path / "b.jsonl", "doccano")
    assert json.loads((tmp_path / "b.jsonl").read_bytes())["entities"][0]["start_offset"] == 3


def test_doccanos_archive_has_a_file_for_each_annotator(tmp_path):
    line = (DATA / "annotations/doccano-export/doccano.jsonl").read_text()
    graphs = read(tmp_path, "a.zip", zipped({"ada.jsonl": line, "bob.jsonl": line}))
    assert [(graph.id, shape(graph)) for graph in graphs] == [("ada/1", LINKED), ("bob/1", LINKED)]


def region(id, start, end, label, text=FEES):
    value = {"start": start, "end": end, "text": text[start:end], "labels": [label]}
    return {"id": id, "from_name": "label", "to_name": "text", "type": "labels", "value": value}


REGIONS = [region("a", 0, 14, "Claim"), region("b", 19, 38, "Premise")]
LEFT = {
    "type": "relation",
    "from_id": "a",
    "to_id": "b",
    "direction": "left",
    "labels": ["supports"],
}


def test_label_studio_gives_each_annotators_work_and_no_predictions(tmp_path, caplog):
    stance = {"id": "a", "from_name": "stance", "type": "choices", "value": {"choices": ["For"]}}
    genre = {"id": "c", "from_name": "genre", "type": "choices", "value": {"choices": ["post"]}}
    versions = [
        {"completed_by": 4, "result": [LEFT, *REGIONS]},
        {"completed_by": {"email": "bob@example.org"}, "result": [stance, genre, REGIONS[0]]},
        {"completed_by": 6, "result": [], "was_cancelled": True},
    ]
    data = {"topic": "Fees", "essay": FEES}
    untouched = {"id": 2, "data": data, "annotations": [], "predictions": [{"result": REGIONS}]}
    tasks = [{"id": 1, "data": data, "annotations": versions}, untouched]
    first, second = read(tmp_path, "a.json", tasks)
    assert (first.id, shape(first), first.metadata) == ("4/1", LINKED, {"topic": "Fees"})
    assert (second.id, shape(second)[0]) == ("bob@example.org/1", [(0, 14, "Claim", "For")])
    assert second.metadata == {"topic": "Fees", "genre": "post"}
    assert "record 2: is left out, as it is skipped or not annotated" in caplog.text


def test_label_studios_short_form_with_offsets_in_utf16(tmp_path):
    value = {"start": 3, "end": 10, "text": "Fees\\ngo", "labels": ["Claim"]}
    task = {"id": 1, "text": "🐝 Fees\ngo now", "annotator": 1, "annotation_id": 1}
    marked, bare = read(tmp_path, "a.json", [{**task, "label": [value]}, task])
    assert ([unit.text for unit in marked.units], marked.metadata, len(bare)) == (
        ["Fees\ngo"],
        {},
        0,
    )


@pytest.mark.parametrize(("argues", "field"), [(None, "annotations"), (0.5, "predictions")])
def test_label_studio_is_told_whose_work_it_is(argues, field, tmp_path):
    write_corpus([CORPUS[1]._replace(argues=argues)], tmp_path / "a.json", "label-studio")
    [task] = json.loads((tmp_path / "a.json").read_bytes())
    assert [result["type"] for result in task[field][0]["result"]] == [
        "labels",
        "labels",
        "relation",
    ]


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({"text": "Go", "spans": [{"start": 0, "end": 3}]}, "the span at 0-3 lies outside"),
        ({"text": "Go", "spans": [{"start": -1, "end": 2}]}, "the span at -1-2 lies outside"),
        ({"text": "Go", "spans": [{"start": 0, "end": 2, "text": "No"}]}, "records 'No'"),
        ({"text": "Go", "spans": [7]}, "expected an object"),
        ({"text": "Go", "label": [[0, 2, "A"], "B"]}, "'label' holds 'B', which is no span"),
        ({"data": {"image": 7}, "annotations": [{}]}, "holds no text"),
        ({"data": {"text": "Go"}, "annotations": [{"result": [7]}]}, "expected an object"),
        ({"data": {"text": "\ud83d"}, "annotations": [{}]}, "half of a surrogate pair"),
    ],
)
def test_a_bad_record_names_its_line(record, message, tmp_path):
    with pytest.raises(ArgmineError, match=f"a.jsonl:1: .*{message}"):
        read(tmp_path, "a.jsonl", [record])
