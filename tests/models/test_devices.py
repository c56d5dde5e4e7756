"""Every trainable pipe on a pretend GPU, which catches device mix-ups on any machine."""

import pytest
import spacy
import torch

import spacy_argmine
from spacy_argmine._bridge import LazyShim
from spacy_argmine._nn.hardware import has_bfloat16

from ..helpers import CORPUS, ESSAY, examples, shape, train
from ..pair_helpers import PAIRS, SMALL, cross_encoder, pair_examples, scores_of, train_pairs
from . import framings
from .pipelines import build
from .pretend_gpu import GPU, is_on_gpu, pretend_gpu
from .test_pair_classifier import COMBINATIONS


def modules(nlp):
    nodes = (node for _, p in nlp.pipeline if hasattr(p, "model") for node in p.model.walk())
    return [shim.module for node in nodes for shim in node.shims if isinstance(shim, LazyShim)]


def on_gpu(nlp, batch, predict, **options):
    """The predictions of the same weights after loading them there. It trains there too."""
    stored = nlp.to_bytes()
    with pretend_gpu():
        nlp.from_bytes(stored)
        found = predict(nlp)
        nlp.update(batch, sgd=False, **options)
        assert all(is_on_gpu(p) for module in modules(nlp) for p in module.parameters())
    return found


def graphs(nlp):
    return [shape(doc._.arguments) for doc in nlp.pipe(gold.text for gold in CORPUS)]


def test_the_pretence_catches_mix_ups():
    with pretend_gpu():
        there = torch.ones(2, device=GPU)
        assert ((there + there)[torch.tensor([0])].device, there.cpu().numpy().sum()) == (GPU, 2)
        with pytest.raises(RuntimeError, match="two devices"):
            there + torch.ones(2)
        with pytest.raises(RuntimeError, match="two devices"):
            torch.ones(2)[there > 0]
        with pytest.raises(TypeError):
            there.numpy()


@pytest.mark.parametrize("encoder", ["tok2vec", "paragraphs", "adapters"])
@pytest.mark.parametrize("decoder", ["tree", "graph"])
def test_the_tagger_and_the_linker(encoder, decoder, tiny_bert):
    nlp = build(encoder, tiny_bert)
    nlp.get_pipe("argument_linker").decoder = decoder
    expected = graphs(train(nlp, steps=5))
    assert on_gpu(nlp, examples(nlp), graphs) == expected


@pytest.mark.parametrize("name", framings.FRAMINGS)
def test_the_framings(name):
    nlp = framings.train(framings.build(name), steps=8)
    expected = graphs(nlp)
    assert on_gpu(nlp, examples(nlp), graphs, annotates=["syntax"]) == expected


@pytest.mark.parametrize("settings", [*COMBINATIONS, {}, {"adapter_rank": 2}], ids=str)
def test_the_pair_classifier(settings, tiny_bert):
    model = (
        {**SMALL, **settings} if "combiner" in settings else cross_encoder(tiny_bert, **settings)
    )
    nlp = train_pairs(model=model, steps=1)
    expected = [pytest.approx(scores, abs=1e-4) for scores in scores_of(nlp)]
    assert on_gpu(nlp, pair_examples(nlp, PAIRS), scores_of) == expected


def use_mixed_precision(nlp):
    for node in nlp.pipeline[0][1].model.walk():
        for shim in node.shims:
            shim.mixed_precision = True


def test_an_encoder_predicts_in_mixed_precision_only_there(tiny_bert):
    def vectors(nlp):
        return nlp.get_pipe("encoder")(nlp.make_doc(ESSAY)).tensor

    nlp = train(build("adapters", tiny_bert), steps=2)
    exact = vectors(nlp)
    use_mixed_precision(nlp)
    assert (vectors(nlp) == exact).all()
    found = on_gpu(nlp, examples(nlp), vectors)
    assert (found.dtype, 1e-5 < abs(found - exact).max() < 0.1) == (exact.dtype, True)


@pytest.mark.parametrize("kind", ["bisequence", "cross-encoder"])
def test_a_pair_classifier_predicts_in_mixed_precision(kind, tiny_bert):
    nlp = train_pairs(model=SMALL if kind == "bisequence" else cross_encoder(tiny_bert), steps=1)
    expected = [pytest.approx(scores, abs=0.03) for scores in scores_of(nlp)]
    use_mixed_precision(nlp)
    assert on_gpu(nlp, pair_examples(nlp, PAIRS), scores_of) == expected


@pytest.mark.gpu
@pytest.mark.parametrize("name", ["essays", "essays-large", "comments"])
def test_a_bundled_model_agrees_with_the_cpu(name):
    if not (torch.cuda.is_available() and spacy.prefer_gpu()):
        pytest.skip("needs a CUDA device and CuPy")
    try:
        units, _ = shape(spacy_argmine.load(name)(ESSAY)._.arguments)
    finally:
        spacy.require_cpu()
    expected, _ = shape(spacy_argmine.load(name)(ESSAY)._.arguments)
    assert len({*units} & {*expected}) >= 0.9 * len(expected)


@pytest.mark.parametrize(
    ("features", "wanted"),
    [
        ({"cpu_name": "Intel Xeon", "avx512_bf16": True}, False),
        ({"cpu_name": "Intel Xeon", "avx512_bf16": True, "amx_bf16": True}, True),
        ({"cpu_name": "AMD EPYC", "avx512_bf16": True}, True),
        ({"cpu_name": "AMD EPYC"}, False),
    ],
)
def test_a_cpu_trains_in_bfloat16_only_where_that_is_faster(features, wanted, monkeypatch):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: features, raising=False)
    assert has_bfloat16.__wrapped__("cpu") == wanted
