"""The bundled essay model, on text as people paste it."""

import subprocess
import sys
import textwrap

import pytest
import spacy
from spacy.tokens import Span

import spacy_argmine
from spacy_argmine import ArgmineError
from spacy_argmine._text.characters import plain

from ..helpers import ESSAY, assert_essay_scheme, shape

SENTENCE = "Since it scared away many songbirds, the airport has damaged the valley."
COMMENT = (
    "The council should keep the swimming pool open. Hundreds of children learn to swim there "
    "every year. It is also the only exercise that many pensioners get. The next pool is an hour "
    "away by bus. Thanks for reading."
)


def content(doc):
    graph = doc._.arguments
    assert_essay_scheme(graph)
    return [(plain(u.text).split(), u.label, u.stance) for u in graph.units], shape(graph)[1]


def test_the_example_essay(essays):
    doc = essays(ESSAY)
    graph = doc._.arguments
    assert_essay_scheme(graph)
    assert graph.theses[0].text == "town centres should be closed to private cars"
    claims = {unit.text: unit for unit in graph.supporters(graph.theses[0])}
    assert len(graph.supporters(claims["streets without cars are healthier places to live"])) == 2
    assert [span.text for span in doc.spans["arguments"]] == [unit.text for unit in graph.units]
    assert doc.tensor.size == 0


def test_a_lone_sentence(essays):
    [relation] = essays(SENTENCE)._.arguments.relations
    assert (relation.source.text, relation.label, relation.target.text) == (
        "it scared away many songbirds",
        "supports",
        "the airport has damaged the valley",
    )


def test_a_comment(essays):
    graph = essays(COMMENT)._.arguments
    assert_essay_scheme(graph)
    assert graph.units[0].text == "The council should keep the swimming pool open"
    assert graph.units[0].label != "Premise"
    assert len(graph.relations) >= 2


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: "\n".join(textwrap.fill(line, 72) for line in text.split("\n")),
        lambda text: text.replace("\n\n", "\n"),
        lambda text: text.replace(". ", ".  ").replace(" the ", "\xa0the "),
        lambda text: "🚗 " + text.replace(". ", ". 👍🏽 "),
        lambda text: text.replace("'", "’").replace('"ban"', "“ban”"),
    ],
)
def test_formatting_changes_nothing(essays, change):
    text = ESSAY.replace("are not", "aren't").replace("a ban makes", 'a "ban" makes')
    doc = essays(change(text))
    assert doc.text == change(text)
    assert content(doc) == content(essays(text))


@pytest.mark.parametrize("text", ["", " ", "\n\n", "\ufeff", "🚋🌙"])
def test_empty_text_gives_an_empty_graph(essays, text):
    assert shape(essays(text)._.arguments) == ([], [])


@pytest.mark.parametrize(
    "text", ["?", "\u0301", "[SEP] [PAD]", "a\x00b", "电车应该通宵运行。", "-" * 900]
)
def test_odd_text_gives_a_valid_graph(essays, text):
    assert_essay_scheme(essays(text)._.arguments)


@pytest.mark.parametrize("gap", ["\n\n", " "])
def test_a_long_text_is_read_to_its_end(essays, gap):
    text = (ESSAY * 15).replace("\n\n", gap).replace(".\nS", f".{gap}S")
    graph = essays(text)._.arguments
    assert_essay_scheme(graph)
    assert {unit.start * 15 // len(text) for unit in graph.units} == set(range(15))


def test_batching_changes_nothing(essays):
    texts = [ESSAY, "", SENTENCE, COMMENT]
    assert [content(doc) for doc in essays.pipe(texts)] == [content(essays(t)) for t in texts]


def test_several_processes_after_the_parent_has_used_its_threads():
    program = f"""
import spacy, torch
if __name__ == "__main__":
    torch.set_num_threads(2)
    nlp, texts = spacy.load("spacy_argmine"), [{ESSAY!r}, {SENTENCE!r}] * 2
    read = lambda docs: [[r.target.span.text for r in d._.arguments.relations] for d in docs]
    expected = read(nlp.pipe(texts))
    assert all(expected) and read(nlp.pipe(texts, n_process=2, batch_size=1)) == expected
"""
    assert subprocess.run([sys.executable, "-c", program], timeout=300).returncode == 0


@pytest.mark.parametrize("labels", [("", ""), ("Claim", "Premise")])
def test_the_linker_on_a_users_units(essays, labels):
    doc = essays.make_doc(SENTENCE)
    doc.spans["arguments"] = [Span(doc, 1, 6, labels[0]), Span(doc, 7, 11, labels[1])]
    graph = essays(doc, disable=["argument_tagger"])._.arguments
    assert_essay_scheme(graph)
    assert [unit.label for unit in graph.units] == [labels[0] or "Premise", labels[1] or "Claim"]


def test_the_linker_names_a_label_it_does_not_know(essays):
    doc = essays.make_doc(SENTENCE)
    doc.spans["arguments"] = [Span(doc, 1, 6, "Grund")]
    with pytest.raises(ArgmineError, match="'Grund'"):
        essays(doc, disable=["argument_tagger"])


def test_the_miner_joins_another_pipeline_and_is_saved_with_it(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("tok2vec")
    nlp.initialize()
    tensor = nlp(ESSAY).tensor
    nlp.add_pipe("argument_miner")
    assert (nlp(ESSAY).tensor == tensor).all()
    nlp.to_disk(tmp_path)
    moved = spacy.load(tmp_path, config={"components.argument_miner.model": "no/longer/there"})
    for host in (nlp, moved, moved.from_bytes(nlp.to_bytes())):
        assert next(host.pipe([ESSAY]))._.arguments == spacy_argmine.mine(ESSAY)


def test_load_takes_spacys_overrides_and_names_a_missing_model():
    assert "argument_linker" not in spacy_argmine.load(exclude=["argument_linker"]).pipe_names
    with pytest.raises(
        ArgmineError,
        match=r"nowhere: not a bundled model \(comments, debate, essays, essays-large, general, ",
    ):
        spacy_argmine.load("nowhere")
