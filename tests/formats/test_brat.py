import json
import shutil

import pytest

from spacy_argmine import ArgmineError, ArgumentGraph, Relation, Unit
from spacy_argmine._corpus import read_corpus, write_corpus
from spacy_argmine._formats.brat.conf import read_conf

from ..helpers import CORPUS, DATA, RICH, zipped

CASES = sorted(path for path in (DATA / "brat").iterdir() if path.is_dir())
PLAIN = DATA / "brat" / "space-for-tab"


def summary(graph):
    units = [[unit.label, " ".join(unit.text.split())] for unit in graph.units]
    return units, [[r.label, r.source.id, r.target.id] for r in graph.relations]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_cases(case, tmp_path, argmine):
    expected = json.loads((case / "expected.json").read_text(encoding="utf-8"))
    status, _, errors = argmine("convert", case, tmp_path / "out.spacy")
    if "error" in expected:
        assert (status, len(errors), list(tmp_path.iterdir())) == (1, 1, [])
        assert all(part in errors[0] for part in expected["error"])
    else:
        [graph] = read_corpus(tmp_path / "out.spacy")
        assert graph.text.encode() == (case / "doc.txt").read_bytes()
        assert [[unit.label, unit.span.text] for unit in graph.units] == expected["units"]
        assert summary(graph)[1] == expected["relations"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["emoji-utf16", "bom-counted", "crlf-counted", "own-labels"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_faults_combined(name, encoding, line_end, tmp_path):
    case = DATA / "brat" / name
    for file, order in (("doc.txt", 1), ("doc.ann", -1)):
        lines = (case / file).read_text(encoding="utf-8-sig").splitlines()[::order]
        (tmp_path / file).write_bytes(line_end.join(lines).encode(encoding))
    assert summary(*read_corpus(tmp_path)) == summary(*read_corpus(case))


def test_fragments_and_attributes_are_kept():
    [gapped], [flagged] = (read_corpus(DATA / "brat" / n) for n in ("discontinuous", "own-labels"))
    assert gapped.units[0].fragments == ((0, 12), (23, 36))
    assert flagged.units[0].attributes == {"Hedged": True}


def test_ids_hold_subfolders(tmp_path):
    for folder in ("a", "b/c"):
        shutil.copytree(PLAIN, tmp_path / folder)
    assert [graph.id for graph in read_corpus(tmp_path)] == ["a/doc", "b/c/doc"]


def test_zip_in_zip(tmp_path):
    files = {f"inner/{name}": (PLAIN / name).read_bytes() for name in ("doc.txt", "doc.ann")}
    inner = zipped({**files, "__MACOSX/inner/._doc.ann": b"\0\5"})
    (tmp_path / "c.zip").write_bytes(zipped({"top/inner.zip": inner, "top/README.txt": "Hi"}))
    assert list(read_corpus(tmp_path / "c.zip")) == list(read_corpus(PLAIN))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"<html>Forbidden</html>", "not a zip"),
        (zipped({"../doc.ann": ""}), "leaves the archive"),
        pytest.param(zipped({"doc.ann": "", "doc.txt": " " * 2**25}), "zip bomb", id="bomb"),
        (zipped({"doc.ann": ""}), "no .txt file"),
        (zipped({"doc.txt": "Hi"}), "no BRAT annotations"),
        (zipped({"doc.txt": "Hi", "doc.ann": "\nT1\tClaim x y\tHi"}), "doc.ann:2: T1 is not"),
        (zipped({"doc.txt": "Hi", "doc.ann": "T1\tA 0 2\tHi\n" * 2}), "doc.ann:2: T1 is defined"),
    ],
)
def test_bad_archives(data, message, tmp_path):
    (tmp_path / "c.zip").write_bytes(data)
    with pytest.raises(ArgmineError, match=message):
        list(read_corpus(tmp_path / "c.zip", "brat"))


def without_scores(graphs):
    records = sorted((graph.to_dict() for graph in graphs), key=lambda record: record["id"])
    for record in records:
        for item in (*record["units"], *record["relations"]):
            del item["score"]
    return records


@pytest.mark.parametrize("name", ["back", "back.zip"])
def test_brat_to_docbin_to_brat_loses_nothing(name, tmp_path, argmine):
    write_corpus([*CORPUS, RICH], tmp_path / "first", "brat", "en")
    argmine("convert", tmp_path / "first", tmp_path / "a.spacy")
    argmine("convert", tmp_path / "a.spacy", tmp_path / name, "--to", "brat")
    assert without_scores(read_corpus(tmp_path / name)) == without_scores([*CORPUS, RICH])
    assert (
        "T1\tPolicy 2 10;12 17\tMow less often\n" in (tmp_path / "first/deep/rich.ann").read_text()
    )


def test_a_bad_document_can_be_skipped(tmp_path, argmine):
    for name in ("space-for-tab", "text-edited"):
        shutil.copytree(DATA / "brat" / name, tmp_path / "in" / name)
    status, _, notices = argmine("convert", tmp_path / "in", tmp_path / "o.jsonl", "--skip-errors")
    assert (status, "skipped" in notices[0], "doc.ann:1" in notices[0]) == (0, True, True)
    assert [graph.id for graph in read_corpus(tmp_path / "o.jsonl")] == ["space-for-tab/doc"]


def test_a_mismatch_shows_both_texts_and_an_inclusive_end_is_called_that():
    with pytest.raises(ArgmineError, match=r"'Fees should go', .* 'Fees should g'; .* add 1"):
        read_corpus(DATA / "annotations/brat-inclusive-end")
    with pytest.raises(ArgmineError, match="was the text edited"):
        read_corpus(DATA / "brat/text-edited")


def test_names_that_brat_would_not_take_are_respelt_and_come_back(tmp_path):
    units = [
        Unit(0, 1, "Prämisse", "für, wider", attributes={"Quelle?": "a, b|c"}),
        Unit(2, 3, "Pramisse"),
        Unit(4, 5, "论点"),
    ]
    graph = ArgumentGraph("a b c", units, [Relation(units[0], units[2], "stützt sehr")], id="a")
    write_corpus([graph], tmp_path / "c", "brat")
    conf = (tmp_path / "c/annotation.conf").read_text("utf-8")
    assert conf.startswith("[entities]\nLabel\nPramisse\nPramisse-2\n")
    assert "stutzt_sehr\tArg1:Pramisse-2, Arg2:Label\n" in conf
    assert "Quelle\tArg:Pramisse-2, Value:a_b_c\nStance\tArg:Pramisse-2, Value:für_wider\n" in conf
    assert "A1\tStance T1 für_wider\n" in (tmp_path / "c/a.ann").read_text("utf-8")
    assert "Pramisse-2 | Prämisse\n" in (tmp_path / "c/visual.conf").read_text("utf-8")
    assert read_corpus(tmp_path / "c") == read_corpus(tmp_path / "c/a.ann") == [graph]
    assert read_conf(tmp_path / "c/annotation.conf").links == {("Prämisse", "stützt sehr", "论点")}


def test_a_configuration_may_name_types_that_it_does_not_declare(tmp_path, caplog):
    conf = tmp_path / "annotation.conf"
    conf.write_text("[entities]\nClaim\n[relations]\nbacks Arg1:Claim|Fact, Arg2:Claim|Gone")
    assert read_conf(conf).links == {("Claim", "backs", "Claim")}
    assert caplog.messages[0].endswith("not among the [entities]: Fact, Gone")


def test_repeated_notices_are_summed_up_and_check_lists_them(tmp_path, argmine):
    for name in "abc":
        (tmp_path / f"{name}.txt").write_text(f"Go {name}")
        (tmp_path / f"{name}.ann").write_text("T1\tA 0 2\tGo\nE1\tA:T1\nR1\tr Arg1:T1 Arg2:E1")
    _, _, [notice, _] = argmine("convert", tmp_path, tmp_path / "out.spacy")
    assert "a.ann:3: R1 is left out" in notice
    assert "and 2 more like it" in notice
    assert argmine("check", tmp_path)[1].count("R1 is left out") == 3
