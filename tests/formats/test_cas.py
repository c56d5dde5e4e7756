import shutil

import pytest

from spacy_argmine import ArgmineError, ArgumentGraph
from spacy_argmine._corpus import read_corpus, write_corpus

from ..helpers import CORPUS, DATA, RICH, zipped

pytest.importorskip("cassis")
EXPORT = DATA / "inception"
XMI, TYPES = ((EXPORT / name).read_text("utf-8") for name in ("bienen.xmi", "TypeSystem.xml"))


def by_id(graphs):
    return {graph.id: graph for graph in graphs}


@pytest.mark.parametrize("path", [EXPORT, EXPORT / "bienen.xmi"])
def test_a_projects_own_layers_with_utf16_offsets(path):
    [graph] = read_corpus(path)
    assert [(u.label, u.text, u.attributes) for u in graph.units] == [
        ("These", "Lasst Klee blühen", {}),
        ("Grund", "Bienen brauchen ihn", {"unsicher": True}),
    ]
    assert [(r.source.id, r.label, r.target.id) for r in graph.relations] == [(1, "stützt", 0)]


@pytest.mark.parametrize("format", ["xmi", "cas-json"])
@pytest.mark.parametrize("name", ["out", "out.zip"])
def test_round_trip_loses_only_fragments_and_says_so(format, name, tmp_path, caplog):
    write_corpus([*CORPUS, RICH], tmp_path / name, format, "en")
    record = RICH.to_dict()
    record["units"] = [{**unit, "fragments": None} for unit in record["units"]]
    assert by_id(read_corpus(tmp_path / name)) == by_id([*CORPUS, ArgumentGraph.from_dict(record)])
    assert "no feature for: fragments" in caplog.text


def test_predictions_go_back_into_the_projects_layers(tmp_path, argmine):
    options = ["--to", "xmi", "--type-system", EXPORT / "TypeSystem.xml"]
    assert argmine("convert", EXPORT, tmp_path / "back", *options)[0] == 0
    assert 'Rolle="Grund"' in (tmp_path / "back/bienen.xmi").read_text("utf-8")
    assert list(read_corpus(tmp_path / "back")) == list(read_corpus(EXPORT))


def test_a_project_export_gives_the_curation_or_else_each_annotator(tmp_path):
    members = ["annotation/a.txt/first", "annotation/a.txt/INITIAL_CAS", "curation/a.txt/CURATION"]
    members += [f"annotation/b.txt/{name}" for name in ("first", "second", "INITIAL_CAS")]
    files = {
        f"{member}.zip": zipped({f"{member.rpartition('/')[2]}.xmi": XMI, "TypeSystem.xml": TYPES})
        for member in members
    }
    (tmp_path / "p.zip").write_bytes(zipped({**files, "exportedproject1.json": "{}"}))
    assert set(by_id(read_corpus(tmp_path / "p.zip"))) == {"a", "first/b", "second/b"}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("<xmi:XMI", '<!DOCTYPE x [<!ENTITY a "b">]><xmi:XMI', "bienen.xmi:2: XML entities"),
        ("<cas:View", "<<cas:View", "bienen.xmi:9: not well-formed"),
        ('end="48"', 'end="4800"', "bienen.xmi"),
        ("custom:Bezug", "custom:Anderes", "bienen.xmi: is not a CAS of its type system"),
    ],
)
def test_bad_files(old, new, message, tmp_path):
    shutil.copy(EXPORT / "TypeSystem.xml", tmp_path)
    (tmp_path / "bienen.xmi").write_text(XMI.replace(old, new), "utf-8")
    with pytest.raises(ArgmineError, match=message):
        list(read_corpus(tmp_path))


def test_xmi_without_its_type_system(tmp_path):
    shutil.copy(EXPORT / "bienen.xmi", tmp_path)
    with pytest.raises(ArgmineError, match="needs the TypeSystem"):
        list(read_corpus(tmp_path))
