import csv
import json
import os
import subprocess
import textwrap

import networkx
import pytest

import spacy_argmine
from spacy_argmine import ArgmineError, ArgumentGraph, Relation, Unit
from spacy_argmine._corpus import write_corpus

from ..helpers import CORPUS, TRAMS
from .samples import METADATA

#: With the claims' stances as links to the last thesis.
LINKS = {(2, 1, True), (3, 1, False), (1, 5, True), (4, 5, False)}
_PIECES = ["=1+1", "- [a]: <b>&amp; #c @[d] *e* _f_ {g} // h /* i", "(1) j ----", ":love: .A. <->"]
_UNITS = [Unit(a := "\n".join(_PIECES).index(p), a + len(p), "@[x]: y") for p in _PIECES]
MARKUP = ArgumentGraph(
    "\n".join(_PIECES), _UNITS, [Relation(_UNITS[1], _UNITS[0], "attacks")], id="+<1> #a"
)


def assert_holds(loaded, *graphs):
    """`loaded` is arguebuf's reading of the graphs."""
    import arguebuf

    texts = [unit.text for graph in graphs for unit in graph.units]
    assert sorted(node.plain_text for node in loaded.atom_nodes.values()) == sorted(texts)
    links = {
        (
            texts.index(a.plain_text),
            texts.index(b.plain_text),
            isinstance(n.scheme, arguebuf.Support),
        )
        for n in loaded.scheme_nodes.values()
        for a in loaded.incoming_nodes(n)
        for b in loaded.outgoing_nodes(n)
    }
    assert links == LINKS | ({(7, 6, False)} if MARKUP in graphs else set())


def test_arguebuf_loads_the_xaif(tmp_path):
    arguebuf = pytest.importorskip("arguebuf")
    write_corpus(CORPUS, tmp_path / "out", "xaif", "en")
    assert_holds(arguebuf.load.xaif(json.loads((tmp_path / "out/trams.json").read_bytes())), TRAMS)
    assert_holds(arguebuf.load.file(tmp_path / "out/trams.json"), TRAMS)
    with pytest.raises(ArgmineError, match="one document a file"):
        write_corpus(CORPUS, tmp_path / "all.json", "xaif", "en")


def test_argdowns_parser_and_arguebuf_load_the_argdown(tmp_path):
    arguebuf = pytest.importorskip("arguebuf")
    if not (modules := os.environ.get("ARGDOWN_MODULES")):
        pytest.skip("set ARGDOWN_MODULES to a node_modules that holds @argdown/core")
    graphs = [TRAMS._replace(argues=0.875, metadata=METADATA), MARKUP]
    write_corpus(graphs, tmp_path / "out.argdown", "argdown", "en")
    script = """
        const core = require("@argdown/core");
        const argdown = new core.ArgdownApplication();
        const plugins = ["Parser", "Data", "Model", "Preselection", "StatementSelection",
            "ArgumentSelection", "Map", "JSONExport"];
        for (const name of plugins) argdown.addPlugin(new core[name + "Plugin"](), name);
        const input = require("fs").readFileSync(0, "utf8");
        const settings = { selection: { excludeDisconnected: false }, json: { exportMap: true } };
        const result = argdown.run({ input, process: plugins, throwExceptions: true, ...settings });
        console.log(result.json);
    """
    done = subprocess.run(
        ["node", "-e", script],
        input=(tmp_path / "out.argdown").read_bytes(),
        env={**os.environ, "NODE_PATH": modules},
        capture_output=True,
    )
    assert done.returncode == 0, done.stderr.decode()
    assert_holds(arguebuf.load.argdown(json.loads(done.stdout)), TRAMS, MARKUP)
    assert json.loads(done.stdout)["sections"][0]["data"] == {"argues": 0.875, "metadata": METADATA}


def test_graphml_and_networkx_have_each_documents_score_and_metadata(tmp_path):
    trams = TRAMS._replace(argues=0.875, metadata={"title": "Trams", "label": "A", "pages": [0]})
    write_corpus([trams, CORPUS[-1]._replace(argues=0.125)], tmp_path / "out.graphml")
    read = networkx.read_graphml(tmp_path / "out.graphml")
    node = read.nodes["trams#0"]
    assert (node["argues"], node["title"], node["label"]) == (0.875, "Trams", "MajorClaim")
    assert json.loads(read.graph["documents"]) == {
        "trams": {"argues": 0.875, "metadata": trams.metadata},
        "greeting": {"argues": 0.125},
    }
    assert spacy_argmine.to_networkx(trams).graph["argues"] == 0.875


def test_the_example_of_to_networkx_runs(in_scratch, capsys):
    example = spacy_argmine.to_networkx.__doc__.partition("Example:")[2]
    exec(textwrap.dedent(example), {"spacy_argmine": spacy_argmine})
    assert capsys.readouterr().out.startswith("[(")


def test_a_text_without_units_has_a_row(tmp_path):
    greeting = CORPUS[-1]._replace(argues=0.125, metadata={"Pupil": "=Ada", "Grade": 7})
    write_corpus([greeting], tmp_path / "out", "csv")
    with (tmp_path / "out/documents.csv").open(encoding="utf-8-sig", newline="") as file:
        [row] = csv.DictReader(file)
    cells = [row[name] for name in ("document", "argues", "units", "text", "Pupil", "Grade")]
    assert cells == ["greeting", "0.125", "0", greeting.text, "'=Ada", "7"]


def test_networkx_and_graphml(tmp_path):
    network = spacy_argmine.to_networkx(TRAMS)
    edges = network.edges(data="label")
    assert {(a, b, label in ("supports", "For")) for a, b, label in edges} == LINKS
    control = ArgumentGraph("a\x0cb", [Unit(0, 3, "X")], id="control")
    write_corpus([TRAMS, MARKUP, control], tmp_path / "out.graphml", "graphml", "en")
    read = networkx.read_graphml(tmp_path / "out.graphml")
    texts = [unit.text for unit in (*TRAMS.units, *MARKUP.units)]
    assert [text for _, text in read.nodes(data="text")] == [*texts, "a\ufffdb"]
    assert len({fields["id"] for *_, fields in read.edges(data=True)}) == 5


def test_no_cell_of_the_tables_is_a_formula(tmp_path):
    write_corpus([MARKUP], tmp_path / "out", "csv", "en")
    tables = {}
    for name in ("units", "relations"):
        with (tmp_path / f"out/{name}.csv").open(encoding="utf-8-sig", newline="") as file:
            tables[name] = list(csv.DictReader(file))
    assert [row["text"].removeprefix("'") for row in tables["units"]] == _PIECES
    assert [(row["source"], row["target"]) for row in tables["relations"]] == [("1", "0")]
    cells = [cell for rows in tables.values() for row in rows for cell in row.values()]
    assert not any(cell.startswith(tuple("=+-@")) for cell in cells)


def test_ids_cannot_leave_the_folder_or_overwrite_each_other(tmp_path):
    ids = ["../up", "/root", "same", "Same", None, "a/b", "nul"]
    write_corpus([ArgumentGraph("x", id=id) for id in ids], tmp_path / "out", "xaif", "en")
    written = {path.relative_to(tmp_path / "out").as_posix() for path in tmp_path.rglob("*.json")}
    assert written == {f"{n}.json" for n in ("__/up", "_/root", "same", "Same-2", 5, "a/b", "_nul")}


def test_a_folder_with_other_files_is_left_alone(tmp_path):
    for _ in range(2):
        write_corpus(CORPUS, tmp_path / "out", "brat", "en")
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises(ArgmineError, match="holds other files"):
        write_corpus([TRAMS], tmp_path / "out", "brat", "en")
    assert sorted(tmp_path.rglob("*")) == before
