import json

import pytest

from spacy_argmine._corpus import read_corpus, write_corpus

from ..helpers import CORPUS, ESSAY, graph


@pytest.fixture
def gold(tmp_path):
    write_corpus(CORPUS, tmp_path / "gold.jsonl", "jsonl", "en")
    return tmp_path / "gold.jsonl"


def test_jsonl_to_docbin_and_back(gold, tmp_path, argmine):
    status, _, [notice] = argmine("convert", gold, tmp_path / "a.spacy")
    assert (status, notice.split(": ")[-1]) == (0, "4 document(s), 11 units, 5 relations")
    argmine("convert", tmp_path / "a.spacy", tmp_path / "b", "--to", "jsonl")
    assert (tmp_path / "b").read_bytes() == gold.read_bytes()


def test_paragraphs_become_documents(tmp_path, argmine):
    whole = graph(
        "Bees\r\n\r\n[C+ Let lawns grow], as [P+0 bees feed].\r\n\r\n[P+0 Mowers\n\nroar].", "bees"
    )
    write_corpus([whole], tmp_path / "whole.jsonl", "jsonl", "en")
    _, _, notices = argmine(
        "convert", tmp_path / "whole.jsonl", tmp_path / "p.jsonl", "--paragraphs"
    )
    assert list(read_corpus(tmp_path / "p.jsonl")) == [
        graph("Bees", "bees-1"),
        graph("[C+ Let lawns grow], as [P+0 bees feed].", "bees-2"),
        graph("[P Mowers\n\nroar].", "bees-3"),
    ]
    assert "left out 1 relation(s)" in notices[0]


@pytest.mark.corpus
def test_the_essays_have_the_papers_paragraphs(corpora, tmp_path, argmine):
    options = ["--from", "essays", "--to", "jsonl", "--paragraphs"]
    _, _, notices = argmine("convert", corpora / "aae2", tmp_path, *options)
    assert [notice.split()[1] for notice in notices] == ["1587", "199", "449"]


def test_jsonl_as_windows_saves_it(gold):
    gold.write_bytes(gold.read_text().replace("\n", "\r\n\r\n").encode("utf-16"))
    assert list(read_corpus(gold)) == CORPUS


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", '{"text": "", "units": []}\n{oops', "a.jsonl:2: not JSON"),
        ("a.jsonl", "[1]", "a.jsonl:1: expected an object"),
        ("a.jsonl", '{"text": "\\ud83d", "units": []}', "surrogate"),
        ("a.spacy", "text", "a.spacy: not a DocBin"),
        ("a.xyz", "text", "a.xyz: cannot tell the corpus format"),
    ],
)
def test_bad_corpora_get_one_line_and_no_output(name, content, message, tmp_path, argmine):
    (tmp_path / name).write_text(content)
    status, _, [error] = argmine("convert", tmp_path / name, tmp_path / "out.jsonl")
    assert status == 1
    assert message in error
    assert not (tmp_path / "out.jsonl").exists()


def test_score_pairs_documents_in_any_order(gold, tmp_path, argmine):
    worse = graph("Because [P-1 bees feed on clover], [C+ lawns should grow wild].", id="other")
    write_corpus([*CORPUS[:1:-1], worse, CORPUS[0]], tmp_path / "found.spacy", "docbin", "en")
    status, out, _ = argmine(
        "score", gold, tmp_path / "found.spacy", "--output", tmp_path / "s.json"
    )
    scores = json.loads((tmp_path / "s.json").read_text())
    assert (status, scores["c_f1_100"], scores["r_f1_50"]) == (0, 1.0, pytest.approx(10 / 11))
    assert "Eger's rule" in out
    assert "90.91" in out


@pytest.mark.parametrize(
    ("found", "message"),
    [
        (CORPUS[1:], "no prediction for the gold document trams"),
        ([*CORPUS, graph("More.", id="extra")], "extra is not in the gold corpus"),
        ([graph("Edited.", id="trams"), *CORPUS[1:]], "text of document trams differs"),
    ],
)
def test_score_refuses_other_documents(found, message, gold, tmp_path, argmine):
    write_corpus(found, tmp_path / "found.jsonl", "jsonl", "en")
    status, _, [error] = argmine("score", gold, tmp_path / "found.jsonl")
    assert status == 1
    assert message in error


def test_evaluate_is_mine_then_score(essays, tmp_path, argmine):
    gold, found = tmp_path / "gold.jsonl", tmp_path / "found.jsonl"
    write_corpus([*CORPUS, essays(ESSAY)._.arguments], gold, "jsonl", "en")
    argmine("mine", gold, "--model", "essays", "-o", found)
    status, out, _ = argmine("evaluate", "essays", gold, "-o", tmp_path / "s.json")
    assert (status, out) == argmine("score", gold, found)[:2]
    assert 0 < json.loads((tmp_path / "s.json").read_text())["r_f1_100"] < 1


def test_a_damaged_model_gets_one_line(gold, tmp_path, argmine):
    (tmp_path / "config.cfg").write_text("[nlp")
    status, _, [error] = argmine("evaluate", tmp_path, gold)
    assert status == 1
    assert "cannot be loaded" in error
