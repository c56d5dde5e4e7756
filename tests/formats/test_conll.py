import random

import pytest

from spacy_argmine import ArgmineError, ArgumentGraph, Relation, Unit
from spacy_argmine._corpus import read_corpus, write_corpus
from spacy_argmine._formats.table import SUFFIXES

from ..helpers import CORPUS, DATA, graph, random_forest, shape

FORMATS = ["conll", "conll-abs", "conllu"]
BEES = graph("As [P+1 bees feed] , [C+ lawns matter] .")


def read(tmp_path, tags, columns="\t_\t_"):
    path = tmp_path / "tags.dat"
    path.write_text("".join(f"{i}\tw{columns}\t{tag}\n" for i, tag in enumerate(tags.split(), 1)))
    [found] = read_corpus(path)
    return shape(found)


def round_trip(graphs, format, tmp_path):
    path = tmp_path / f"corpus{SUFFIXES[format]}"
    write_corpus(graphs, path, format, "en")
    return list(read_corpus(path))


@pytest.mark.parametrize("format", FORMATS)
def test_the_stored_files_are_read_and_written(format, tmp_path):
    stored = DATA / "v1" / f"bees{SUFFIXES[format]}"
    [found] = read_corpus(stored)
    assert (found.text, shape(found)) == (BEES.text, shape(BEES))
    write_corpus([BEES], tmp_path / "out", format, "en")
    assert (tmp_path / "out").read_bytes() == stored.read_bytes()


@pytest.mark.parametrize("format", FORMATS)
def test_every_forest_comes_back_whole(format, tmp_path, caplog):
    rng = random.Random(0)
    claim, reason = Unit(0, 1, "Value", "Pro"), Unit(2, 3, "Fact", "Con")
    graphs = [random_forest(rng) for _ in range(200)]
    graphs.append(ArgumentGraph("# b", [claim, reason], [Relation(reason, claim, "reason")]))
    found = round_trip(graphs, format, tmp_path)
    assert [(g.text, shape(g)) for g in found] == [(g.text, shape(g)) for g in graphs]
    assert not caplog.text


def test_conllu_keeps_the_text_and_the_id(tmp_path):
    odd = graph("\n\t[C+ un]tidy\u00a0\u2028text |\\s \r\n", id="odd one")
    assert round_trip([*CORPUS, odd], "conllu", tmp_path) == [*CORPUS, odd]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_an_editor_saves_it(encoding, tmp_path):
    text = (DATA / "v1" / "bees.dat").read_text().replace("\t", "  ").replace("\n", " \r\n")
    (tmp_path / "saved.dat").write_bytes(f"\r\n{text}\r\n{text.strip()}".encode(encoding))
    assert [shape(found) for found in read_corpus(tmp_path / "saved.dat")] == [shape(BEES)] * 2


def test_predicted_tags_are_repaired_as_eger_does(tmp_path, caplog):
    tags = "I-Premise:-4:Attack O B-Premise:1:Support I-Claim:For I-Claim:For B-MajorClaim"
    assert read(tmp_path, tags) == shape(graph("[P-2 w] w [C+ w w w] [M w]"))
    assert "repaired the tags of 2 unit(s), the first at" in caplog.text


def test_a_position_where_no_unit_begins_gives_no_relation(tmp_path):
    tags = "B-Claim:For I-Claim:For B-Premise:2:Support B-Premise:1:Support"
    assert read(tmp_path, tags, "") == shape(graph("[C+ w w] [P w] [P+0 w]"))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.dat", "1\ta\tO\n2\tb\tClaim", "a.dat:2: 'Claim' is no tag"),
        ("a.dat", "1\ta\tO\n2\tb\t_\t_\tO", r"a.dat:2: has 5 column\(s\), not 3"),
        ("a.dat", "1\ta\tO\n1\tb\tO", "a.dat:2: expected the number 2"),
        ("a.conllu", "1 a _ _ _ _ 2 O _ _", "a.conllu:1: the head '2' is not from 0 to 1"),
        ("a.conllu", "1 a _ _ _ _ 0 nsubj _ _", "a.conllu:1: 'nsubj' is no label"),
    ],
)
def test_a_bad_line_is_named(name, content, message, tmp_path):
    (tmp_path / name).write_text(content)
    with pytest.raises(ArgmineError, match=message):
        list(read_corpus(tmp_path / name))


_A, _B, _C = (Unit(i, i + 1, "X") for i in (0, 2, 4))


@pytest.mark.parametrize(
    ("units", "links", "message"),
    [
        ([_A, Unit(0, 3, "X")], [], "units that overlap"),
        ([_A, _B, _C], [(_A, _B), (_A, _C)], "several targets"),
        ([_A, _B], [(_A, _B), (_B, _A)], "a cycle"),
        ([Unit(0, 1, "Major claim")], [], "its colon or space"),
    ],
)
def test_what_tags_cannot_hold_is_refused(units, links, message, tmp_path):
    bad = ArgumentGraph("a b c", units, [Relation(a, b, "r") for a, b in links], id="bad")
    with pytest.raises(ArgmineError, match=f"document bad: .*{message}"):
        round_trip([BEES, bad], "conllu", tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.corpus
@pytest.mark.parametrize("level", ["Essay_Level", "Paragraph_Level"])
def test_egers_two_forms_convert_into_each_other(level, corpora, tmp_path, argmine):
    for source, target in (("dev.dat", "dev.dat.abs"), ("dev.dat.abs", "dev.dat")):
        folder = corpora / "eger-conll" / level
        assert argmine("convert", folder / source, tmp_path / target)[0] == 0
        ours, his = ((place / target).read_text("utf-8").split() for place in (tmp_path, folder))
        assert ours == his
