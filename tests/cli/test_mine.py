import io
import json

import pytest

from spacy_argmine import ArgumentGraph, Relation, Unit
from spacy_argmine._corpus import read_corpus
from spacy_argmine._views.terminal import Screen, render_tree

from ..helpers import TRAMS, graph

TEXT = "Since it’s full of “plastic”, the river should be cleaned.\r\n"


@pytest.fixture(autouse=True)
def loaded_once(essays, monkeypatch):
    monkeypatch.setattr("spacy_argmine._loading.load", lambda name: essays)


def lines(out):
    return [json.loads(line) for line in out.splitlines()]


def test_encodings_give_one_result_with_offsets_into_the_text(tmp_path, argmine):
    encodings = ["cp1252", "utf-16", "utf-8", "utf-8-sig"]
    for i, encoding in enumerate(encodings):
        (tmp_path / f"{i}.txt").write_bytes(TEXT.encode(encoding))
    status, out, errors = argmine("mine", tmp_path, "--format", "jsonl")
    assert (status, errors, len(lines(out))) == (0, [], 4)
    for record in lines(out):
        assert record["text"].lstrip("\ufeff") == TEXT
        assert [record["text"][u["start"] : u["end"]] for u in record["units"]] == [
            "it’s full of “plastic”",
            "the river should be cleaned",
        ]


def test_bad_files_get_a_line_each_and_the_rest_go_on(tmp_path, argmine):
    files = {"a": bytes(range(256)), "b": b"word " * 200_001, "c": b"!" * 5000, "d": TEXT.encode()}
    for name, data in {**files, "e": b""}.items():
        (tmp_path / f"{name}.txt").write_bytes(data)
    output = tmp_path / "out" / "graphs.jsonl"
    status, out, errors = argmine("mine", tmp_path / "none.txt", tmp_path, "-o", output)
    assert (status, out) == (1, "")
    expected = [
        "none.txt: No such",
        "a.txt: this is a binary",
        "b.txt: is longer",
        "c.txt: has more",
    ]
    assert all(part in error for part, error in zip(expected, errors, strict=True))
    assert [(found.id, len(found)) for found in read_corpus(output)] == [("d", 2), ("e", 0)]


def test_ids_of_folders_jsonl_and_stdin(tmp_path, argmine, monkeypatch):
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub" / "x.v2.txt").write_text("Hi.")
    (tmp_path / "photo.png").write_bytes(b"\0")
    (tmp_path / "y.jsonl").write_text('{"id": 7, "text": "Hi."}\n\n{"text": "Ho."}\n{"txt": ""}\n')
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"Hello.")))
    status, out, errors = argmine("mine", tmp_path, "-", "-f", "jsonl")
    assert [record["id"] for record in lines(out)] == ["sub/x.v2", "7", "y-2", "stdin"]
    assert status == 1
    assert "photo.png" in errors[0]
    assert "y.jsonl:4: the field 'text' is missing" in errors[1]


def test_docbin_output_and_never_over_an_input(tmp_path, argmine):
    source = tmp_path / "a.txt"
    source.write_bytes(TEXT.encode())
    assert argmine("mine", source, "-o", tmp_path / "a.spacy")[0] == 0
    assert [len(found) for found in read_corpus(tmp_path / "a.spacy")] == [2]
    assert argmine("mine", source, "-o", source)[0] == 1
    assert source.read_bytes() == TEXT.encode()


def test_the_tree():
    assert render_tree(TRAMS).splitlines() == [
        "== trams ==",
        "MajorClaim: trams should run all night [1.00]",
        "MajorClaim: let the trams roll [1.00]",
        "├─ Claim (for): Workers need them [1.00]",
        "│  ├─ Premise (supports): nurses finish late [1.00]",
        "│  └─ Premise (attacks): some nurses drive [1.00]",
        "└─ Claim (against): the service is costly [1.00]",
    ]
    assert max(map(len, render_tree(TRAMS, Screen(30)).splitlines())) <= 30


def test_the_tree_shows_cycles_and_disarms_escapes():
    a, b = Unit(0, 1, "X"), Unit(2, 3, "X")
    cyclic = ArgumentGraph("a b", [a, b], [Relation(a, b, "r"), Relation(b, a, "r")])
    assert len(render_tree(cyclic).splitlines()) == 3
    assert "\x1b" not in render_tree(graph("[M red \x1b(31m text]", id="\x1b"))
