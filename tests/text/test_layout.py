"""Pasted text has the layout of the clean text, whose words the models so read unchanged."""

import time
from pathlib import Path

import pytest
import spacy

from spacy_argmine import ArgmineError, ArgumentGraph, Text
from spacy_argmine._doc.layout import Gap, get_layout
from spacy_argmine._doc.tokenizer import ProseTokenizer, make_doc
from spacy_argmine._inference import mine_texts
from spacy_argmine._text.sentences import find_sentences
from spacy_argmine._training.perturbations import PERTURBATIONS, perturb

from ..helpers import ESSAY, TRAMS

SAME = Path(__file__).parent / "same"
CLEAN = (SAME / "clean.txt").read_text(encoding="utf-8")
PASTED = [name for name in PERTURBATIONS if name not in ("no_title", "one_block")]


@pytest.fixture(scope="module")
def nlp():
    return spacy.blank("en")


def reading(doc):
    layout = get_layout(doc)
    spelt = [
        doc.text[start:end].lower() for start, end in zip(layout.starts, layout.ends, strict=True)
    ]
    return layout.words, spelt, layout.gaps.tolist(), layout.places.tolist(), layout.spaced.tolist()


@pytest.mark.parametrize("path", sorted(SAME.iterdir()), ids=lambda path: path.name)
def test_documents_as_people_have_them(nlp, path):
    text = path.read_text(encoding="utf-8")
    assert reading(nlp(text)) == reading(make_doc(nlp, text)) == reading(nlp(CLEAN))


@pytest.mark.parametrize("name", PASTED)
def test_each_word_is_a_token_of_the_users_text(nlp, name):
    text = perturb(ArgumentGraph(CLEAN), name).text
    doc = make_doc(nlp, text)
    assert doc.text == text
    assert reading(doc) == reading(nlp(CLEAN))
    tokens = [doc[i].text for i in get_layout(doc).tokens.tolist()]
    assert [token.lower().lstrip("\ufeff") for token in tokens] == reading(doc)[1]


@pytest.mark.parametrize("name", PERTURBATIONS)
def test_perturbed_units_keep_their_words(name):
    changed = perturb(TRAMS, name)
    for old, new in zip(TRAMS.units, changed.units, strict=True):
        assert (new.text[0].lower(), new.text[-1]) == (old.text[0].lower(), old.text[-1])
    assert len(changed.relations) == len(TRAMS.relations)
    assert (perturb(ArgumentGraph(CLEAN), name).text == CLEAN) == (name == "original")


def test_an_unknown_perturbation():
    with pytest.raises(ArgmineError, match="'upside_down' is not one of original, "):
        perturb(TRAMS, "upside_down")


def test_the_tokenizer_says_which_stops_end_sentences(nlp):
    layout = get_layout(nlp('Mr. Lee said "Go." (He went.) Why?! so. . . It cost 3.5 e.g. here'))
    firsts = [layout.words[start] for start, _ in layout.ranges(Gap.SENTENCE)]
    assert firsts == ["Mr.", "(", "Why", "so", "It"]


def test_a_stop_before_a_footnote_mark_gets_a_vector_of_its_own(nlp):
    tokens = get_layout(nlp("Fees should go.[3] They deter.")).tokens.tolist()
    assert len(set(tokens)) == len(tokens) == 7


def test_the_registered_tokenizer_reads_the_files_of_spacys(nlp):
    config = {"nlp": {"tokenizer": {"@tokenizers": "spacy-argmine.Tokenizer.v1"}}}
    tokenizer = spacy.blank("en", config=config).tokenizer
    assert tokenizer.to_bytes(exclude=["vocab"]) == nlp.tokenizer.to_bytes(exclude=["vocab"])
    assert isinstance(tokenizer, ProseTokenizer)
    assert [t.text for t in tokenizer(ESSAY)] == [t.text for t in nlp(ESSAY)]
    tokens = [t.text for t in tokenizer("It ends.<br/>Next")]
    assert (tokens[:3], tokens[-1]) == (["It", "ends", "."], "Next")


@pytest.mark.parametrize("part", ["!", "(", "a:", "\r", "电车运行。", "[a](", "*a ", "<a b=c "])
def test_no_text_takes_quadratic_time(nlp, part):
    """At this length, time quadratic in a run would be minutes."""
    text = "A" + part * (30_000 // len(part))
    started = time.process_time()
    doc = make_doc(nlp, text)
    assert doc.text == text
    assert get_layout(doc).starts[0] == find_sentences(text)[0][0] == 0
    assert time.process_time() - started < 10


@pytest.mark.parametrize("name", ["footnotes", "html_breaks", "works_cited", "markdown"])
def test_the_bundled_model_finds_the_same_arguments(essays, name):
    [clean] = mine_texts(essays, [Text("", CLEAN)])
    expected = perturb(clean, name)
    [found] = mine_texts(essays, [Text("", expected.text)])
    assert len(found.units) > 5
    assert found == expected
