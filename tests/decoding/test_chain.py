from itertools import pairwise, product

import numpy as np
import pytest
import torch

from spacy_argmine._decoding.chain import marginals, viterbi
from spacy_argmine._nn.crf import crf_loss


def problem(seed):
    rng = np.random.default_rng(seed)
    emissions, transitions = rng.normal(0, 2, (4, 4, 3)), rng.normal(0, 2, (3, 3))
    transitions[0, 2] = -np.inf
    emissions[:, 0, 2] = -np.inf
    return emissions, transitions, np.array([4, *rng.integers(1, 5, 3)])


def enumerate_paths(emissions, transitions, length):
    """Every path with its log-probability."""
    paths = list(product(range(3), repeat=length))
    scores = np.array(
        [
            emissions[range(length), path].sum() + sum(transitions[s] for s in pairwise(path))
            for path in paths
        ]
    )
    return dict(zip(paths, scores - np.logaddexp.reduce(scores), strict=True))


@pytest.mark.parametrize("seed", range(15))
def test_against_enumeration(seed):
    emissions, transitions, lengths = problem(seed)
    best = viterbi(emissions, transitions, lengths)
    tag_marginals = marginals(emissions, transitions, lengths)
    likelihood = 0
    for row, length in enumerate(lengths):
        paths = enumerate_paths(emissions[row], transitions, length)
        assert tuple(best[row, :length]) == max(paths, key=paths.get)
        expected = np.zeros((length, 3))
        for path, score in paths.items():
            expected[range(length), path] += np.exp(score)
        np.testing.assert_allclose(tag_marginals[row, :length], expected, atol=1e-9)
        likelihood += max(paths.values())
    scores = torch.tensor(emissions, requires_grad=True)
    loss = crf_loss(scores, *map(torch.tensor, (transitions, best, lengths)))
    assert loss.item() == pytest.approx(-likelihood, abs=1e-4)
    loss.backward()
    mask = (np.arange(4) < lengths[:, None])[..., None]
    np.testing.assert_allclose(scores.grad, (tag_marginals - np.eye(3)[best]) * mask, atol=1e-5)
