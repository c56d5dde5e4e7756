import datetime
import io
import json

import openpyxl
import pytest

from spacy_argmine import ArgmineError, read_texts
from spacy_argmine._formats.pairs import stream_pairs
from spacy_argmine._io.texts import ReadOptions

from ..helpers import TRAMS
from .files import CASES, only, read, refusal, saved

CLASS = [(row["id"], row["text"]) for row in json.loads((CASES / "class.json").read_text())]
A, B = "Zoos, sadly, must all be closed.", "Buses, too, should be free for all."


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(book)


@pytest.mark.parametrize(
    "name", ["class.csv", "class-excel.csv", "class.tsv", "class.json", "class.ndjson", "form.xlsx"]
)
def test_a_text_in_each_row(name, caplog):
    assert [text[:2] for text in read_texts(CASES / name)] == CLASS
    assert caplog.text == ""


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", f'sep=;\r\nID;Essay\r\n1;{A}\r\n2;"{B}"\r\n'),
        ("a.csv", f'Essays,,\nClass,7B,\n\n,Student ID,Essay\n,1,"{A}"\n,,\n,2,"{B}"'),
        ("a.csv", f'Class,7B\n\nessayId,Text\n1,"{A}"\nessayId,Text\n2,"{B}"'),
        ("a.csv", f"Name\tWhat do you think?\r1\t{A}\r2\t{B}".encode("utf-16")),
        (
            "a.csv",
            f"id|prompt|words\n1|Say what you think of it.|{A}\n2|Say what you think of it.|{B}",
        ),
        ("a.json", json.dumps({"count": 2, "data": [{"id": 1, "body": A}, {"id": 2, "body": B}]})),
        ("a.csv", f"Pupil;Work\nID;Essay\n1;{A}\n2;{B}"),
        ("a.json", json.dumps({"1": A, "2": B})),
        ("a.json", json.dumps({"1": {"essay": A}, "2": {"essay": B}})),
        ("a.json", json.dumps({"id": {"0": 1, "1": 2}, "text": {"0": A, "1": B}})),
        ("a.json", f'{{"id": 1, "text": "{A}"}}\n{{"id": 2, "text": "{B}"}}\n'),
        ("a.xlsx", workbook(a=[["id", "Essay"], [1.0, A + "_x000D_"], [], [2, B, "late"]])),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "bytes",
)
def test_a_table_as_people_save_it(name, content):
    assert [text[:2] for text in read(name, content)] == [("1", A), ("2", B)]


@pytest.mark.parametrize("content", [f"Essay\n{A}\n{B}", f'My class\nEssay\n"{A}"\n"{B}"'])
def test_commas_below_a_lone_name_separate_nothing(content):
    assert [text[:2] for text in read("a.csv", content)] == [("a-1", A), ("a-2", B)]


def test_other_columns_are_metadata():
    rows = [["Essay", "Grade", "Due", "pages"], [A, 7, datetime.datetime(2024, 3, 9), 2]]
    found = only("a.xlsx", workbook(a=rows))
    assert found.metadata == {"Grade": 7, "Due": "2024-03-09", "pages_column": 2}
    assert only("a.jsonl", '{"text": "Hi.", "n": NaN, "by": [1]}').metadata == {
        "n": None,
        "by": [1],
    }


def test_earlier_results_are_no_metadata():
    record = {**TRAMS.to_dict(), "metadata": {"pages": [0]}}
    assert only("a.jsonl", json.dumps(record)).metadata == {"pages": [0]}


def test_columns_that_are_not_plain():
    table = f"No,Before,After\n7,{json.dumps(A)},{json.dumps(B)}"
    message = refusal("a.csv", table)
    assert "`text_column`" in message
    assert message.endswith("its columns are 'No', 'Before', 'After'")
    assert only("a.csv", table, text_column="after", id_column="1")[:2] == ("7", B)
    assert "`id_column` is 'x'" in refusal("a.csv", table, text_column="after", id_column="x")


@pytest.mark.parametrize("content", [f'"{A}"\n"{B}"', f"Ann;{A}\nBob;{B}", f"{A}\n{B}"])
def test_the_first_row_of_a_table_without_a_header_is_not_lost(content):
    assert "`text_column`" in refusal("a.csv", content)


def test_a_bad_row_does_not_stop_the_rest(caplog):
    found = read("a.csv", f'id,text\n1,{A}\n2,\n2,"{"word " * 40_000}"\n4,"Open')
    assert str(found[0]).startswith("a.csv:2: has 4 cells, not 2")
    assert [(text.id, len(text.text)) for text in found[1:3]] == [("2", 0), ("2", 199_999)]
    assert str(found[3]).startswith("a.csv:5: unbalanced quotation marks")
    assert "a.csv:4: the id '2' is that of an earlier row too" in caplog.text


@pytest.mark.parametrize(
    ("name", "content"), [("a.csv", "id,text"), ("a.jsonl", ""), ("a.json", "[]")]
)
def test_a_table_without_rows_gets_a_notice(name, content, caplog):
    assert read(name, content) == []
    assert caplog.messages == [f"{name}: has no rows to read"]


def test_every_sheet_is_read_or_named(caplog):
    data = workbook(one=[["Essay"], [A]], marks=[["Notes"], ["Saved today"]], two=[["Essay"], [B]])
    assert [text[:3] for text in read("a.xlsx", data)] == [
        ("a-1", A, "a.xlsx[one]:2"),
        ("a-2", B, "a.xlsx[two]:2"),
    ]
    assert "left out a.xlsx[marks]" in caplog.text


def test_the_limits_on_columns_and_cells(monkeypatch):
    assert "more columns than the limit" in refusal("a.csv", "text," * 16_384 + "\na")
    monkeypatch.setattr("spacy_argmine._io.rows.xlsx.MAX_CELLS", 3)
    assert "more cells than the limit" in refusal("a.xlsx", workbook(a=[["id", "text"], [1, A]]))


@pytest.mark.parametrize("name", ["class.ndjson", "class.json", "class.csv", "form.xlsx"])
def test_standard_input(name, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO((CASES / name).read_bytes())))
    column = "text" if name == "class.csv" else None
    assert [text[:2] for text in read_texts("-", text_column=column)] == CLASS


def test_parquet_in_memory():
    pa, pq = map(pytest.importorskip, ["pyarrow", "pyarrow.parquet"])
    pq.write_table(pa.table({"body": [A], "n": [1]}), file := io.BytesIO())
    assert only("a.parquet", file.getvalue(), text_column="body")[1::2] == (A, {"n": 1})


def test_pairs_from_the_same_tables(tmp_path):
    (tmp_path / "a.csv").write_text(f"Motion;Sentence;n\nZoos;{A};1\n;{B};2")
    (tmp_path / "b.xlsx").write_bytes(workbook(a=[["topic", "Sentence", "n"], ["Zoos", A, 1]]))
    first, error, second = stream_pairs(str(tmp_path))
    assert first == (f"{tmp_path / 'a.csv'}:2", {"topic": "Zoos", "text": A, "n": "1"})
    assert isinstance(error, ArgmineError)
    assert str(error).endswith("a.csv:3: the topic is empty")
    assert second[1] == {"topic": "Zoos", "text": A, "n": 1}
    (path := tmp_path / "c.json").write_text(json.dumps([{"topic": "Z", "text": A, "new": B}]))
    ((_, record),) = stream_pairs(str(path), ReadOptions(text_column="new"))
    assert record == {"topic": "Z", "text_column": A, "text": B}
    assert "has no column 'topic'" in str(next(stream_pairs(str(CASES / "class.csv"))))
