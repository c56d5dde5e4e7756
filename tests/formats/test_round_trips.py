"""What is written is detected, and reads back with all that its format holds."""

import random

import pytest

from spacy_argmine import read_corpus, write_corpus
from spacy_argmine._formats.detection import detect
from spacy_argmine._formats.table import FORMATS, WRITABLE

from ..helpers import DATA, RICH, shape
from .samples import random_graph

NEEDS = {"xmi": "cassis", "cas-json": "cassis", "parquet": "pyarrow"}
WHOLE = ["jsonl", "docbin", "parquet", "csv", "prodigy", "doccano", "label-studio", "aif", "xaif"]
WHOLE += ["xmi", "cas-json"]


def corpus(seed, **options):
    rng = random.Random(seed)
    return [random_graph(rng, f"d{number:02}", **options) for number in range(25)]


def there_and_back(graphs, format, folder):
    if format in NEEDS:
        pytest.importorskip(NEEDS[format])
    path = folder / f"out{FORMATS[format].suffix or FORMATS[format].shared_suffix or ''}"
    write_corpus(graphs, path, format, "whitespace")
    assert detect(path) == format
    return read_corpus(path)


def records(graphs):
    return [graph.to_dict() for graph in graphs]


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("format", WHOLE)
def test_all_comes_back(format, seed, tmp_path):
    assert records(there_and_back(corpus(seed), format, tmp_path)) == records(corpus(seed))


def test_brat_brings_back_all_but_the_scores_of_units_and_links(tmp_path):
    expected = records(corpus(0))
    for record in expected:
        for item in (*record["units"], *record["relations"]):
            item["score"] = 1.0
    assert records(there_and_back(corpus(0), "brat", tmp_path)) == expected


@pytest.mark.parametrize("seed", range(3))
def test_webanno_brings_back_the_text_and_the_shape(seed, tmp_path, caplog):
    back = there_and_back(corpus(seed), "webanno", tmp_path)
    assert [(g.id, g.text, shape(g)) for g in back] == [
        (g.id, g.text, shape(g)) for g in corpus(seed)
    ]
    assert caplog.messages == [
        "left out what this format cannot hold: attributes, metadata, scores"
    ]


@pytest.mark.parametrize("seed", range(3))
def test_bio_brings_back_the_words_and_the_units(seed, tmp_path, caplog):
    def tagged(graph):
        return graph.text.split(), [(u.text.split(), u.label, u.stance) for u in graph.units]

    graphs = corpus(seed, overlaps=False)
    assert list(map(tagged, there_and_back(graphs, "bio", tmp_path))) == list(map(tagged, graphs))
    assert "cannot hold: attributes, metadata, relations, scores" in caplog.text


def test_the_tables_hold_fragments_and_the_others_say_that_they_do_not(tmp_path, caplog):
    assert there_and_back([RICH], "csv", tmp_path) == [RICH]
    assert shape(*there_and_back([RICH], "prodigy", tmp_path)) == shape(RICH)
    assert caplog.messages == ["left out what this format cannot hold: fragments"]


@pytest.mark.parametrize("format", WRITABLE)
def test_awkward_ids_are_written(format, tmp_path):
    if format in NEEDS:
        pytest.importorskip(NEEDS[format])
    files = [DATA / f"annotations/{name}.jsonl" for name in ("half-surrogate-id", "clashing-ids")]
    graphs = [graph for file in files for graph in read_corpus(file)]
    path = tmp_path / f"out{FORMATS[format].suffix or ''}"
    write_corpus(graphs, path, format, "whitespace")
    if FORMATS[format].reader:
        assert [len(graph) for graph in read_corpus(path, format)] == [1, 1, 1]
    else:
        assert path.read_text("utf-8").count("Fees should go") == 3
