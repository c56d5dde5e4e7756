"""The GPU's CRF against the CPU's, which tests/decoding/test_chain.py checks by enumeration."""

import pytest
import torch

from spacy_argmine._nn import crf

from ..models.pretend_gpu import GPU, pretend_gpu


def problem(seed, time, spread=3):
    """BIO tags for three labels, with a gold path that keeps to their rules."""
    torch.manual_seed(seed)
    lengths = torch.tensor([time, 1, *torch.randint(1, time + 1, (2,))])
    emissions, transitions = spread * torch.randn(4, time, 7), torch.randn(7, 7)
    for inside in (2, 4, 6):
        transitions[[tag not in (inside - 1, inside) for tag in range(7)], inside] = -torch.inf
    is_barred = (torch.rand(4, time) < 0.2) | (torch.arange(time) == 0)
    emissions[..., 2::2] = emissions[..., 2::2].masked_fill(is_barred[..., None], -torch.inf)
    tags = torch.tensor([0, 1, 3, 5])[torch.randint(4, (4, time))]
    return emissions, transitions, tags, lengths


def solve(emissions, transitions, *rest):
    scores = [tensor.clone().requires_grad_() for tensor in (emissions, transitions)]
    loss = crf.crf_loss(*scores, *rest)
    return [
        tensor.cpu()
        for tensor in (loss, *torch.autograd.grad(loss, scores, materialize_grads=True))
    ]


def assert_as_on_the_cpu(given):
    with pretend_gpu():
        found = solve(*(tensor.to(GPU) for tensor in given))
    torch.testing.assert_close(found, solve(*given), rtol=1e-3, atol=1e-3)


@pytest.mark.parametrize("time", [2, 3, 8, 9, 100, 640])
@pytest.mark.parametrize(("seed", "spread"), [(0, 0.1), (1, 3), (2, 12)])
def test_the_loss_and_its_gradients_are_the_cpus(time, seed, spread):
    assert_as_on_the_cpu(problem(seed, time, spread))


def test_windows_of_one_word():
    assert_as_on_the_cpu(problem(0, 1))


def test_too_many_tags_to_hold_at_once_go_step_by_step_in_float32(monkeypatch):
    monkeypatch.setattr(crf, "_MAX_ENTRIES", 100)
    monkeypatch.delattr(crf, "_by_pairs")
    assert_as_on_the_cpu(problem(0, 30))


def test_twice_the_length_is_one_more_round():
    def products(time):
        given = problem(0, time)
        with pretend_gpu() as calls:
            crf.crf_loss(*(tensor.to(GPU) for tensor in given))
        return {shape[1]: n for (name, shape), n in calls.items() if "matmul" in name}

    assert products(100) == products(128) == {2**n: 1 for n in range(7)}
    assert products(200) == {2**n: 1 for n in range(8)}
