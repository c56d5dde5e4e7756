import json
import shutil

import pytest

from spacy_argmine import ArgmineError, ArgumentGraph
from spacy_argmine._corpus import read_corpus, write_corpus

from ..helpers import CORPUS, DATA, RICH, TRAMS, shape, zipped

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


@pytest.mark.parametrize("case", ["inception-builtin-layer", "inception-multi-value"])
def test_other_kinds_of_layer_are_read_and_written(case, tmp_path):
    export = DATA / "annotations" / case / "export"
    [graph] = read_corpus(export)
    assert shape(graph) == (
        [(0, 14, "Claim", None), (19, 38, "Premise", None)],
        [(1, 0, "supports")],
    )
    write_corpus([graph], tmp_path / "back", "xmi", type_system=export / "TypeSystem.xml")
    assert read_corpus(tmp_path / "back") == [graph]


def test_a_dot_in_a_documents_name_stays():
    graphs = read_corpus(DATA / "annotations/inception-dotted-names/project.zip")
    assert list(by_id(graphs)) == ["NEWS_2024.0145", "NEWS_2024.0146"]


def changed(folder, *changes):
    for name, text in (("bienen.xmi", XMI), ("TypeSystem.xml", TYPES)):
        for old, new in changes:
            text = text.replace(old, new)
        (folder / name).write_text(text, "utf-8")
    return read_corpus(folder)[0]


@pytest.mark.parametrize(
    ("feature", "value"), [("comment", "Grund"), ("Warum", "I am not at all sure here")]
)
def test_a_remark_is_no_label(feature, value, tmp_path):
    unit = changed(tmp_path, ('"Grund"', f'"{value}"'), ("Rolle", feature)).units[1]
    assert (unit.label, unit.attributes[feature]) == ("Einheit", value)


def test_a_feature_that_is_taken_for_the_label_is_named(caplog):
    read_corpus(EXPORT)
    assert "the labels of 'Einheit' are its feature 'Rolle'" in caplog.text


def test_xml_1_1_may_hold_control_characters(tmp_path):
    graph = changed(tmp_path, ("&#13;&#10;", "&#12;&#x1;"))
    assert ",\f\x01denn" in graph.text
    assert graph.units[1].text == "Bienen brauchen ihn"


def test_a_backup_without_a_secondary_format(tmp_path):
    files = {"annotation_ser/a.txt/first.ser": b"\xac\xed", "source/a.xmi": XMI}
    (tmp_path / "p.zip").write_bytes(zipped({**files, "exportedproject.json": "{}"}))
    with pytest.raises(ArgmineError, match="again with a secondary format"):
        read_corpus(tmp_path / "p.zip")


def test_json_that_does_not_declare_its_types(tmp_path):
    core = "de.tudarmstadt.ukp.dkpro.core.api"
    structures = [
        {"%TYPE": "uima.cas.Sofa", "sofaID": "_InitialView", "sofaString": "🐝 Mow less, bees hum"},
        {"%TYPE": f"{core}.segmentation.type.Token", "begin": 3, "end": 6},
        {"%TYPE": f"{core}.ner.type.NamedEntity", "begin": 13, "end": 17, "value": "ANIMAL"},
        {"%TYPE": "custom.Span", "begin": 3, "end": 11, "@label": 7},
        {"%TYPE": "custom.Span", "begin": 13, "end": 21, "@label": 8},
        {"%TYPE": "custom.Relation", "@Governor": 5, "@Dependent": 4, "label": "supports"},
        {"%TYPE": "uima.cas.StringArray", "%ELEMENTS": ["Claim", "Policy"]},
        {"%TYPE": "uima.cas.StringArray", "%ELEMENTS": ["Premise"]},
        {"%TYPE": "webanno.custom.About", "topic": "Lawns"},
    ]
    numbered = [{"%ID": i, "@sofa": 1, **item} for i, item in enumerate(structures, 1)]
    (tmp_path / "a.json").write_text(json.dumps({"%TYPES": {}, "%FEATURE_STRUCTURES": numbered}))
    [graph] = read_corpus(tmp_path / "a.json")
    assert [(u.text, u.label, u.attributes) for u in graph.units] == [
        ("Mow less", "Claim", {"label": "Policy"}),
        ("bees hum", "Premise", {}),
    ]
    assert (shape(graph)[1], graph.metadata) == ([(1, 0, "supports")], {"topic": "Lawns"})


def test_json_has_only_the_features_of_the_basic_layers(tmp_path):
    import cassis

    write_corpus([RICH, TRAMS._replace(argues=0.5)], tmp_path / "out", "cas-json")
    for path in (tmp_path / "out").rglob("*.json"):
        items = json.loads(path.read_bytes())["%FEATURE_STRUCTURES"]
        names = {name for item in items if item["%TYPE"].startswith("custom.") for name in item}
        assert names - {"%ID", "%TYPE", "@sofa", "begin", "end"} == {
            "label",
            "@Governor",
            "@Dependent",
        }
    cas = cassis.load_cas_from_json((tmp_path / "out/trams.json").read_text("utf-8"))
    assert cas.select("custom.Span")[1].label == "Claim:For"
