import pickle
import zlib

import numpy as np
import pytest
import spacy
import torch

from spacy_argmine import ArgmineError
from spacy_argmine._doc.storage import stored_graph
from spacy_argmine._graph.pairs import Pair
from spacy_argmine._graph.statements import Statement, statement_of
from spacy_argmine._nn import shared
from spacy_argmine._nn.weights import coarsen, dump_weights
from spacy_argmine._training.statement_batcher import make_statement_batcher

from ..pair_helpers import TRAMS, ZOOS, with_topic
from ..point_helpers import CAGES, NOTICE, SPECIES, STATEMENTS, statement_examples, train_embedder


@pytest.fixture(scope="module")
def nlp(tiny_bert):
    return train_embedder(tiny_bert)


def read(nlp):
    return nlp.get_pipe("argument_embedder").read([each.pair for each in STATEMENTS])


def test_it_overfits(nlp):
    vectors, scores = read(nlp)
    similar = vectors @ vectors.T
    assert min(similar[:3, :3].min(), similar[3, 4]) > similar[:3, 3:].max()
    for statement, found in zip(STATEMENTS, scores, strict=True):
        wanted = statement.pair.scores
        assert {label: found[label] for label in wanted} == pytest.approx(wanted, abs=0.2)
    measured = nlp.evaluate(statement_examples(nlp))
    assert measured["quality_pearson"] > 0.9
    assert measured["map_relaxed"] == 0.5  # the side with one argument has no better half


def test_it_is_saved_pickled_and_shared(nlp, tmp_path, monkeypatch):
    monkeypatch.setattr(shared, "STORE", tmp_path / "store")
    nlp.to_disk(tmp_path / "model")
    copies = [spacy.load(tmp_path / "model"), pickle.loads(pickle.dumps(nlp))]
    assert len(shared.share_tensors(tmp_path / "model", shared.STORE, min_bytes=60_000)) == 2
    for copy in (*copies, spacy.load(tmp_path / "model")):
        assert np.allclose(read(copy).vectors, read(nlp).vectors, atol=1e-6)
        assert read(copy).scores == read(nlp).scores


def test_a_reloaded_model_learns_but_for_its_frozen_layers(tiny_bert, tmp_path):
    train_embedder(tiny_bert, steps=0, frozen_layers=1).to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    before = read(nlp)
    nlp.update(statement_examples(nlp), sgd=nlp.resume_training())
    assert np.allclose(read(nlp).vectors, before.vectors, atol=1e-6)
    assert read(nlp).scores != before.scores


def test_sentences_get_vectors_and_with_a_topic_scores(nlp):
    text = f"{CAGES[0]} {SPECIES[0]}"
    wanted = nlp.get_pipe("argument_embedder").embed([CAGES[0], SPECIES[0]])
    for doc in (nlp(text), nlp(with_topic(nlp, text))):
        assert np.allclose([sentence.vector for sentence in doc.sents], wanted, atol=1e-5)
    assert [round(sentence._.argument_scores["pro"]) for sentence in doc.sents] == [1, 0]
    assert doc._.arguments.units == []
    assert nlp(" ").tensor.size == 0


def test_a_negated_topic_reverses_only_the_stance(nlp):
    pairs = [Pair(topic, CAGES[0]) for topic in (ZOOS, "We should not close zoos")]
    plain, negated = nlp.get_pipe("argument_embedder").predict_pairs(pairs)
    assert negated == pytest.approx({**plain, "pro": 1 - plain["pro"]}, abs=1e-5)


def test_a_long_text_is_read_to_its_end(nlp):
    start = "the cage is small " * 100
    first, second = nlp.get_pipe("argument_embedder").embed([f"{start}a", f"{start}z"])
    assert not np.array_equal(first, second)


def test_points_alone_are_enough_to_learn_from(tiny_bert):
    bare = [each._replace(pair=each.pair._replace(scores={})) for each in STATEMENTS]
    vectors, scores = read(train_embedder(tiny_bert, bare, steps=30))
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[3]
    assert scores == [{}] * len(bare)


def test_without_weights_it_says_so():
    with pytest.raises(ArgmineError, match="no weights yet"):
        spacy.blank("en").add_pipe("argument_embedder").embed([NOTICE])


def test_blocks_hold_their_key_points_and_made_up_pairs(nlp):
    trams = [Statement(Pair(TRAMS, f"Rails are quiet {n}.", {"pro": 1})) for n in range(8)]
    examples = statement_examples(nlp, corpus="zoo") + statement_examples(nlp, trams)
    batcher = make_statement_batcher(
        1, block_words=10, repeats={"zoo": 9}, off_topic=1, opposites={"close": ["keep"]}
    )
    batches = [[statement_of(stored_graph(e.reference)) for e in b] for b in batcher(examples)]
    for batch in batches:
        made = {point for s in batch if not s.is_key_point for point in s.points or ()}
        assert {s.points[0] for s in batch if s.is_key_point} == made
    pairs = [statement.pair for batch in batches for statement in batch]
    assert [pairs.count(each.pair) for each in (STATEMENTS[1], *trams)] == [9] + [1] * 8
    assert Pair("We should keep zoos", CAGES[1], {"pro": 0}) in pairs
    assert Pair(TRAMS, CAGES[1], {"neutral": 1}) in pairs


def test_coarse_weights_compress_and_embeddings_stay():
    torch.manual_seed(0)
    module = torch.nn.ModuleDict(
        {"embeddings": torch.nn.Embedding(200, 100), "layer": torch.nn.Linear(400, 200)}
    )
    before = {name: weights.clone() for name, weights in module.state_dict().items()}
    coarsen(module, 15)
    after = module.state_dict()
    assert torch.equal(after["embeddings.weight"], before["embeddings.weight"])
    assert len(after["layer.weight"][0].unique()) <= 31
    assert (after["layer.weight"] - before["layer.weight"]).abs().max() <= 0.05 / 30
    old, new = (len(zlib.compress(dump_weights(state, int8=True))) for state in (before, after))
    assert new < 0.8 * old
