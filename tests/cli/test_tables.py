"""Results as CSV and JSON, with what the input said about each text."""

import csv
import json
from pathlib import Path

import pytest

from spacy_argmine import ArgumentGraph
from spacy_argmine._cli.tables import json_array, unit_rows, write_table
from spacy_argmine._feedback.reviewer import Reviewer
from spacy_argmine._tasks.feedback import feedback_record
from spacy_argmine._views.terminal import render_outline

from ..helpers import CORPUS, DATA, TRAMS
from ..pair_helpers import PAIRS

MODEL, PAIR_MODEL = ("-m", DATA / "v1" / "pipeline"), ("-m", DATA / "v1" / "bisequence")
COLUMNS = ("--text-column", "said", "--id-column", "pupil", "--encoding", "cp1250")


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def rows(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write_class(text, **others):
    with Path("class.csv").open("w", encoding="cp1250", newline="") as file:
        table = [["pupil", "said", "school", *others], ["Ala", text, "Łódź", *others.values()]]
        csv.writer(file).writerows(table)


def test_the_table_of_units():
    metadata = {"label": "=1+1", "tags": ["a"]}
    graphs = [TRAMS._replace(argues=0.9), ArgumentGraph("Hi.", id="hi", metadata=metadata)]
    write_table((row for graph in graphs for row in unit_rows(graph)), Path("out.csv"))
    *units, empty = rows("out.csv")
    assert [row["text"] for row in units] == [unit.text for unit in TRAMS.units]
    assert [(row["target"], row["relation"]) for row in units[:4]] == [
        ("", ""),
        ("5", "For"),
        ("1", "supports"),
        ("1", "attacks"),
    ]
    assert {(row["document"], row["argues"]) for row in units} == {("trams", "0.9")}
    filled = {column: cell for column, cell in empty.items() if cell}
    assert filled == {"document": "hi", "metadata.label": "'=1+1", "tags": '["a"]'}


@pytest.mark.parametrize("lines", [[], ["1\n"], ["1\n", "[2]\n"]])
def test_an_array_of_any_length_is_json(lines):
    assert json.loads("".join(json_array(lines))) == list(map(json.loads, lines))


def test_feedbacks_record_says_whether_the_text_argues():
    assert feedback_record(Reviewer().review(TRAMS._replace(argues=0.0)))["argues"] == 0
    record = feedback_record(Reviewer().review(TRAMS))
    assert {"version", "id", "findings", "counts"} <= record.keys() and "argues" not in record


@pytest.mark.parametrize(
    ("command", "id_column"),
    [
        (("mine", *MODEL), "document"),
        (("feedback", *MODEL), "document"),
        (("rank", PAIRS[0].topic, *PAIR_MODEL), "source"),
    ],
)
def test_a_rows_other_columns_reach_every_output(command, id_column, argmine):
    write_class(PAIRS[0].text if command[0] == "rank" else CORPUS[1].text)
    for name in ("out.csv", "out.json", "out.ndjson"):
        assert argmine(*command, "class.csv", *COLUMNS, "-o", name) == (0, "", [])
    assert {(row[id_column], row["school"]) for row in rows("out.csv")} == {("Ala", "Łódź")}
    [record] = json.loads(Path("out.json").read_bytes())
    assert record == json.loads(Path("out.ndjson").read_bytes())
    assert record["metadata"] == {"school": "Łódź"}


def test_classify_gives_a_table_back(argmine):
    write_class(PAIRS[0].text, topic=PAIRS[0].topic)
    assert argmine("classify", "class.csv", *PAIR_MODEL, *COLUMNS, "-o", "out.csv")[0] == 0
    [row] = rows("out.csv")
    assert (row["school"], round(float(row["scores.claim"]))) == ("Łódź", 1)


def test_a_skipped_files_message_names_the_flag(argmine):
    Path("a.csv").write_text("id,text\n1,Hi.\n")
    status, _, [error] = argmine("mine", "a.csv", "--text-column", "essay", "--errors", "log")
    assert (status, "--text-column is 'essay'" in error) == (1, True)
    assert Path("log").read_text() == error.removeprefix("error: ") + "\n"


def test_files_of_one_name_get_ids_of_their_own(argmine):
    for name in ("a.txt", "a.md"):
        Path(name).write_text("Hi.")
    records = json.loads(argmine("mine", "a.txt", "a.md", *MODEL, "-f", "json")[1])
    assert len({record["id"] for record in records}) == 2


def test_lines_and_the_outline(argmine):
    Path("two.txt").write_text(f"{CORPUS[1].text}\n{CORPUS[1].text}\n")
    command = ("mine", "two.txt", *MODEL, "--lines", "-f")
    graphs = map(ArgumentGraph.from_dict, json.loads(argmine(*command, "json")[1]))
    first, second = map(render_outline, graphs)
    assert "Main point: " in first
    assert argmine(*command, "outline")[1] == f"{first}\n{second}"


@pytest.mark.parametrize(
    "command",
    ["mine a -o x.xlsx", "feedback a -o x.spacy", "rank T a -o x.svg", "classify a -o x.html"],
)
def test_a_name_that_promises_another_format_is_refused(command, argmine):
    status, _, [error] = argmine(*command.split())
    assert (status, "says none of this command's formats" in error) == (1, True)
