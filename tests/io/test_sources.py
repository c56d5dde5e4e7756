import pytest

from spacy_argmine import ArgmineError, read_texts
from spacy_argmine._io.texts import check_limits, texts_at

from .files import CASES, read


def write(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("Zoos must close.")


def ids(*paths, **options):
    return [text.id for text in read_texts(paths, **options)]


def test_files_never_share_an_id(tmp_path, caplog):
    write(tmp_path, "d/a.txt", "d/a.md", "d/b.txt", "d/~$b.docx", "e/b.txt")
    assert ids(tmp_path / "d") == ["a.md", "a.txt", "b"]
    assert caplog.messages == ["2 files would share ids, so they get longer ones, such as a.md"]
    assert ids(tmp_path / "d/a.txt", tmp_path / "d/a.md") == ["a.txt", "a.md"]
    both = [tmp_path / "d/b.txt", tmp_path / "e/b.txt"]
    assert ids(*both) == list(map(str, both))


def test_a_linked_folder_is_read_once(tmp_path, caplog):
    write(tmp_path, "d/a.txt", "elsewhere/b.txt")
    (tmp_path / "d/linked").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "elsewhere/back").symlink_to(tmp_path / "d")
    assert ids(tmp_path / "d") == ["a", "linked/b"]
    assert "linked/back: left out" in caplog.text


def test_outputs_are_not_read_from_a_folder(tmp_path, caplog):
    write(tmp_path, "a.txt", "out.jsonl", "brat/a.txt")
    outputs = {(tmp_path / name).resolve() for name in ("out.jsonl", "brat")}
    assert [text.id for text in texts_at(str(tmp_path), exclude=outputs)] == ["a"]
    assert caplog.text == ""


def test_lines(tmp_path):
    assert ids(CASES / "lines.txt", lines=True) == ["1", "2", "3"]
    found = read("a.txt", "One.\r\n\r\nTwo.\r".encode("utf-16"), lines=True)
    assert [text[:3] for text in found] == [("1", "One.", "a.txt:1"), ("3", "Two.", "a.txt:3")]
    write(tmp_path, "a.txt", "b.txt")
    assert ids(tmp_path, lines=True) == ["a-1", "b-1"]


@pytest.mark.parametrize("lines", [False, True])
def test_a_guessed_encoding_gets_one_notice(lines, caplog):
    data = (CASES / "polish-cp1250.txt").read_bytes() * 2
    assert {text.text[:6] for text in read("a.txt", data, lines=lines)} == {"Szkoły"}
    assert len(caplog.messages) == 1
    assert caplog.messages[0].startswith("a.txt: guessed the encoding cp1250")


def test_a_stated_encoding(tmp_path, caplog):
    (tmp_path / "a.csv").write_bytes("text\nbaşla".encode("cp1254"))
    (tmp_path / "b.jsonl").write_bytes('{"text": "başla"}'.encode("cp1254"))
    (tmp_path / "c.txt").write_bytes("başla".encode("cp1254"))
    assert [text.text for text in read_texts(tmp_path, encoding="cp1254")] == ["başla"] * 3
    assert caplog.text == ""
    for name in ("klingon", "hex", "punycode"):
        with pytest.raises(ArgmineError, match=f"`encoding` is '{name}'"):
            read_texts(tmp_path, encoding=name)


def test_chinese_needs_no_spaces():
    check_limits("学校应该晚一点上课，因为休息好的学生学得更多。" * 1000)
    with pytest.raises(ArgmineError, match="in a row without a space"):
        check_limits("学" + "!" * 3001)
