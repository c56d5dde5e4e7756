from spacy_argmine import tools

from ..helpers import zipped


def test_files_are_read_from_an_archive_inside_another(tmp_path):
    inner = zipped({"articles/clean_1.txt": "One.", "articles/raw_1.txt": "1"})
    (tmp_path / "corpus.zip").write_bytes(zipped({"articles.zip": inner}))
    [(name, content)] = tools.read_files(tmp_path / "corpus.zip", "clean_*")
    assert (name.endswith("clean_1.txt"), content) == (True, b"One.")


def test_sentences_and_their_bm25_scores():
    text = "Boxing damages the brain. Tea is hot."
    sentences = [text[start:end] for start, end in tools.find_sentences(text)]
    assert sentences == ["Boxing damages the brain.", "Tea is hot."]
    assert [score > 0 for score in tools.bm25("We should ban boxing", sentences)] == [True, False]
