import random

import pytest

from spacy_argmine import ArgmineError
from spacy_argmine._io.output import atomic_output
from spacy_argmine._io.text import decode

TEXT = "“Cafés” should open late – they’re busy.\r\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "cp1252"])
def test_without_a_mark(encoding):
    assert decode(TEXT.encode(encoding), "f") == TEXT


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_the_mark_is_kept(encoding):
    assert decode(f"\ufeff{TEXT}🚋".encode(encoding), "f") == f"\ufeff{TEXT}🚋"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (random.Random(0).randbytes(2000), "binary"),
        (bytes(100), "binary"),
        (b"%PDF-1.7 and so on", "PDF"),
        (b"PK\x03\x04", "zip"),
        (TEXT.encode() + TEXT.encode("cp1252"), "f:2: UTF-8 mixed"),
        (TEXT.encode("utf-16")[:-1], "invalid utf-16"),
        (b"Trams\0 should run all night.", "binary"),
    ],
)
def test_refusals_name_the_cause(data, message):
    with pytest.raises(ArgmineError, match=message):
        decode(data, "f")


@pytest.mark.parametrize("text", ["It costs £5.", "A naïve view", "Don’t", "café", TEXT])
def test_english_in_windows_1252_is_no_guess(text, caplog):
    assert decode(text.encode("cp1252"), "f") == text
    assert caplog.text == ""


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Трамваи должны ходить всю ночь. " * 3, "cp1251"),
        ("学校应该晚一点上课，因为休息好的学生学得更多。", "gb18030"),
        ("Les élèves reposés apprennent mieux à l'école, c'est sûr.", "cp1252"),
    ],
)
def test_a_guess_is_named(text, encoding, caplog):
    assert decode(text.encode(encoding), "f") == text
    assert f"f: guessed the encoding {encoding}" in caplog.text


def test_failed_output_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "out"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic_output(path) as file:
        file.write(b"new")
        raise KeyboardInterrupt
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("out", "old")]
