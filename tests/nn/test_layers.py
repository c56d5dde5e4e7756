import torch

from spacy_argmine._nn import layers
from spacy_argmine._nn.layers import (
    ResidualBiLSTM,
    Rows,
    biaffine,
    biaffine_weight,
    map_rows,
    pool_ranges,
)
from spacy_argmine._nn.weights import dump_weights, load_weights


def test_pooling_takes_means_and_gives_zero_for_nothing():
    vectors = torch.arange(12.0).reshape(6, 2)
    pooled = pool_ranges(vectors, torch.tensor([[1, 4], [2, 2], [0, 1], [3, 6]]))
    assert pooled.tolist() == [[4, 5], [0, 0], [0, 1], [8, 9]]


def test_padding_does_not_reach_the_items():
    torch.manual_seed(0)
    layer, inputs = ResidualBiLSTM(7, 2, 0.0), torch.randn(2, 6, 7)
    together = layer(inputs, torch.tensor([6, 3]))
    torch.testing.assert_close(together[1, :3], layer(inputs[1:, :3], torch.tensor([3]))[0])


@torch.no_grad()
def test_the_leaner_ways_of_prediction_give_the_same(monkeypatch):
    torch.manual_seed(0)
    monkeypatch.setattr(layers, "_HELD_ITEMS", 12)
    lstm, batch = ResidualBiLSTM(7, 2, 0.0), (torch.randn(5, 6, 7), torch.tensor([6, 3, 1, 6, 2]))
    torch.testing.assert_close(lstm.train().layers(*batch), lstm.eval().layers(*batch))
    table = layers.FeatureEmbedding([2, 3], 4)
    for features in (torch.randint(2, (3, 5, 2)), torch.randint(2, (0, 2))):
        torch.testing.assert_close(table.train()(features), table.eval()(features))


def test_biaffine_scores_each_source_with_each_target():
    torch.manual_seed(0)
    sources, targets, weight = torch.randn(2, 3, 4), torch.randn(2, 5, 4), biaffine_weight(4)
    weight.data.normal_()
    source, target = (torch.nn.functional.gelu(x) for x in (sources[1, 2], targets[1, 4]))
    scores = biaffine(sources, weight, targets)
    assert scores.shape == (2, 3, 5)
    torch.testing.assert_close(scores[1, 2, 4], source @ weight[:4] @ target + weight[4] @ target)


def test_int8_is_small_close_and_stable():
    torch.manual_seed(0)
    state = {"matrix": torch.randn(200, 300), "bias": torch.randn(200)}
    state["matrix"][0] = 0
    data = dump_weights(state, int8=True)
    assert len(data) < 0.3 * len(dump_weights(state, int8=False))
    stored = load_weights(data)
    assert torch.equal(stored["bias"], state["bias"])
    torch.testing.assert_close(stored["matrix"], state["matrix"], atol=0.02, rtol=0)
    torch.testing.assert_close(load_weights(dump_weights(stored, int8=True)), stored)


def test_rows_read_in_parts_equal_their_copy():
    torch.manual_seed(0)
    matrix, rows = torch.randn(1500, 3), torch.randperm(1500)[:1300]
    ranges = torch.tensor([[0, 2], [5, 5], [400, 1300]])
    assert torch.equal(map_rows(torch.exp, Rows(matrix, rows)), matrix[rows].exp())
    assert torch.equal(pool_ranges(Rows(matrix, rows), ranges), pool_ranges(matrix[rows], ranges))
