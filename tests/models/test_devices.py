"""Every trainable pipe on a pretend GPU, which catches device mix-ups on any machine."""

import pickle
from pathlib import Path

import pytest
import spacy
import torch
from thinc.api import SGD

import spacy_argmine
from spacy_argmine._bridge import LazyShim, get_shim
from spacy_argmine._nn.hardware import half_precision, has_bfloat16

from ..helpers import CORPUS, ESSAY, examples, shape, train
from ..pair_helpers import PAIRS, SMALL, cross_encoder, pair_examples, scores_of, train_pairs
from . import framings
from .pipelines import build
from .pretend_gpu import GPU, is_on_gpu, pretend_gpu
from .test_pair_classifier import COMBINATIONS

BUNDLED = sorted(
    path.parent.name for path in Path(spacy_argmine.__file__).parent.glob("models/*/config.cfg")
)


def modules(nlp):
    nodes = (node for _, p in nlp.pipeline if hasattr(p, "model") for node in p.model.walk())
    return [shim.module for node in nodes for shim in node.shims if isinstance(shim, LazyShim)]


def on_gpu(nlp, batch, predict, bfloat16=True, **options):
    """The predictions of the same weights after loading them there. It trains there too."""
    stored = nlp.to_bytes()
    with pretend_gpu(bfloat16=bfloat16):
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
        with pytest.raises(TypeError, match="float64"):
            there.double()
        assert not torch.ones(2).copy_(there).on_gpu


@pytest.mark.parametrize("name", BUNDLED)
def test_a_bundled_model_loads_onto_the_gpu(name):
    with pretend_gpu():
        found = modules(spacy_argmine.load(name))
        assert found and all(any(True for _ in module.parameters()) for module in found)
        assert all(is_on_gpu(p) for module in found for p in module.parameters())


def test_the_default_models_encoder_runs_there():
    text = "Fees should go, as they deter the poor."
    with pretend_gpu() as calls:
        found = spacy.load("spacy_argmine")(text)._.arguments
    assert sum(n for (name, _), n in calls.items() if name == "scaled_dot_product_attention") == 6
    assert shape(found) == shape(spacy.load("spacy_argmine")(text)._.arguments)


def test_a_pickled_pipeline_stays_there(tiny_bert):
    nlp = train(build("paragraphs", tiny_bert), steps=0)
    with pretend_gpu():
        copy = pickle.loads(pickle.dumps(nlp.from_bytes(nlp.to_bytes())))
        assert all(is_on_gpu(p) for module in modules(copy) for p in module.parameters())


def test_an_update_leaves_each_weight_in_its_place():
    """cuDNN warns of an LSTM whose weights have left their one buffer, and gathers them again."""
    nlp = train(build("tok2vec"), steps=0)
    with pretend_gpu():
        nlp.from_bytes(nlp.to_bytes())
        weights = list(modules(nlp)[0].context.parameters())
        before = [(w.untyped_storage(), w.detach().clone()) for w in weights]
        nlp.update(examples(nlp), sgd=SGD(0.1, use_averages=False))
        for now, (storage, values) in zip(weights, before, strict=True):
            assert now.untyped_storage() is storage and not torch.equal(now, values)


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


def test_the_transition_parsers_output_layer_learns_though_it_stays_on_the_cpu():
    with pretend_gpu():
        nlp = framings.train(framings.build("transition-parser"), steps=1)
    assert nlp.pipeline[-1][1].model.get_ref("upper").get_param("W").any()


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


@pytest.mark.parametrize("bfloat16", [True, False])
def test_an_encoder_predicts_in_mixed_precision_only_there(bfloat16, tiny_bert):
    def vectors(nlp):
        return nlp.get_pipe("encoder")(nlp.make_doc(ESSAY)).tensor

    nlp = train(build("adapters", tiny_bert), steps=2)
    exact = vectors(nlp)
    use_mixed_precision(nlp)
    assert (vectors(nlp) == exact).all()
    found = on_gpu(nlp, examples(nlp), vectors, bfloat16=bfloat16)
    least, most = (1e-4, 0.1) if bfloat16 else (1e-5, 0.01)
    assert (found.dtype, least < abs(found - exact).max() < most) == (exact.dtype, True)


def test_training_in_float16_scales_gradients_and_skips_an_overflow(tiny_bert):
    still = {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}
    nlp = train(build("paragraphs", tiny_bert, transformer_config=still), steps=0)
    model = nlp.get_pipe("encoder").model
    shim, stored = get_shim(model), model.to_bytes()

    def gradients(size):
        """What the optimiser is given, for a gradient of about this size on the vectors."""
        seen = {}
        [vectors], backprop = model.begin_update([nlp.make_doc("Bees hum.")])
        backprop([size * vectors[::-1, ::-1].copy()])
        shim.finish_update(lambda key, w, grad: (w, seen.setdefault(key[1], grad.copy())))
        assert not any(p.grad.any() for p in shim.module.parameters() if p.grad is not None)
        return seen

    name = "transformer.encoder.layer.0.output.dense.bias"
    exact = gradients(1e-8)[name]
    shim.mixed_precision = True
    with pretend_gpu(bfloat16=False):
        model.from_bytes(stored)
        assert abs(gradients(1e-8)[name] - exact).max() < 0.05 * abs(exact).max()
        assert gradients(400.0) == {}
        assert any(gradients(400.0) for _ in range(12))


def test_half_precision_is_float16_on_a_gpu_without_bfloat16():
    with pretend_gpu(bfloat16=False):
        assert (half_precision("cuda"), half_precision("cpu")) == (torch.float16, None)
    assert half_precision("mps") == torch.float16


def test_spacy_transformers_encoder_asks_for_no_kernels_from_the_hub(tiny_bert):
    """With `use_kernels`, a change of mode on a GPU fetches them."""
    model = {
        "@architectures": "spacy-argmine.Transformer.v1",
        "name": tiny_bert,
        "get_spans": {"@misc": "spacy-argmine.BoundedSpans.v1"},
    }
    nlp = spacy.blank("en")
    pipe = nlp.add_pipe("transformer", config={"model": model})
    nlp.initialize()
    assert pipe.model.transformer.use_kernels is False
    assert nlp("Bees hum.")._.trf_data.model_output.last_hidden_state.shape[-1] == 32


@pytest.mark.parametrize("bfloat16", [True, False])
@pytest.mark.parametrize("kind", ["bisequence", "cross-encoder"])
def test_a_pair_classifier_predicts_in_mixed_precision(kind, bfloat16, tiny_bert):
    nlp = train_pairs(model=SMALL if kind == "bisequence" else cross_encoder(tiny_bert), steps=1)
    expected = [pytest.approx(scores, abs=0.03) for scores in scores_of(nlp)]
    use_mixed_precision(nlp)
    assert on_gpu(nlp, pair_examples(nlp, PAIRS), scores_of, bfloat16) == expected


@pytest.mark.gpu
@pytest.mark.parametrize("name", [name for name in BUNDLED if name != "debate"])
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
