"""The formats of CDCP and the microtexts, with texts of our own, and the real corpora's counts."""

import json

import pytest

from spacy_argmine import ArgmineError
from spacy_argmine._corpus import read_corpus

from ..helpers import shape

COMMENT = "Calls wake me. They come at six. Ban them.\n"
RECORD = {
    "prop_labels": ["testimony", "fact", "policy"],
    "prop_offsets": [[0, 14], [14, 32], [32, 43]],
    "reasons": [[[0, 1], 2]],
    "evidences": [[[1, 1], 0]],
    "url": {"1": "https://example.org"},
}
MICROTEXT = """<?xml version='1.0' encoding='UTF-8'?>
<arggraph id="m">
  <edu id="e1"><![CDATA[Mäht seltener,]]></edu>
  <edu id="e2">denn Klee nährt</edu>
  <edu id="e3">die Bienen.</edu>
  <edu id="e4">Manche meiden ihn.</edu>
  <joint id="j1"/>
  <adu id="a1" type="pro"/><adu id="a2" type="pro"/><adu id="a3" type="opp"/>
  <edge id="s1" src="e1" trg="a1" type="seg"/><edge id="s2" src="e2" trg="j1" type="seg"/>
  <edge id="s3" src="e3" trg="j1" type="seg"/><edge id="s4" src="j1" trg="a2" type="seg"/>
  <edge id="s5" src="e4" trg="a3" type="seg"/>
  <edge id="c1" src="a2" trg="a1" type="sup"/>
  <edge id="c2" src="a3" trg="c1" type="und"/>
</arggraph>"""


def comment(folder, **changes):
    (folder / "1.txt").write_bytes(COMMENT.replace("\n", "\r\n").encode("utf-8-sig"))
    (folder / "1.ann.json").write_text(json.dumps({**RECORD, **changes}))
    return list(read_corpus(folder))


def test_cdcp(tmp_path):
    [graph] = comment(tmp_path)
    assert [unit.text for unit in graph.units] == [
        "Calls wake me.",
        "They come at six.",
        "Ban them.",
    ]
    assert shape(graph)[1] == [(0, 2, "reason"), (1, 0, "evidence"), (1, 2, "reason")]
    assert graph.units[1].attributes == {"url": "https://example.org"}


@pytest.mark.parametrize(
    "changes",
    [
        {"reasons": [[[0, 3], 2]]},
        {"reasons": [[0, 2]]},
        {"prop_offsets": [[0, 5], [5, 9], [9, 99]]},
    ],
)
def test_bad_cdcp(changes, tmp_path):
    with pytest.raises(ArgmineError, match=r"1\.ann\.json: .*proposition"):
        comment(tmp_path, **changes)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_microtexts(encoding, tmp_path):
    (tmp_path / "m.xml").write_text(MICROTEXT, encoding)
    [graph] = read_corpus(tmp_path / "m.xml")
    texts = ["Mäht seltener,", "denn Klee nährt die Bienen.", "Manche meiden ihn."]
    assert ([unit.text for unit in graph.units], graph.text) == (texts, " ".join(texts))
    assert shape(graph)[1] == [(1, 0, "sup"), (2, 1, "und")]


def test_a_restated_claim_is_a_unit_of_its_own_and_the_topic_is_kept(tmp_path):
    again = '<edu id="e5">Also mäht selten.</edu><edge id="s6" src="e5" trg="a1" type="seg"/>'
    restated = MICROTEXT.replace("<joint ", f"{again}<joint ")
    restated = restated.replace('id="m"', 'id="m" topic_id="mowing" stance="con"')
    (tmp_path / "m.xml").write_text(restated, "utf-8")
    [graph] = read_corpus(tmp_path / "m.xml")
    assert [(u.text, u.label, u.attributes) for u in graph.units[::3]] == [
        ("Mäht seltener,", "pro", {}),
        ("Also mäht selten.", "pro", {"restatement": True}),
    ]
    assert shape(graph)[1] == [(1, 0, "sup"), (2, 1, "und")]
    assert (graph.topic, graph.metadata) == (None, {"topic": "mowing", "stance": "con"})


@pytest.mark.corpus
def test_each_essay_has_its_prompt(corpora):
    topics = [graph.metadata["topic"] for graph in read_corpus(corpora / "aae2", "essays")]
    assert len(topics) == 402
    assert any("can’t" in topic for topic in topics)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('trg="c1"', 'trg="c9"', "m.xml:13: trg 'c9' does not exist"),
        ("<arggraph ", '<!DOCTYPE a [<!ENTITY b "c">]>\n<arggraph ', "m.xml:2: XML entities"),
        ("<arggraph ", '<!DOCTYPE a [<!ENTITY b SYSTEM "m.txt">]><arggraph ', "XML entities"),
    ],
)
def test_bad_microtexts(old, new, message, tmp_path):
    (tmp_path / "m.xml").write_text(MICROTEXT.replace(old, new), "utf-8")
    with pytest.raises(ArgmineError, match=message):
        list(read_corpus(tmp_path))


@pytest.mark.corpus
@pytest.mark.parametrize(
    ("folder", "size"),
    [
        ("cdcp", (731, 4932, 1423)),
        ("microtexts-1/corpus/de", (112, 576, 464)),
        ("abstrct", (700, 4473, 2757)),
    ],
)
def test_the_real_corpora_are_detected_and_read_whole(folder, size, corpora):
    graphs = list(read_corpus(corpora / folder))
    assert (len(graphs), sum(map(len, graphs)), sum(len(g.relations) for g in graphs)) == size
