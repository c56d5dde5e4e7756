import os
import subprocess
import sys

import pytest

from spacy_argmine import ArgmineError, read_corpus
from spacy_argmine._formats.detection import detect
from spacy_argmine._formats.table import FORMATS, PUBLISHED, resolve

from ..helpers import ROOT, zipped
from .samples import read

PAIR = '{"question": "Why?", "answer": "So.", "label": 1}'
DOCCANO = '{"text": "Go", "topic": "Fees", "label": []}\n{"text": "Go", "label": [[0, 2, "A"]]}'


def test_every_record_names_what_exists_and_every_reader_has_a_sign():
    for format in (FORMATS | PUBLISHED).values():
        names = [format.reader, format.writer, format.files, *(sign.test for sign in format.signs)]
        assert all(callable(resolve(name)) for name in names if name)
        assert format.signs or not format.reader


def test_listing_and_detecting_import_no_spacy(tmp_path):
    (tmp_path / "a.jsonl").write_text(DOCCANO)
    script = (
        "import sys, pathlib; sys.argv[0] = 'argmine'; "  # the library itself imports spaCy
        "from spacy_argmine._formats.detection import detect; "
        "print(detect(pathlib.Path(sys.argv[1])), 'spacy' in sys.modules)"
    )
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    out = subprocess.check_output([sys.executable, "-c", script, tmp_path], env=environment)
    assert out.split() == [b"doccano", b"False"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("name", "content", "format"),
    [
        ("a.jsonl", PAIR, "pairs"),
        ("a.jsonl", DOCCANO, "doccano"),
        ("a.JSON", DOCCANO, "doccano"),
        ("a.jsonl", '{"text": "Go", "units": [], "judged": []}', "genres"),
        ("a.csv", "topic,text,start,end,label\nFees,Go now,10,16,1", "pairs"),
        ("a.csv", "topic,text,start,end,label\nFees,Go now,0,2,Claim", "spans"),
        ("a.tsv", "Go\tB-Claim\nnow\tO", "bio"),
        ("a.dat", "Go B-Claim\nnow O", "bio"),
        ("a.dat", "1\tGo\t_\t_\tB-Claim", "conll"),
    ],
)
def test_the_content_decides(name, content, format, encoding, tmp_path):
    (tmp_path / name).write_text(content, encoding)
    assert detect(tmp_path / name) == format


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jsonl", '{"text": "Go", "mood": "sad"}', "none has records with the fields mood, text"),
        ("a.json", '{"text": "Go",\n oops', "line 2 is not JSON"),
        ("a.csv", "name,age\nAda,7", "it fits none: a table of spans has"),
        ("a.txt", "Fees should go.\nSo say I", "it fits none"),
        ("a.tsv", "\n", "it is empty"),
        ("a.xml", "<html/>", "it fits none"),
        ("a.zip", zipped({"a.txt": "Go."}), "none of its files fits"),
    ],
)
def test_a_file_that_fits_nothing_is_called_that(name, content, cause, tmp_path):
    with pytest.raises(ArgmineError, match=f"{name}: cannot tell the corpus format; {cause}"):
        read(tmp_path, name, content)


def test_a_folder_with_two_formats_and_an_archive_that_must_be_unpacked(tmp_path):
    with pytest.raises(ArgmineError, match="unpack it first, to read the docbin"):
        read(tmp_path, "a.zip", zipped({"a.spacy": ""}))
    (tmp_path / "a.jsonl").write_text(DOCCANO)
    (tmp_path / "b.jsonl").write_text('{"text": "Go", "spans": []}')
    with pytest.raises(ArgmineError, match="it holds doccano and prodigy"):
        read_corpus(tmp_path)
    assert [graph.id for graph in read_corpus(tmp_path, "prodigy")] == ["b-1"]
