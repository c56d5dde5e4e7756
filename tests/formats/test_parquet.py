import datetime

import pytest

from spacy_argmine import ArgmineError, ArgumentGraph
from spacy_argmine._corpus import read_corpus, write_corpus
from spacy_argmine._formats.pairs import stream_pairs
from spacy_argmine._io.texts import texts_at

from ..helpers import DATA, RICH, TRAMS

pa, pq = map(pytest.importorskip, ["pyarrow", "pyarrow.parquet"])


def test_graphs_come_back_whole(tmp_path):
    graphs = [RICH, TRAMS, ArgumentGraph(""), *read_corpus(DATA / "v1" / "topics.jsonl")]
    write_corpus(graphs, tmp_path / "a.parquet", "parquet", "en")
    assert list(read_corpus(tmp_path / "a.parquet")) == graphs


def test_version_1_opens_whole():
    stored = [g for name in ("graphs", "topics") for g in read_corpus(DATA / f"v1/{name}.jsonl")]
    assert list(read_corpus(DATA / "v1" / "graphs.parquet")) == stored


def test_columns_that_json_lacks(tmp_path):
    row = {"topic": "Zoos", "text": "Cages harm.", "on": datetime.date(2020, 1, 2)}
    pq.write_table(pa.Table.from_pylist([row]), path := tmp_path / "a.parquet")
    assert [record for _, record in stream_pairs(str(path))] == [{**row, "on": "2020-01-02"}]
    pq.write_table(pa.Table.from_pylist([{**row, "photo": b"\xff"}]), path)
    assert [(source.id, source.text) for source in texts_at(str(path))] == [("a-1", row["text"])]
    assert "column of bytes" in str(next(stream_pairs(str(path))))


def test_a_file_of_another_kind(tmp_path):
    (path := tmp_path / "a.parquet").write_text("text\nHello")
    with pytest.raises(ArgmineError, match="not a Parquet file"):
        list(read_corpus(path))
    pq.write_table(pa.table({"body": ["Hello"]}), path)
    assert str(next(texts_at(str(path)))).endswith("has no column 'text'")
