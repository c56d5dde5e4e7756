import json

import pytest

from spacy_argmine import ArgmineError, read_corpus, write_corpus

from ..helpers import RICH, TRAMS, shape
from .samples import read


def aif(nodes, edges):
    """Nodes are "type text", numbered from 1, and edges are chains of their numbers."""
    nodes = [node.partition(" ") for node in nodes]
    return {
        "nodes": [{"nodeID": str(i), "type": n[0], "text": n[2]} for i, n in enumerate(nodes, 1)],
        "edges": [
            {"fromID": a, "toID": b}
            for chain in edges.split()
            for a, b in zip(chain.split(">"), chain.split(">")[1:], strict=False)
        ],
    }


def test_a_node_that_is_not_in_the_text_is_added_with_its_links(tmp_path, caplog):
    nodes = ["I fees should go", "I They deter the poor  Ada says.", "I Fairness matters"]
    nodes += ["I Grants exist", "RA Expert Opinion", "CA Default Conflict"]
    text = 'Fees should go: they deter the poor, Ada says. "Grants exist"?'
    (tmp_path / "a.txt").write_text(text)
    [graph] = read(tmp_path, "a.json", aif(nodes, "2>5>1 3>5 4>6>5"))
    assert graph.text == f"{text}\n\nFairness matters"
    assert [(u.text, u.label, u.attributes) for u in graph.units] == [
        ("Fees should go", "Claim", {}),
        ("they deter the poor, Ada says", "Premise", {}),
        ("Grants exist", "Premise", {}),
        ("Fairness matters", "Premise", {"implicit": True}),
    ]
    links = [(1, 0, "supports"), (2, 1, "attacks"), (2, 3, "attacks"), (3, 0, "supports")]
    assert (shape(graph)[1], graph.relations[0].attributes) == (links, {"scheme": "Expert Opinion"})
    assert "1 of 4 nodes are not in its text" in caplog.text


@pytest.mark.parametrize("highlight", ["node2", "node99"])
def test_a_dialogues_propositions_stand_where_they_were_said(highlight, tmp_path):
    nodes = ["I the fees should go", "L Ada : they should go", "YA Asserting"]
    span = f'<span class="highlighted" id="{highlight}">they should go</span>'
    html = f"Bob: they should go?<br>Ada: {span} &amp; soon"
    [graph] = read(tmp_path, "a.json", {"AIF": aif(nodes, "2>3>1"), "text": {"txt": html}})
    assert graph.text == "Bob: they should go?\nAda: they should go & soon"
    [unit] = graph.units
    assert (unit.start, unit.end, unit.attributes) == (26, 40, {"proposition": nodes[0][2:]})


def test_a_map_of_ova_2(tmp_path):
    a, b, c = (
        {"id": i, "type": t, "text": x}
        for i, t, x in [(0, "I", "Go"), (1, "I", "No"), (2, "CA", "CA")]
    )
    edges = [{"from": b, "to": c}, {"from": c, "to": a}]
    record = {"nodes": [a, b, c], "edges": edges, "analysis": {"txt": "Go. No."}}
    [graph] = read(tmp_path, "a.json", record)
    assert shape(graph) == ([(0, 2, "Claim", None), (4, 6, "Premise", None)], [(1, 0, "attacks")])
    with pytest.raises(ArgmineError, match=r"a\.json: the field 'fromID' is missing"):
        read(tmp_path, "a.json", {**record, "edges": [{}]})


@pytest.mark.parametrize("graph", [TRAMS, RICH])
def test_ova_gets_a_place_for_every_node_and_edge(graph, tmp_path):
    write_corpus([graph], tmp_path / "a.json", "xaif")
    record = json.loads((tmp_path / "a.json").read_bytes())
    own, ova = record["AIF"], record["OVA"]
    points = {node["nodeID"]: (node["x"], node["y"]) for node in ova["nodes"] if node["visible"]}
    assert list(points) == [node["nodeID"] for node in own["nodes"]]
    assert len(set(points.values())) == len(points)
    ends = [[(e["fromID"], e["toID"]) for e in block["edges"]] for block in (own, ova)]
    assert ends[0] == ends[1]
    assert all(points[a][1] > points[b][1] for a, b in ends[0]) or graph is RICH


def test_what_ova_saves_of_our_map_has_the_same_spans(tmp_path):
    write_corpus([TRAMS], tmp_path / "a.json", "xaif")
    record = json.loads((tmp_path / "a.json").read_bytes())
    nodes = [{key: n[key] for key in ("nodeID", "text", "type")} for n in record["AIF"]["nodes"]]
    [graph] = read(
        tmp_path, "a.json", {"AIF": {**record["AIF"], "nodes": nodes}, "text": record["text"]}
    )
    assert graph.text == TRAMS.text
    assert [(u.start, u.end) for u in graph.units] == [(u.start, u.end) for u in TRAMS.units]


@pytest.mark.corpus
@pytest.mark.parametrize("name", ["araucaria", "us2016"])
def test_no_node_of_the_real_maps_is_lost(name, corpora):
    maps = sorted((corpora / "aif" / name).glob("*.json"))
    counts = [sum(n["type"] == "I" for n in json.loads(p.read_bytes())["nodes"]) for p in maps]
    assert list(map(len, read_corpus(corpora / "aif" / name))) == counts
