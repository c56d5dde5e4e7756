import pickle

import pytest
import torch

from spacy_argmine._encoders import int8

from .tiny import distance, gradients, inputs, make_encoder

pytestmark = pytest.mark.skipif(not int8.has_int8_kernels(), reason="needs an x86 CPU")


@pytest.mark.parametrize("bias", [True, False])
@pytest.mark.parametrize("vnni", {False, int8.has_vnni()})
def test_a_quantised_layer_is_near_float_in_both_directions(bias, vnni, monkeypatch):
    monkeypatch.setattr(int8, "has_vnni", lambda: vnni)
    torch.manual_seed(0)
    exact = torch.nn.Linear(48, 80, bias=bias).requires_grad_(False)
    layer = int8.Int8Linear(exact)
    scales = torch.tensor([1e-3, 1, 1, 50, 1e3])[:, None]  # each row has a scale of its own
    rows, outer = (torch.randn(5, 48) * scales).requires_grad_(), torch.randn(5, 80) / scales
    found, wanted = layer(rows), exact(rows)
    assert 1e-4 < max(map(distance, found, wanted)) < 0.02
    [gradient], [wanted_gradient] = (torch.autograd.grad(x, rows, outer) for x in (found, wanted))
    assert 1e-4 < max(map(distance, gradient, wanted_gradient)) < 0.02
    assert torch.equal(layer(torch.zeros(1, 48)), exact(torch.zeros(1, 48)))
    assert torch.equal(pickle.loads(pickle.dumps(layer))(rows), found)
    assert torch.equal(layer.eval()(rows), wanted)


@pytest.mark.parametrize("mixed", [False, True])
def test_adapters_get_gradients_near_those_in_float(mixed):
    exact, quantised = (make_encoder(rank=2, int8_training=on).train() for on in (False, True))
    for layer in (*exact.held().modules(), *quantised.held().modules()):
        if isinstance(layer, torch.nn.LayerNorm):  # random ones make all pieces nearly alike
            layer.reset_parameters()
    batch = inputs([9, 1, 30])
    with torch.autocast("cpu", torch.bfloat16, enabled=mixed):
        found = quantised(batch)
    wanted = exact(batch)
    step = 1 if int8.has_vnni() else 2  # without VNNI, weights have seven bits
    assert 1e-4 < distance(found, wanted) < 0.02 * step
    assert 1e-4 < distance(gradients(quantised, found), gradients(exact, wanted)) < 0.05 * step
    with torch.no_grad():
        assert torch.equal(quantised.eval()(batch), exact.eval()(batch))


@pytest.mark.parametrize("kind", ["deberta-v2", "mpnet"])
def test_a_model_that_runs_its_own_code_trains_in_mixed_precision(kind):
    pair = [make_encoder(kind, rank=2, int8_training=on).train() for on in (False, True)]
    for layer in (module for encoder in pair for module in encoder.held().modules()):
        if isinstance(layer, torch.nn.LayerNorm):
            layer.reset_parameters()
    batch = inputs([9, 1, 30])
    with torch.autocast("cpu", torch.bfloat16):
        wanted, found = (gradients(encoder, encoder(batch)) for encoder in pair)
    assert 1e-4 < distance(found, wanted) < 0.2
