"""The routes give what the commands give, and name the field of what they refuse."""

import json
import logging

import pytest

import spacy_argmine
from spacy_argmine._server import schemas

from ..helpers import CORPUS, DATA, RICH, TRAMS, shape, zipped
from ..pair_helpers import PAIRS as LABELLED
from .conftest import GRAPHS, PAIRS

DOCUMENTS = [{"id": graph.id, "text": f"🐝 {graph.text}"} for graph in CORPUS]
TOPIC = LABELLED[0].topic
TEXT = "I think trams matter. Surely nurses need them, because shifts end late."


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def rounded(records):
    """A score's last digits depend on its batch."""
    return json.loads(json.dumps(records), parse_float=lambda number: round(float(number), 2))


@pytest.fixture
def command(argmine, tmp_path):
    def run(name, records, *options, topic=()):
        (tmp_path / "in.jsonl").write_text(lines(records))
        status, out, _ = argmine(name, *topic, tmp_path / "in.jsonl", *options)
        assert (status, bool(out)) == (0, True)
        return rounded([json.loads(line) for line in out.splitlines()])

    return run


@pytest.mark.parametrize(
    ("route", "fields", "options", "answer"),
    [
        ("mine", {}, [], schemas.MineAnswer),
        (
            "mine",
            {"utf16": True, "min_score": 0.9},
            ["--utf16", "--min-score", 0.9],
            schemas.MineAnswer,
        ),
        ("feedback", {"all": True, "utf16": True}, ["--all", "--utf16"], schemas.FeedbackAnswer),
    ],
)
def test_graphs_and_feedback_equal_the_commands(client, command, route, fields, options, answer):
    body = {"documents": DOCUMENTS, "model": "pipeline", **fields}
    found = client.post(f"/v1/{route}", json=body).json()
    expected = command(route, DOCUMENTS, "-m", GRAPHS, "-f", "jsonl", *options)
    assert rounded(found["documents"]) == expected
    answer.model_validate(found)


def test_feedback_takes_a_task_a_wording_and_earlier_drafts(client):
    later = {"id": "a", "text": "I think trams help. Admittedly, they cost, but fares pay."}
    body = {
        "documents": [later],
        "earlier": [{"text": "I think trams help."}],
        "prompt": "Homework",
        "wording": {"task.next": "Back on track!"},
    }
    found = schemas.FeedbackAnswer.model_validate(client.post("/v1/feedback", json=body).json())
    [essay] = found.documents
    assert (essay.next_step, found.tally[0].code) == ("Back on track!", "task")
    assert essay.revision.mended == ["counter-argument", "answer"]
    for field, value in (("wording", {"nope": ""}), ("prompt", "Write an essay.")):
        refused = client.post("/v1/feedback", json=body | {field: value})
        assert (refused.status_code, refused.json()["field"]) == (422, field)


def test_scores_of_pairs_equal_the_commands(client, command):
    pairs = [{"topic": p.topic, "text": p.text, "row": n} for n, p in enumerate(LABELLED)]
    found = client.post("/v1/classify", json={"documents": pairs}).json()
    assert rounded(found["documents"]) == command("classify", pairs, "-m", PAIRS)
    schemas.ClassifyAnswer.model_validate(found)
    shared = {"topic": TOPIC, "documents": [{"text": LABELLED[0].text, "row": 0}]}
    assert rounded(client.post("/v1/classify", json=shared).json()["documents"]) == rounded(
        found["documents"][:1]
    )


def test_ranked_sentences_equal_the_commands(client, command):
    sources = [{"id": str(n), "text": pair.text, "year": n} for n, pair in enumerate(LABELLED)]
    form = {"topic": TOPIC, "top": 2, "min_score": 0}
    found = client.post("/v1/rank", files={"files": ("in.jsonl", lines(sources))}, data=form).json()
    options = ("-m", PAIRS, "-f", "jsonl", "--top", 2, "--min-score", 0)
    expected = command("rank", sources, *options, topic=[TOPIC])
    assert rounded(found["findings"]) == [record | {"path": ""} for record in expected]
    schemas.RankAnswer.model_validate(found)


def test_ids_default_to_positions_and_metadata_comes_back(client):
    documents = [{"text": TEXT}, {"id": 7, "text": "", "metadata": {"class": "9b"}}]
    first, second = client.post("/v1/mine", json={"documents": documents}).json()["documents"]
    assert (first["id"], len(first["units"])) == ("0", 3)
    assert (second["id"], second["units"], second["metadata"]) == ("7", [], {"class": "9b"})
    assert client.post("/v1/mine", json={"documents": []}).json() == {"documents": []}


def test_a_text_that_is_a_files_name_is_only_a_text(client, tmp_path):
    (path := tmp_path / "essay.txt").write_text(TEXT)
    body = {"documents": [{"text": str(path)}]}
    assert client.post("/v1/mine", json=body).json()["documents"][0]["text"] == str(path)
    findings = client.post("/v1/rank", json={**body, "topic": TOPIC, "min_score": 0}).json()
    assert {finding["text"] for finding in findings["findings"]} == {str(path)}


ONE = [{"text": TEXT}]


@pytest.mark.parametrize(
    ("route", "body", "status", "field"),
    [
        ("mine", {}, 422, "documents"),
        ("mine", [], 422, "body"),
        ("mine", {"documents": [{"text": "a"}, {"text": 5}]}, 422, "documents[1].text"),
        ("mine", {"documents": [{"text": "a", "url": "b"}]}, 422, "documents[0].url"),
        ("mine", {"documents": [{"text": "half \ud83d"}]}, 422, "documents[0].text"),
        ("mine", {"documents": [*ONE, {"text": "x" * 5000}]}, 422, "documents[1].text"),
        ("mine", {"documents": [*ONE, {"text": "CRASH"}]}, 422, "documents[1].text"),
        ("mine", {"documents": [{"text": "a " * 500_001}]}, 413, "documents[0].text"),
        ("mine", {"documents": ONE * 1001}, 413, "documents"),
        ("mine", {"documents": ONE, "min_score": 2}, 422, "min_score"),
        ("mine", {"documents": ONE, "min_score": float("nan")}, 422, "min_score"),
        ("mine", {"documents": ONE, "model": "essays"}, 422, "model"),
        ("mine", {"documents": ONE, "model": str(GRAPHS)}, 422, "model"),
        ("mine", {"documents": ONE, "model": "bisequence"}, 422, "topic"),
        ("feedback", {"documents": ONE, "model": "bisequence"}, 422, "model"),
        ("feedback", {"documents": ONE, "enable": ["spelling"]}, 422, "enable"),
        ("classify", {"documents": ONE}, 422, "documents[0].topic"),
        ("classify", {"documents": [{"text": " "}], "topic": TOPIC}, 422, "documents[0].text"),
        ("rank", {"documents": ONE, "topic": " "}, 422, "topic"),
        ("rank", {"documents": ONE, "topic": TOPIC, "kind": "joke"}, 422, "kind"),
        ("rank", {"documents": ONE, "topic": TOPIC, "top": 0}, 422, "top"),
        (
            "review",
            {"documents": [{"text": "a", "units": [{"start": 0, "end": 9}]}]},
            422,
            "documents[0]",
        ),
        (
            "export",
            {"documents": [{"text": "\ud83d", "units": []}], "format": "brat"},
            422,
            "documents[0]",
        ),
        ("export", {"documents": [], "format": "pdf"}, 422, "format"),
    ],
)
def test_bad_input_names_its_field(client, route, body, status, field):
    headers = {"Content-Type": "application/json"}
    answer = client.post(f"/v1/{route}", content=json.dumps(body), headers=headers)
    assert (answer.status_code, answer.json()["field"]) == (status, field)
    assert answer.json()["detail"].startswith(f"{field}: ")
    assert TEXT not in answer.text


@pytest.mark.parametrize(
    ("content", "kind", "status", "field"),
    [
        (b'{"documents": [', "application/json", 400, "body"),
        (b'{"documents": "\xff"}', "application/json", 400, "body"),
        (b"[" * 100_000, "application/json", 400, "body"),
        (b"", "application/json", 422, "body"),
        (b'{"documents": []}', "application/x-www-form-urlencoded", 415, "Content-Type"),
        (b"no parts", "multipart/form-data; boundary=x", 400, "body"),
        (b"no boundary", "multipart/form-data", 400, "body"),
    ],
    ids=range(7),
)
def test_a_body_that_cannot_be_parsed_is_refused(client, content, kind, status, field):
    answer = client.post("/v1/mine", content=content, headers={"Content-Type": kind})
    assert (answer.status_code, answer.json()["field"]) == (status, field)


def test_uploads_are_read_as_the_command_reads_files(client):
    files = [("files", ("a.txt", TEXT.encode("utf-16"))), ("files", ("b.txt", b"\0\1\2\3" * 9))]
    found = client.post("/v1/mine", files=files, data={"min_score": "0.5"}).json()
    assert [(d["id"], len(d["units"])) for d in found["documents"]] == [("a", 3)]
    assert [error.partition(":")[0] for error in found["errors"]] == ["b.txt"]
    refused = client.post("/v1/mine", files=files[1:])
    assert (refused.status_code, refused.json()["detail"]) == (422, f"files: {found['errors'][0]}")
    form = {"enable": ["no-thesis", "unsupported-claim"]}
    bare = client.post("/v1/feedback", files={"files": ("c.txt", "Surely so.")}, data=form).json()
    assert set(form["enable"]) <= {each["code"] for each in bare["documents"][0]["findings"]}


def test_a_table_is_a_document_a_row(client):
    table = {"files": ("class.csv", f'pupil,first,second\nAda,"{TEXT}",No.\nBo,Hello.,"{TEXT}"\n')}
    form = {"text_column": "second", "id_column": "pupil"}
    found = client.post("/v1/mine", files=table, data=form).json()["documents"]
    assert [(d["id"], len(d["units"])) for d in found] == [("Ada", 0), ("Bo", 3)]
    pairs = {"files": ("pairs.csv", f"motion,sentence,note\n{TOPIC},Cages harm.,x\n")}
    [scored] = client.post("/v1/classify", files=pairs).json()["documents"]
    assert set(scored.pop("scores")) == {"claim", "evidence"}
    assert scored == {"topic": TOPIC, "text": "Cages harm.", "note": "x"}


@pytest.mark.parametrize("path", sorted((DATA / "documents").iterdir()), ids=lambda path: path.name)
def test_each_type_of_file_gives_what_it_gives_on_disk(client, path):
    found = client.post("/v1/mine", files={"files": (path.name, path.read_bytes())}).json()
    assert [(d["id"], d["text"], d.get("metadata", {})) for d in found["documents"]] == [
        (text.id, text.text, text.metadata) for text in spacy_argmine.read_texts(path)
    ]
    if path.name == "polish-cp1250.txt":
        assert found["notices"][0].startswith(path.name)


def test_files_of_one_stem_get_different_ids(client):
    files = [("files", (name, TEXT)) for name in ("a.txt", "a.md", "b.txt")]
    found = client.post("/v1/read", files=files).json()["documents"]
    assert [document["id"] for document in found] == ["a.txt", "a.md", "b"]


@pytest.mark.parametrize(("format", "name"), [("jsonl", "gold.jsonl"), ("brat", "gold.zip")])
def test_exports_are_corpora_and_can_be_read_back(client, tmp_path, format, name):
    graphs = [RICH, TRAMS]
    body = {"documents": [graph.to_dict() for graph in graphs], "format": format}
    (tmp_path / name).write_bytes(content := client.post("/v1/export", json=body).content)
    corpus = spacy_argmine.read_corpus(tmp_path / name)
    assert [(g.id, g.text, shape(g)) for g in corpus] == [(g.id, g.text, shape(g)) for g in graphs]
    again = client.post("/v1/read", files={"files": (name, content)}).json()
    assert again == {"documents": [graph.to_dict() for graph in corpus]}
    schemas.ReadAnswer.model_validate(again)


def test_a_damaged_archive_is_named_as_it_was_uploaded(client):
    archive = zipped(
        {"a.txt": "Trams.", "a.ann": "T1\tClaim 0 99\tTrams", "b.txt": "So.", "b.ann": ""}
    )
    found = client.post("/v1/read", files={"files": ("gold.zip", archive)}).json()
    assert [document["id"] for document in found["documents"]] == ["b"]
    assert found["errors"][0].startswith("gold.zip/a.ann")


def test_a_review_follows_the_units_that_it_is_given(client):
    body = {"documents": [TRAMS.to_dict(), RICH.to_dict()]}
    answer = client.post("/v1/review", json=body).json()
    essay, other = schemas.ReviewAnswer.model_validate(answer).documents
    assert [point.unit for point in essay.outline] == [point.unit.id for point in TRAMS.outline()]
    assert (essay.feedback.counts["claims"], other.feedback) == (2, None)


def test_models_are_listed_with_labels_and_licences(client):
    cues, graphs, pairs = client.get("/v1/models").json()["models"]
    assert (cues["name"], cues["license"], cues["tasks"]) == ("cues", "MIT", ["mine", "feedback"])
    assert graphs["labels"]["stances"] == {
        "Claim": ["Against", "For"],
        "MajorClaim": [],
        "Premise": [],
    }
    assert graphs["labels"]["relations"] == ["attacks", "supports"]
    assert (pairs["labels"]["pairs"], pairs["needs_topic"]) == (["claim", "evidence"], True)


def test_every_example_in_the_openapi_document_is_answered(client):
    document = client.get("/openapi.json").json()
    answered = {}
    for path, methods in document["paths"].items():
        content = methods.get("post", {}).get("requestBody", {}).get("content", {})
        if "application/json" in content:
            name = content["application/json"]["schema"]["$ref"].rpartition("/")[2]
            [example] = document["components"]["schemas"][name]["examples"]
            status = client.post(path, json=example).status_code
            answered[path] = status, "multipart/form-data" in content
    tasks = {f"/v1/{name}": (200, True) for name in ("mine", "feedback", "classify", "rank")}
    tasks |= {"/v1/points": (422, True), "/v1/brief": (422, True)}  # no model here can do these
    assert answered == tasks | {"/v1/review": (200, False), "/v1/export": (200, False)}


def test_no_text_is_logged_even_when_the_server_fails(client, caplog, monkeypatch):
    def fail(review, *_):
        raise KeyError(review.graph.text)

    caplog.set_level(logging.INFO)
    monkeypatch.setattr("spacy_argmine._server.task_routes.feedback_record", fail)
    body = {"documents": [{"id": "Ada/..", "text": TEXT}]}
    assert client.post("/v1/feedback", json=body).status_code == 500
    graphs = client.post("/v1/mine", json=body).json()
    assert client.post("/v1/export", json={**graphs, "format": "brat"}).status_code == 200
    assert "KeyError" in caplog.text
    assert "trams" not in caplog.text and "Ada" not in caplog.text
