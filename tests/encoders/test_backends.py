import random

import pytest
import torch

from spacy_argmine import ArgmineError
from spacy_argmine._bridge import get_shim, move
from spacy_argmine._encoders import module
from spacy_argmine._encoders.architecture import build_paragraph_encoder
from spacy_argmine._encoders.backends import BACKENDS, choose_backend
from spacy_argmine._encoders.hf import PRETRAINED_PREFIXES
from spacy_argmine._encoders.packed import attention

from ..helpers import train
from ..models.pipelines import build
from ..models.pretend_gpu import CPU, GPU, pretend_gpu
from .tiny import STILL, distance, gradients, inputs, make_encoder


def attention_shapes(calls):
    return {key[1]: n for key, n in calls.items() if key[0] == "scaled_dot_product_attention"}


@pytest.mark.parametrize("kind", ["bert", "roberta", "xlm-roberta", "camembert", "distilbert"])
@pytest.mark.parametrize("rank", [0, 2])
@torch.no_grad()
def test_each_back_end_gives_the_vectors_of_hugging_faces_model(kind, rank):
    encoder, batch = make_encoder(kind, rank), inputs(sizes := [9, 1, 30])
    windows = batch.pieces.split(sizes)
    wanted = torch.cat([encoder.held()(window[None]).last_hidden_state[0] for window in windows])
    assert torch.allclose(found := encoder(batch), wanted, atol=1e-4)
    for backend in (b for b in BACKENDS if kind != "distilbert" or not b.needs_bert):
        run = backend.prepare(encoder, CPU)
        assert torch.allclose(run(batch.pieces, sizes), wanted, atol=1e-4)
        with torch.autocast("cpu", torch.bfloat16):
            assert torch.allclose(run(batch.pieces, sizes), wanted, atol=0.05)
        if backend.name == "onnx":
            assert torch.equal(found[:9], run(windows[0], [9]))


@pytest.mark.parametrize(
    ("kind", "device", "training", "name"),
    [
        ("bert", CPU, False, "onnx"),
        ("bert", CPU, True, "packed"),
        ("bert", GPU, False, "padded"),
        ("bert", torch.device("mps"), True, "padded"),
        ("distilbert", CPU, False, "padded"),
    ],
)
def test_the_choice_of_back_end(kind, device, training, name):
    assert choose_backend(make_encoder(kind).config, device, training=training).name == name


@pytest.mark.parametrize("seed", range(8))
def test_a_gpu_gives_the_cpus_vectors_and_gradients(seed):
    rng = random.Random(seed)
    config = {**STILL, "max_position_embeddings": 72}  # which rounding must not pass
    kind, rank, budget = rng.choice(["bert", "roberta"]), seed % 2, rng.choice([None, 1, 200])
    encoder = make_encoder(kind, rank, config, batch_pieces=budget).train()
    batch = inputs([rng.choice([1, 32, 70, rng.randint(1, 70)]) for _ in range(rng.randint(1, 9))])
    wanted = encoder(batch)
    wanted_gradients = gradients(encoder, wanted)
    encoder.zero_grad()
    with pretend_gpu():
        found = encoder.to(GPU)(move(batch, GPU))
        assert distance(found.cpu(), wanted) < 1e-5
        assert distance(gradients(encoder, found).cpu(), wanted_gradients) < 1e-4


@torch.no_grad()
def test_a_gpu_attends_to_all_windows_at_once_in_few_shapes():
    encoder, rng = make_encoder(), random.Random(0)
    with pretend_gpu() as calls:
        encoder.to(GPU)
        for _ in range(10):
            sizes = [rng.randint(3, 60) for _ in range(rng.randint(33, 40))]
            encoder(move(inputs(sizes), GPU))
    assert attention_shapes(calls) == {(40, 2, 64, 8): 10 * 2}  # once for each layer


@torch.no_grad()
def test_the_budget_is_a_setting(tiny_bert):
    nlp = train(build("paragraphs", tiny_bert, batch_pieces=256), steps=0)
    encoder = get_shim(nlp.get_pipe("encoder").model).module.eval()
    with pretend_gpu() as calls:
        encoder.to(GPU)(move(inputs([30] * 24), GPU))
    assert attention_shapes(calls) == {(8, 2, 32, 16): 3}
    with pytest.raises(ArgmineError, match="`batch_pieces` must be at least 1"):
        build_paragraph_encoder(tiny_bert, batch_pieces=0)


@pytest.mark.parametrize("training", [False, True])
def test_a_long_text_is_pooled_in_parts(training, monkeypatch):
    encoder, batch = make_encoder().train(training), inputs([9, 12, 3, 20, 7])
    is_text = torch.arange(51) % 5 > 0
    ranges = [[0, 0], [0, 3], *([n, n + 1] for n in range(40)), [14, 30], [5, 5], [0, 40]]
    batch = batch._replace(is_text=is_text, ranges=torch.tensor(ranges))
    whole = encoder(batch)
    held, pool = [], module.pool_ranges
    monkeypatch.setattr(module, "_CPU_HELD", 21)
    monkeypatch.setattr(module, "pool_ranges", lambda s, r: held.append(len(s)) or pool(s, r))
    in_parts = encoder(batch)
    torch.testing.assert_close(in_parts, whole)
    assert sum(held) == 40 and max(held) <= 21
    if training:
        assert distance(gradients(encoder, in_parts), gradients(encoder, whole)) < 1e-5


@pytest.mark.parametrize("given", [torch.float32, torch.bfloat16])
def test_attention_in_bfloat16_is_near_float_and_so_are_its_gradients(given):
    torch.manual_seed(0)
    parts = torch.randn(3, 2, 40, 8, requires_grad=True)
    exact = attention(*parts, dropout=0)
    with torch.autocast("cpu", torch.bfloat16):
        found = attention(*parts.to(given), dropout=0)
        assert not attention(*parts.to(given), dropout=1).any()
    assert found.dtype == torch.bfloat16
    assert distance(found.float(), exact) < 0.02
    outer = torch.randn_like(exact)
    [wanted], [gradient] = (torch.autograd.grad(x.float(), parts, outer) for x in (exact, found))
    assert distance(gradient, wanted) < 0.03


def test_dropout_is_the_models_own_and_only_in_training():
    encoder = make_encoder(config={**STILL, "hidden_dropout_prob": 0.3}).train()
    batch = inputs([20])
    torch.manual_seed(1)
    found = encoder(batch)
    torch.manual_seed(1)
    torch.testing.assert_close(found, encoder.held()(batch.pieces[None]).last_hidden_state[0])
    assert distance(found, encoder.eval()(batch)) > 0.05


def test_only_the_pretrained_weights_have_its_prefixes():
    for rank in (0, 2):
        names = dict(make_encoder(rank=rank).named_parameters())
        assert {name.startswith(PRETRAINED_PREFIXES) for name in names} == {rank == 0}
