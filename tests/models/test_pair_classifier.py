import logging
import pickle
import random
import shutil
import string

import numpy as np
import pytest
import spacy
import torch
from spacy.tokens import DocBin

from spacy_argmine import ArgmineError
from spacy_argmine._bridge import get_shim
from spacy_argmine._graph.pairs import Pair
from spacy_argmine._models.pairs.bisequence.module import ARCHITECTURES

from ..pair_helpers import (
    PAIRS,
    SMALL,
    TRAMS,
    ZOOS,
    assert_learnt,
    cross_encoder,
    pair_examples,
    scores_of,
    train_pairs,
    with_topic,
)

ARTICLE = (
    "\ufeff The gate opens at nine. Cages make animals ill.\n\n"
    "A survey found pacing in most bears.\n"
)
COMBINATIONS = [
    {"combiner": combiner, "context": context, "target": target}
    for combiner, (contexts, targets) in ARCHITECTURES.items()
    for context in contexts or ["rnn"]
    for target in targets
]


@pytest.fixture(scope="module")
def nlp():
    return train_pairs()


def assert_survives_saving(nlp, folder, pairs=PAIRS):
    nlp.to_disk(folder)
    for other in (spacy.load(folder), pickle.loads(pickle.dumps(nlp))):
        assert scores_of(other, pairs) == [
            pytest.approx(s, abs=1e-5) for s in scores_of(nlp, pairs)
        ]


def test_the_paper_has_19_architectures():
    assert len(COMBINATIONS) == 19


@pytest.mark.parametrize("number", range(19))
def test_each_architecture_overfits_and_ignores_padding(number):
    cell = ("gru", "lstm")[number % 2]
    nlp = train_pairs(model={**SMALL, **COMBINATIONS[number], "cell": cell, "l2": 0.001})
    assert_learnt(nlp)
    alone = [scores_of(nlp, [pair])[0] for pair in PAIRS]
    assert scores_of(nlp) == [pytest.approx(scores, abs=1e-4) for scores in alone]
    assert scores_of(nlp, [PAIRS[0]._replace(topic=TRAMS)]) != alone[:1]


def test_a_combination_outside_the_paper_is_refused():
    model = {**SMALL, "combiner": "conditional-state", "target": "cnn"}
    with pytest.raises(ArgmineError, match="target of conditional-state cannot be 'cnn'"):
        spacy.blank("en").add_pipe("argument_pair_classifier", config={"model": model})


def test_words_that_training_never_saw_keep_their_pretrained_vectors(tmp_path):
    nlp = spacy.blank("en")
    for word, axis in (("good", 0), ("fine", 0), ("bad", 1), ("poor", 1)):
        nlp.vocab.set_vector(word, np.eye(4, dtype="f")[axis])
    train_pairs([Pair(ZOOS, "good", {"x": 1}), Pair(ZOOS, "bad", {"x": 0})], nlp=nlp)
    unseen = [Pair(ZOOS, "Fine", {"x": 1}), Pair(ZOOS, "poor", {"x": 0})]
    assert_learnt(nlp, unseen)
    assert_survives_saving(nlp, tmp_path, unseen)


@pytest.mark.parametrize(("rank", "extras"), [(0, False), (4, False), (0, True)])
def test_the_cross_encoder_overfits_saves_and_reloads(rank, extras, tiny_bert, tmp_path):
    model = cross_encoder(tiny_bert, adapter_rank=rank, read_states=extras, mixed_precision=extras)
    nlp = train_pairs(model=model, steps=120, rate=0.005)
    assert_learnt(nlp)
    alone = [scores_of(nlp, [pair])[0] for pair in PAIRS]
    assert scores_of(nlp) == [pytest.approx(scores, abs=1e-4) for scores in alone]
    assert_survives_saving(nlp, tmp_path)
    stored = get_shim(nlp.get_pipe("argument_pair_classifier").model).module.state_dict()
    assert any(name.startswith("transformer.") for name in stored) == (rank == 0)


def test_the_cross_encoder_reads_a_long_text_to_its_end(tiny_bert):
    nlp = train_pairs(model=cross_encoder(tiny_bert), level="doc", steps=20)
    nlp.get_pipe("argument_pair_classifier").model.attrs["max_pieces"] = 32
    letters = random.Random(0).choices(string.ascii_lowercase, k=100)
    # Beside a topic of one piece, a window holds 28 and shares 7 with the next.
    parts = [letters, *(letters[start : start + 28] for start in range(0, 93, 21))]
    whole, *windows = scores_of(nlp, [Pair("z", " ".join(part)) for part in parts])
    assert whole == pytest.approx({k: max(window[k] for window in windows) for k in whole}, 1e-4)
    with pytest.raises(ArgmineError, match="topic is over the limit of 14 wordpieces"):
        nlp(with_topic(nlp, "la", "long " * 4))


def test_without_its_encoder_an_optional_pipe_says_so_once(tiny_bert, tmp_path, caplog):
    bert = shutil.copytree(tiny_bert, tmp_path / "bert")
    model = cross_encoder(bert, adapter_rank=2)
    pairs = [Pair(ZOOS, "Yes.", {"pro": 1})]
    train_pairs(pairs, model, steps=1, stance_label="pro", optional=True).to_disk(tmp_path / "nlp")
    shutil.rmtree(bert)
    with caplog.at_level(logging.WARNING):
        nlp = spacy.load(tmp_path / "nlp")
        assert scores_of(nlp, pairs) == scores_of(nlp, pairs) == [{}]
    assert caplog.text.count("stance is missing") == 1
    config = {"components.argument_pair_classifier.optional": False}
    with pytest.raises(ArgmineError, match="could not be downloaded"):
        scores_of(spacy.load(tmp_path / "nlp", config=config), pairs)


def test_sentences_get_scores_and_become_units(nlp, tmp_path):
    doc = nlp(with_topic(nlp, ARTICLE))
    assert [round(s._.argument_scores["claim"]) for s in doc.sents] == [0, 1, 0]
    assert [(unit.text, unit.label) for unit in doc._.arguments.units] == [
        (PAIRS[0].text, "claim"),
        (PAIRS[1].text, "evidence"),
    ]
    assert doc[2:4]._.argument_scores == {}
    assert nlp(doc.copy())._.arguments == doc._.arguments
    assert_survives_saving(nlp, tmp_path)


def test_the_docs_own_sentences_are_used(nlp):
    doc = with_topic(nlp, "Cages make animals ill the gate opens at nine")
    doc[4].is_sent_start = True
    assert [len(s) for s in nlp(doc).sents if s._.argument_scores] == [4, 5]


@pytest.mark.parametrize("text", ["", " \n", "🦁", "?"])
def test_blank_and_odd_text(nlp, text):
    assert len(nlp(with_topic(nlp, text))._.arguments.passages) == len(text.strip())


def test_the_topic_and_scores_survive_docbin_and_processes(nlp):
    docs = [nlp(with_topic(nlp, ARTICLE, topic)) for topic in (ZOOS, TRAMS)]
    stored = list(DocBin().from_bytes(DocBin(docs=docs).to_bytes()).get_docs(nlp.vocab))
    fresh = (with_topic(nlp, ARTICLE, topic) for topic in (ZOOS, TRAMS))
    for copies in (stored, list(nlp.pipe(fresh, n_process=2, batch_size=1))):
        assert [doc._.topic for doc in copies] == [ZOOS, TRAMS]
        for doc, copy in zip(docs, copies, strict=True):
            expected = [pytest.approx(s._.argument_scores, abs=1e-5) for s in doc.sents]
            assert [s._.argument_scores for s in copy.sents] == expected


def test_a_new_topic_drops_the_old_scores_but_not_a_copys(nlp):
    doc = nlp(with_topic(nlp, ARTICLE))
    copy = doc.copy()
    doc._.topic = TRAMS
    assert (len(doc._.arguments.passages), len(copy._.arguments.passages)) == (0, 3)


def test_a_missing_topic_shows_how_to_set_it(nlp):
    with pytest.raises(ArgmineError, match=r"doc\._\.topic = "):
        nlp(ARTICLE)


def test_scores_set_by_hand(nlp):
    doc = with_topic(nlp, "One here. Two there.")
    doc[3:]._.argument_scores = {"claim": 1, "evidence": None}
    doc[:3]._.argument_scores = {"claim": True}
    doc[:3]._.argument_scores = {"claim": False}
    assert [p.scores for p in doc._.arguments.passages] == [{"claim": 0}, {"claim": 1}]
    with pytest.raises(ArgmineError, match="from 0 to 1"):
        doc._.argument_scores = {"claim": 2}


def test_classes_of_whole_docs():
    names = ("no", "maybe", "yes")
    pairs = [
        Pair(ZOOS, f"{text} Twice.", {name: float(name == label) for name in names})
        for label, (_, text, *_) in zip(names, PAIRS, strict=False)
    ]
    nlp = train_pairs(pairs, level="doc")
    assert_learnt(nlp, pairs)
    assert [sum(scores.values()) for scores in scores_of(nlp, pairs)] == pytest.approx(
        [1] * 3, 1e-4
    )
    assert nlp.evaluate(pair_examples(nlp, pairs))["pair_accuracy"] == 1
    assert not nlp(with_topic(nlp, pairs[0].text))._.arguments.units


def test_a_missing_label_is_not_a_negative():
    pairs = [Pair(ZOOS, "Same.", {"a": 1, "b": 1}), *[Pair(ZOOS, "Same.", {"a": 1})] * 9]
    assert_learnt(train_pairs(pairs, positive_weight=1.0), pairs)


def test_rare_positives_are_weighted_up():
    pairs = [Pair(ZOOS, "Harm.", {"x": i < 3}) for i in range(9)] + [
        Pair(ZOOS, "Tea.", {"x": 0})
    ] * 91
    for weight, found in ((None, True), (1.0, False)):
        nlp = train_pairs(pairs, positive_weight=weight, steps=50)
        assert (scores_of(nlp, pairs[:1])[0]["x"] > 0.5) == found


def test_negating_the_topic_flips_only_the_stance():
    pairs = [
        Pair("Zoos should not be closed", PAIRS[0].text, {"claim": 1, "pro": 0}),
        Pair(ZOOS, "Zoos save species.", {"claim": 1, "pro": 0}),
    ]
    nlp = train_pairs(pairs, stance_label="pro", restate_topic=True)
    text = " ".join(pair.text for pair in pairs)
    for topic, stances in ((ZOOS, ["For", "Against"]), (pairs[0].topic, ["Against", "For"])):
        units = nlp(with_topic(nlp, text, topic))._.arguments.units
        assert [(unit.label, unit.stance) for unit in units] == [("claim", s) for s in stances]


def test_the_miner_passes_the_topic_on(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    host = spacy.blank("en")
    host.add_pipe("argument_miner", config={"model": str(tmp_path)})
    doc = host(with_topic(host, ARTICLE))
    assert doc._.arguments == nlp(with_topic(nlp, ARTICLE))._.arguments
    assert all(sentence._.argument_scores for sentence in doc.sents)


@pytest.mark.gpu
@pytest.mark.parametrize("kind", ["bisequence", "cross-encoder"])
def test_gpu_training_agrees_with_the_cpu(kind, tiny_bert, tmp_path):
    if not (torch.cuda.is_available() and spacy.prefer_gpu()):
        pytest.skip("needs a CUDA device and CuPy")
    try:
        nlp = train_pairs(model=SMALL if kind == "bisequence" else cross_encoder(tiny_bert))
        on_gpu = scores_of(nlp)
        nlp.to_disk(tmp_path)
    finally:
        spacy.require_cpu()
    assert scores_of(spacy.load(tmp_path)) == [pytest.approx(each, abs=0.01) for each in on_gpu]
