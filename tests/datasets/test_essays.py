import re
import zipfile

import pytest
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_argmine._corpus import read_corpus


@pytest.mark.parametrize("content", [None, b"<html>Forbidden</html>"])
def test_a_missing_or_corrupt_download_says_what_to_do(content, tmp_path, argmine):
    asset = tmp_path / "essays.zip"
    if content:
        asset.write_bytes(content)
    status, _, [error] = argmine("convert", asset, tmp_path / "corpus", "--from", "essays")
    assert status == 1
    assert "https://tudatalib" in error
    assert f"save it as {asset}" in error
    assert not (tmp_path / "corpus").exists()


@pytest.mark.corpus
def test_the_official_zip_converts_whole(corpora, tmp_path, argmine):
    with zipfile.ZipFile(tmp_path / "essays.zip", "w") as archive:
        for name in ("brat-project-final.zip", "train-test-split.csv", "prompts.csv"):
            archive.write(corpora / "aae2" / name, f"ArgumentAnnotatedEssays-2.0/{name}")
    assert argmine("convert", tmp_path / "essays.zip", tmp_path / "c", "--from", "essays")[0] == 0
    splits = {
        s: list(DocBin().from_disk(tmp_path / "c" / f"{s}.spacy").get_docs(Vocab()))
        for s in ("train", "dev", "test")
    }
    ids = {name: {doc._.arguments.id for doc in docs} for name, docs in splits.items()}
    assert [len(names) for names in ids.values()] == [286, 36, 80]
    official = (corpora / "aae2" / "train-test-split.csv").read_text()
    assert ids["test"] == set(re.findall(r'"(\w+)";"TEST"', official))
    assert ids["dev"] == set((corpora / "eger-conll" / "dev-ids.txt").read_text().split())
    graphs = sorted((d._.arguments for docs in splits.values() for d in docs), key=lambda g: g.id)
    assert sum(len(graph.units) for graph in graphs) == 6089
    assert sum(len(graph.relations) for graph in graphs) == 3832
    assert all(unit.span.text == unit.text for graph in graphs for unit in graph.units)
    assert graphs == list(read_corpus(corpora / "aae2", "essays"))
