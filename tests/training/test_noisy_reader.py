import re
from difflib import SequenceMatcher

import pytest
import spacy

from spacy_argmine import write_corpus
from spacy_argmine._training.noisy_reader import make_noisy_corpus

from ..helpers import CORPUS, TRAMS, shape

NOISES = ("no_title", "one_block", "extra_breaks", "run_ons", "typos", "lower_case")
QUIET = dict.fromkeys(NOISES, 0.0)
NLP = spacy.blank("en")


def reader(graphs, folder, **settings):
    write_corpus(graphs, folder / "gold.jsonl")
    return make_noisy_corpus(folder / "gold.jsonl", **settings)


def texts(corpus):
    return [example.text for example in corpus(NLP)]


def edges(text):
    """The first and the last letter of each word, which no noise changes but for its case."""
    return [word[0] + word[-1] for word in re.findall(r"\w+", text.lower())]


@pytest.mark.parametrize("noises", [*([noise] for noise in NOISES), NOISES])
def test_units_keep_their_place_in_the_text(noises, tmp_path):
    corpus = reader([TRAMS] * 20, tmp_path, **QUIET | dict.fromkeys(noises, 1.0))
    examples = list(corpus(NLP))
    assert any(example.text != TRAMS.text for example in examples)
    for example in examples:
        graph = example.reference._.arguments
        assert example.predicted.text == graph.text
        assert "arguments" not in example.predicted.spans
        assert shape(graph)[1] == shape(TRAMS)[1]
        for unit, gold in zip(graph.units, TRAMS.units, strict=True):
            assert (unit.label, unit.stance) == (gold.label, gold.stance)
            assert edges(unit.text) == edges(gold.text)
            assert edges(graph.text[unit.end :]) == edges(TRAMS.text[gold.end :])
            assert SequenceMatcher(None, unit.text.lower(), gold.text.lower()).ratio() > 0.8


def test_without_noise_an_epoch_is_the_corpus(tmp_path):
    assert sorted(texts(reader(CORPUS, tmp_path, **QUIET))) == sorted(g.text for g in CORPUS)


def test_each_epoch_is_fresh_and_the_seed_decides_them_all(tmp_path):
    def epochs(seed):
        corpus = reader(CORPUS * 3, tmp_path, seed=seed)
        return [texts(corpus) for _ in range(3)]

    assert len({tuple(sorted(epoch)) for epoch in epochs(0)}) == 3
    assert epochs(0) == epochs(0) != epochs(1)
