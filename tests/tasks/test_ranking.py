"""The logic of ranking, on a model that has learnt a few sentences by heart."""

import json

import pytest

import spacy_argmine
from spacy_argmine import ArgmineError
from spacy_argmine._graph.pairs import Pair
from spacy_argmine._io.texts import Text
from spacy_argmine._tasks import ranking, shortlist

from ..pair_helpers import ZOOS, train_pairs

NOTHING = {"claim": 0, "evidence": 0, "study": 0}
FOR = [
    "Cages at zoos make the large wild animals ill.",
    "Keepers bore bears.",
    "Glass frightens apes.",
]
AGAINST, STUDY, FILLER = (
    "Breeding saves species.",
    "A survey found pacing.",
    "The gate opens at nine.",
)
LESSONS = [
    *(Pair(ZOOS, text, {**NOTHING, "claim": 1, "pro": 1}) for text in FOR),
    Pair(ZOOS, AGAINST, {**NOTHING, "claim": 0.7, "pro": 0}),
    Pair(ZOOS, STUDY, {"claim": 0, "evidence": 1, "study": 1, "pro": 1}),
    Pair(ZOOS, FILLER, NOTHING),
]
ARTICLE = " ".join([FILLER, *FOR, AGAINST, STUDY])


@pytest.fixture(scope="module")
def nlp():
    return train_pairs(LESSONS, steps=80, stance_label="pro", unit_labels=["claim", "evidence"])


def test_findings_point_into_their_sources(nlp):
    findings = spacy_argmine.rank(ZOOS, [FILLER, ("zoo", ARTICLE)], model=nlp)
    assert all(f.source == "zoo" and ARTICLE[f.start : f.end] == f.text for f in findings)
    assert [(f.kind, f.stance, f.evidence_type) for f in findings] == [
        *[("claim", "For", None)] * 3,
        ("claim", "Against", None),
        ("evidence", "For", "study"),
    ]


def test_top_kind_and_balance(nlp):
    for balance, stances in ((False, ["For", "For"]), (True, ["For", "Against"])):
        findings = spacy_argmine.rank(
            ZOOS, ARTICLE, model=nlp, kind="claim", top=2, balance=balance
        )
        assert [finding.stance for finding in findings] == stances
    assert spacy_argmine.rank(ZOOS, FILLER, model=nlp) == []
    with pytest.raises(ArgmineError, match="no kind 'rumour'"):
        spacy_argmine.rank(ZOOS, ARTICLE, model=nlp, kind="rumour")


@pytest.mark.parametrize("size", [0, 3, 100])
def test_near_duplicates_are_folded_across_chunks(nlp, monkeypatch, size):
    monkeypatch.setattr(ranking, "CHUNK", 2)
    texts = [FOR[0], FILLER, FOR[0].replace("ill", "very ill"), FILLER, FILLER, FOR[0]]
    [finding] = spacy_argmine.rank(ZOOS, texts, model=nlp, kind="claim", shortlist=size)
    assert finding.duplicates == 2


def test_the_shortlist_finds_sentences_by_their_context(monkeypatch):
    monkeypatch.setattr(shortlist, "_CHUNK", 20)
    sources = [Text(str(i), f"Bread rises {i} times. Ovens are warm.") for i in range(30)]
    sources.insert(22, Text("zoo", "The zoo is old. It bores its bears."))
    chosen = shortlist.shortlist(ZOOS, shortlist.sentences_of(sources), 5)
    assert [sentence.text for sentence in chosen] == ["The zoo is old.", "It bores its bears."]


def test_a_file_name_is_not_taken_for_a_text(nlp, tmp_path):
    (tmp_path / "zoo.txt").write_text(ARTICLE)
    assert spacy_argmine.rank(ZOOS, tmp_path, model=nlp)[0].path == str(tmp_path / "zoo.txt")
    with pytest.raises(ArgmineError, match="pass Path"):
        spacy_argmine.rank(ZOOS, str(tmp_path), model=nlp)


def test_the_command(argmine, nlp, tmp_path):
    nlp.to_disk(tmp_path / "model")
    (tmp_path / "a\x1b.txt").write_text(ARTICLE, encoding="utf-16")
    (tmp_path / "b.jsonl").write_text(json.dumps({"id": 7, "text": FILLER}) + "\nnot json")
    command = ["rank", ZOOS, tmp_path / "a\x1b.txt", tmp_path / "b.jsonl", "-m", tmp_path / "model"]
    code, out, [error] = argmine(*command, "--kind", "evidence", "--format", "jsonl")
    found = json.loads(out)
    assert (code, "b.jsonl:2: not JSON" in error) == (1, True)
    assert (found["text"], found["start"], found["stance"]) == (
        STUDY,
        ARTICLE.index(STUDY) + 1,
        "For",
    )
    out = argmine(*command)[1]
    assert f"== evidence ==\n 1. {STUDY}\n    For, study" in out
    assert "\x1b" not in out
    assert "found nothing" in argmine(*command, "--min-score", 1)[2][-1]


def test_a_long_text_must_name_the_topic():
    filler = "We close at nine. " * 10
    texts = {"off": filler, "on": f"{filler}The zoo is full.", "short": "Cages are cruel."}
    sentences = shortlist.sentences_of(Text(*item) for item in texts.items())
    assert {s.source for s in shortlist.shortlist(ZOOS, sentences, 100)} == {"on", "short"}


def test_in_a_long_text_one_finding_must_name_the_topic(nlp):
    unnamed = " ".join([*[FILLER] * 10, "Zoo.", FOR[1]])
    assert FOR[1] in [f.text for f in spacy_argmine.rank(ZOOS, f"{unnamed} {FOR[0]}", model=nlp)]
    assert not shortlist.names_topic("We should teach sex education in schools", ["Schools open."])
    assert (
        spacy_argmine.rank(ZOOS, unnamed.replace("Zoo.", FILLER[:-1] + " at zoos."), model=nlp)
        == []
    )
