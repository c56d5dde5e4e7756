import pickle

import numpy as np
import pytest
import spacy
import torch
from spacy.training import Example
from spacy.training.initialize import init_nlp
from spacy.training.loop import train as spacy_train

import spacy_argmine
from spacy_argmine import ArgmineError, ArgumentGraph, Unit
from spacy_argmine._bridge import get_shim
from spacy_argmine._corpus import write_corpus

from ..helpers import CORPUS, ESSAY, TRAMS, examples, graph, shape
from .framings import FRAMINGS, build, chain_syntax, small_config, train

TEXTS = [gold.text for gold in CORPUS]
AUXILIARY = "components.argument_tagger.model.auxiliary"


def predict(nlp, texts=TEXTS):
    return [doc._.arguments for doc in nlp.pipe(texts)]


def assert_learnt(name, found):
    """Making the first text's tree projective, as spaCy's parser must, loses its links."""
    exact = slice(name == "transition-parser", None)
    assert list(map(shape, found[exact])) == list(map(shape, CORPUS[exact]))
    assert shape(found[0])[0] == shape(TRAMS)[0]


def module(nlp):
    return get_shim(nlp.pipeline[-1][1].model).module


def reached(layer):
    return any(p.grad is not None and p.grad.any() for p in layer.parameters())


@pytest.mark.parametrize("name", FRAMINGS)
def test_overfits_saves_reloads_and_agrees(name, tmp_path):
    nlp = train(build(name))
    found = predict(nlp)
    assert_learnt(name, found)
    assert all(0 < item.score < 1 for item in (*found[0].units, *found[0].relations))
    mixed = predict(nlp, ["", TEXTS[0], " \n"])
    assert list(map(shape, mixed)) == [([], []), shape(found[0]), ([], [])]
    assert not nlp("")._.arguments.units
    nlp.to_disk(tmp_path)
    assert predict(spacy.load(tmp_path)) == found
    assert predict(build(name).from_bytes(nlp.to_bytes())) == found
    assert predict(pickle.loads(pickle.dumps(spacy.load(tmp_path)))) == found


@pytest.mark.parametrize("name", FRAMINGS)
def test_spacys_trainer_runs_the_config(name, tmp_path):
    write_corpus(CORPUS, tmp_path / "gold.spacy", "docbin", "en")
    paths = dict.fromkeys(("paths.train", "paths.dev"), str(tmp_path / "gold.spacy"))
    nlp = init_nlp(small_config(name, **paths, **{"training.max_steps": 7}))
    spacy_train(nlp, tmp_path)
    assert spacy.load(tmp_path / "model-best").meta["performance"]["c_f1_50"] is not None


@pytest.mark.parametrize("name", FRAMINGS)
def test_short_windows_and_unannotated_docs(name):
    config = small_config(name)
    for pipe in config["components"].values():
        for section in (pipe, pipe.get("model", {})):
            section.update({key: 3 for key in ("max_words", "max_units") if key in section})
    nlp = train(spacy.util.load_model_from_config(config, auto_fill=True), steps=8)
    assert np.isfinite(list(nlp.update(examples(nlp), annotates=["syntax"]).values())).all()
    assert all(len(unit.text.split()) <= 3 for unit in nlp(ESSAY)._.arguments.units)
    unannotated = [Example(nlp.make_doc(TEXTS[0]), nlp.make_doc(TEXTS[0]))]
    assert not any(nlp.update(unannotated, annotates=["syntax"]).values())


@pytest.mark.parametrize("name", ["parser", "transition-parser"])
def test_a_parser_leaves_the_syntax_alone_and_finds_a_unit_at_the_very_end(name):
    gold = graph("Well. [C+ Lawns should grow], as [P+0 bees feed there]")
    nlp = train(build(name), [gold], steps=50)
    doc = chain_syntax(nlp.make_doc(gold.text))
    before = doc.to_array(["HEAD", "DEP", "SENT_START"])
    assert shape(nlp(doc)._.arguments) == shape(gold)
    assert (doc.to_array(["HEAD", "DEP", "SENT_START"]) == before).all()


def test_an_auxiliary_task_trains_only_the_layers_below_it():
    nlp = train(build("bl", **{AUXILIARY: {"units": 1, "relations": 2}}), steps=0)
    tagger = module(nlp)
    assert [head.output[1].out_features for head in tagger.auxiliary] == [7, 7]
    torch.nn.init.zeros_(tagger.output[1].weight)
    nlp.update(examples(nlp), sgd=False)
    assert list(map(reached, tagger.context.ahead)) == [True, True, False]
    with pytest.raises(ArgmineError, match="a layer from 1 to the depth, 3"):
        build("bl", **{AUXILIARY: {"units": 4}})


def test_lstm_er_learns_units_first_and_then_turns_to_its_own_predictions():
    nlp = train(build("lstm-er"), steps=0)
    pipe, trained, shares = nlp.get_pipe("argument_extractor"), [], []
    for _ in range(7):
        nlp.update(examples(nlp), sgd=False, annotates=["syntax"])
        trained.append(reached(module(nlp).up))
    assert trained == [False] * 5 + [True] * 2
    for pipe.cfg["updates"] in (0, 46, 10**9):
        shares.append(pipe.gold_share)
    assert shares == pytest.approx([15 / 16, 0.5, 0], abs=0.01)
    with pytest.raises(ArgmineError, match="needs a syntactic parser"):
        nlp(TEXTS[0], disable=["syntax"])


def test_the_bundled_linker_gives_the_same_graph_through_the_ilp(essays):
    nlp = spacy_argmine.load("essays", config={"components.argument_linker.decoder": "ilp"})
    assert nlp(ESSAY)._.arguments == essays(ESSAY)._.arguments


def test_links_can_be_kept_within_paragraphs():
    gold = graph("[C+ Lawns should grow].\n\n[P+0 Bees feed there].")
    nlp = train(build("ilp"), [gold], steps=30)
    for nlp.get_pipe("argument_linker").within_paragraphs, links in ((True, 0), (False, 1)):
        doc = nlp.make_doc(gold.text)
        doc._.arguments = ArgumentGraph(gold.text, [Unit(u.start, u.end) for u in gold.units])
        assert len(nlp(doc, disable=["argument_tagger"])._.arguments.relations) == links


def test_words_start_from_the_pipelines_vectors_and_ignore_their_batch():
    nlp = build("blcc")
    nlp.vocab.set_vector("bees", np.ones(4, dtype="float32"))
    encoder = train(nlp, steps=1).get_pipe("argument_tagger").model.get_ref("tok2vec")
    [alone] = encoder.predict([nlp.make_doc("Bees hum")])
    assert alone[:, :4].tolist() == [[2.5] * 4, [0] * 4]
    together = encoder.predict([nlp.make_doc(text) for text in (ESSAY, "Bees hum")])
    assert together[1] == pytest.approx(alone, abs=1e-6)


@pytest.mark.gpu
@pytest.mark.parametrize("name", FRAMINGS)
def test_gpu_training_agrees_with_the_cpu(name, tmp_path):
    if not (torch.cuda.is_available() and spacy.prefer_gpu()):
        pytest.skip("needs a CUDA device and CuPy")
    try:
        train(build(name)).to_disk(tmp_path)
    finally:
        spacy.require_cpu()
    assert_learnt(name, predict(spacy.load(tmp_path)))
