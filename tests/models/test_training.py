import pickle

import numpy as np
import pytest
import spacy
import torch
from spacy.training import Example

from spacy_argmine import ArgmineError, ArgumentGraph, Unit
from spacy_argmine._bridge import get_shim
from spacy_argmine._doc.docs import annotated_doc

from ..helpers import CORPUS, RICH, TRAMS, examples, graph, shape, train
from .pipelines import ENCODERS, build

TEXTS = [gold.text for gold in CORPUS]


def predict(nlp):
    return [doc._.arguments for doc in nlp.pipe(TEXTS)]


@pytest.mark.parametrize(
    ("encoder", "linker"), [*((e, True) for e in ENCODERS), ("tok2vec", False)]
)
def test_overfits_saves_reloads_and_agrees(encoder, linker, tiny_bert, tmp_path):
    nlp = train(build(encoder, tiny_bert, linker=linker), steps=100)
    found = predict(nlp)
    assert list(map(shape, found)) == list(map(shape, CORPUS))
    assert [shape(nlp(text)._.arguments) for text in TEXTS] == list(map(shape, CORPUS))
    scores = nlp.evaluate(examples(nlp))
    assert scores["c_f1_100"] == scores["r_f1_100"] == 1.0
    nlp.to_disk(tmp_path)
    assert predict(spacy.load(tmp_path)) == found
    assert predict(build(encoder, tiny_bert, linker=linker).from_bytes(nlp.to_bytes())) == found
    if encoder != "transformer":
        assert predict(pickle.loads(pickle.dumps(spacy.load(tmp_path)))) == found
    mixed = [doc._.arguments for doc in nlp.pipe(["", TEXTS[0], " \n"])]
    assert list(map(shape, mixed)) == [([], []), shape(TRAMS), ([], [])]
    assert not nlp("")._.arguments.units


@pytest.mark.parametrize("factory", ["argument_tagger", "argument_linker"])
def test_default_configs_learn_the_corpuss_own_labels(factory):
    labels = {"C": "Position", "P": "Grund"}
    gold = graph("[C Wir bleiben], denn [P+0 es regnet].", labels=labels)
    nlp = spacy.blank("de")
    pipe = nlp.add_pipe(factory)
    train(nlp, [gold], steps=25)
    doc = nlp.make_doc(gold.text)
    doc._.arguments = ArgumentGraph(gold.text, [Unit(u.start, u.end) for u in gold.units])
    assert pipe.labels == ("Grund", "Position")
    assert shape(nlp(doc)._.arguments) == shape(gold)


@pytest.mark.parametrize("encoder", ["paragraphs", "transformer"])
def test_a_batch_without_units_still_trains_the_shared_encoder(encoder, tiny_bert):
    nlp = train(build(encoder, tiny_bert), steps=0)
    model = nlp.get_pipe("encoder").model
    module = model.transformer if encoder == "transformer" else get_shim(model).module
    nlp.update(examples(nlp, CORPUS[-1:]), sgd=False)
    assert any(p.grad is not None and p.grad.any() for p in module.parameters())


def test_unannotated_docs_teach_nothing():
    nlp = train(build("tok2vec"), steps=0)
    losses = nlp.update([Example(nlp.make_doc(TEXTS[0]), nlp.make_doc(TEXTS[0]))])
    assert losses["argument_tagger"] == losses["argument_linker"] == 0


@pytest.mark.parametrize("encoder", ["tok2vec", "transformer"])
def test_a_disabled_encoder_is_an_error(encoder, tiny_bert):
    nlp = train(build(encoder, tiny_bert), steps=0)
    with pytest.raises(ArgmineError, match="encoder is disabled"):
        nlp(TEXTS[0], disable=["encoder"])


def test_the_graph_decoder_learns_several_targets_or_none(caplog):
    nlp = build("tok2vec")
    nlp.get_pipe("argument_linker").decoder = "graph"
    train(nlp, [RICH, TRAMS], steps=80)
    assert "document deep/rich: the unit at 24-29" in caplog.text
    found = nlp(RICH.text)._.arguments
    assert shape(found)[1] == [(1, 0, "reason"), (1, 2, "evidence"), (2, 0, "reason")]
    assert shape(nlp(TRAMS.text)._.arguments) == shape(TRAMS)


def test_a_corpus_without_graphs_is_an_error():
    with pytest.raises(ArgmineError, match="no labels"):
        build("embedded").initialize()


def test_units_cut_by_windows_or_overlapping_do_not_stop_training(caplog):
    nested = ArgumentGraph("a b c d e f", [Unit(0, 11, "X"), Unit(4, 7, "Y")])
    nlp = spacy.blank("en")
    nlp.add_pipe("argument_tagger", config={"model": {"max_words": 2}})
    nlp.add_pipe("argument_linker", config={"model": {"max_units": 2}})
    train(nlp, [TRAMS, nested], steps=0)
    assert "leaves out 1 units" in caplog.text
    assert np.isfinite(list(nlp.update(examples(nlp, [TRAMS, nested])).values())).all()


def test_every_word_of_an_overlong_paragraph_gets_a_vector(tiny_bert):
    text = "Unquestionably extraordinary circumstances. " * 40 + "x" * 90
    nlp = train(build("paragraphs", tiny_bert, max_pieces=64), steps=0)
    assert nlp.get_pipe("encoder")(nlp.make_doc(text)).tensor.any(axis=1).all()
    nlp = train(build("transformer", tiny_bert), steps=0)
    assert nlp.get_pipe("encoder")(nlp.make_doc(text))._.trf_data.align.lengths.all()


def test_joined_paragraphs_see_each_other_but_no_other_text(tiny_bert):
    def first_word(text, *, join):
        nlp = train(build("paragraphs", tiny_bert, join_paragraphs=join), steps=0)
        docs = [nlp.make_doc(f"Trams hum.\n\n{text}"), nlp.make_doc(text[::-1])]
        return nlp.get_pipe("encoder").predict(docs)[0][0]

    for join in (True, False):
        assert (first_word("Bees.", join=join) != first_word("Owls.", join=join)).any() == join
    nlp = train(build("paragraphs", tiny_bert, join_paragraphs=True, max_pieces=64), steps=0)
    doc = nlp.get_pipe("encoder")(nlp.make_doc("Owls.\n\nBees hum.\n\n" * 9 + "Trams. " * 40))
    assert doc.tensor.any(axis=1).tolist() == [not token.is_space for token in doc]


def test_training_copes_with_boundaries_inside_the_predicted_tokens():
    glued = graph("[C+ Run all night].[P+0 nurses finish late].")
    nlp = train(build("tok2vec"), [glued], steps=40)
    assert len(nlp.make_doc(glued.text)) < len(annotated_doc(nlp, glued))
    assert [unit.label for unit in nlp(glued.text)._.arguments.units] == ["Claim", "Premise"]


@pytest.mark.gpu
@pytest.mark.parametrize("encoder", ENCODERS)
def test_gpu_training_agrees_with_the_cpu(encoder, tiny_bert, tmp_path):
    if not (torch.cuda.is_available() and spacy.prefer_gpu()):
        pytest.skip("needs a CUDA device and CuPy")
    try:
        nlp = train(build(encoder, tiny_bert), steps=100)
        assert get_shim(nlp.get_pipe("argument_linker").model).device.type == "cuda"
        on_gpu = predict(nlp)
        nlp.to_disk(tmp_path)
    finally:
        spacy.require_cpu()
    assert list(map(shape, on_gpu)) == list(map(shape, CORPUS))
    assert list(map(shape, predict(spacy.load(tmp_path)))) == list(map(shape, CORPUS))
