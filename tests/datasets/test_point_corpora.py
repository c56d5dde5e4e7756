"""Miniatures in the published layouts, written for these tests."""

import json

import pytest

from spacy_argmine import ArgmineError, convert, read_corpus
from spacy_argmine._graph.pairs import Pair
from spacy_argmine._graph.statements import Statement, statement_of

ZOOS = "We should close zoos"


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(content if isinstance(content, str) else json.dumps(content))
    return folder


def test_argkp_keeps_undecided_pairs_apart_through_a_docbin(tmp_path):
    tables = {
        "arguments": f"arg_id,argument,topic,stance\na,Pens are small.,{ZOOS},1\nb,Hm.,{ZOOS},-1",
        "key_points": f"key_point_id,key_point,topic,stance\nk,Cages harm,{ZOOS},1",
        "labels": "arg_id,key_point_id,label\na,k,1\na,j,0",
    }
    splits = ("train", "dev", "test")
    source = write(tmp_path / "in", {f"{n}_{s}.csv": t for n, t in tables.items() for s in splits})
    convert(source, tmp_path / "out", from_format="argkp-points")
    assert list(map(statement_of, read_corpus(tmp_path / "out/dev.spacy"))) == [
        Statement(Pair(ZOOS, "Cages harm", {"pro": 1}), ("k",), (), True),
        Statement(Pair(ZOOS, "Pens are small.", {"pro": 1}), ("k",), ("j",)),
        Statement(Pair(ZOOS, "Hm.", {"pro": 0}), ()),
    ]


def test_argq(tmp_path):
    table = f"argument,topic,set,WA,MACE-P,stance_WA,stance_WA_conf\nNo.,{ZOOS},dev,0.25,0,-1,1\n"
    write(tmp_path, {"arg_quality_rank_30k.csv": table})
    [graph] = read_corpus(tmp_path, "ibm-argq", split="dev")
    assert statement_of(graph) == Statement(Pair(ZOOS, "No.", {"quality": 0.25, "pro": 0}))
    write(tmp_path, {"arg_quality_rank_30k.csv": table.replace("0.25", "high")})
    with pytest.raises(ArgmineError, match=r"csv:2: found 'high'"):
        read_corpus(tmp_path, "ibm-argq")


def test_perspectrum(tmp_path):
    groups = [{"pids": [1, 2], "stance_label_3": "SUPPORT"}, {"pids": [3], "stance_label_3": "no"}]
    files = {
        "perspectrum_with_answers_v1.0.json": [{"cId": 7, "text": ZOOS, "perspectives": groups}],
        "perspective_pool_v1.0.json": [{"pId": n, "text": f"View {n}"} for n in (1, 2, 3)],
        "dataset_split_v1.0.json": {"7": "test"},
    }
    found = map(statement_of, read_corpus(write(tmp_path, files), "perspectrum", split="test"))
    assert [(s.points, s.pair.scores) for s in found] == [
        *[(("7-0",), {"pro": 1})] * 2,
        (("7-1",), {}),
    ]
    with pytest.raises(ArgmineError, match="do not fit together"):
        read_corpus(write(tmp_path, {"perspective_pool_v1.0.json": []}), "perspectrum")


def test_polis_reads_only_the_comments_of_an_export(tmp_path):
    comments = 'comment-id,author-id,agrees,comment-body\n4,9,2,"More buses,\nplease."\n'
    write(tmp_path, {"town/comments.csv": comments, "town/votes.csv": "voter-id,vote\n1,1\n"})
    [graph] = read_corpus(tmp_path, "polis")
    assert (graph.id, graph.text) == ("all/town-4", "More buses,\nplease.")
    assert graph.metadata == {"conversation": "town", "author": "9", "agrees": "2"}


def test_evidence_is_tied_to_its_claims_and_placed(tmp_path):
    evidence = f"{ZOOS}\t%s\tA survey found pacing [REF\t[STUDY]\n"
    files = {
        "motions.txt": f"Topic id\tTopic\tData-set\n1\t{ZOOS}\theld-out\n",
        "articles.txt": f"Topic\tTitle\tarticle Id\n{ZOOS}\tZoo\t5\n",
        "clean_5.txt": "Some say cages harm. Bears are bored. A survey found pacing [REF].",
        "claims.txt": "Topic\tClaim original text\tClaim corrected version\n"
        f"{ZOOS}\tCages do harm\tcages harm\n{ZOOS}\tBears are bored\tBears are bored\n",
        "evidence.txt": evidence % "Cages do harm" + evidence % "Bears are bored",
    }
    graphs = read_corpus(write(tmp_path, files), "ibm-ce-2015-links", split="test")
    assert [(g.text, g.metadata["start"], g.metadata["points"]) for g in graphs] == [
        ("cages harm", 0, ["claim-0"]),
        ("Bears are bored", 21, ["claim-1"]),
        ("A survey found pacing", 38, ["claim-0", "claim-1"]),
    ]
