from collections import Counter
from itertools import pairwise, product

import numpy as np
import pytest

from spacy_argmine._decoding.overlap import candidates, choose, sample_paths
from spacy_argmine._decoding.tags import TagSet
from spacy_argmine._graph.runs import Role

TAGS = TagSet([Role("a"), Role("b")])


def chain(seed, time):
    rng = np.random.default_rng(seed)
    emissions = rng.normal(size=(time, len(TAGS)))
    emissions[0, TAGS.inside] = -np.inf
    return emissions, np.where(TAGS.allowed, rng.normal(size=TAGS.allowed.shape), -np.inf)


@pytest.mark.parametrize("seed", range(5))
def test_paths_are_drawn_as_often_as_they_are_likely(seed):
    emissions, steps = chain(seed, 3)
    paths = list(product(range(len(TAGS)), repeat=3))
    weights = np.exp([emissions[range(3), p].sum() + steps[p[:-1], p[1:]].sum() for p in paths])
    drawn = Counter(map(tuple, sample_paths(emissions, steps, 20_000).tolist()))
    shares = np.array([drawn[path] / 20_000 for path in paths])
    assert shares == pytest.approx(weights / weights.sum(), abs=0.015)
    assert not shares[weights == 0].any()


@pytest.mark.parametrize("seed", range(10))
def test_each_span_scores_its_matches_among_the_samples(seed):
    paths = sample_paths(*chain(seed, 1 + seed), 30)
    spans = [
        (a, b, TAGS.roles.index(r)) for path in paths for a, b, r in TAGS.decode(path.tolist())
    ]

    def matches(a, b, role):
        own = [(c, d) for c, d, other in spans if other == role]
        return sum(2 * (min(b, d) - max(a, c)) >= max(b - a, d - c) for c, d in own)

    ranked = candidates(paths)
    assert {c[:3]: c.probability for c in ranked} == {s: min(matches(*s) / 30, 1) for s in spans}
    chosen = choose(ranked, [0.1, 0.3])
    assert all(a.end <= b.start for a, b in pairwise(chosen))
    assert all(each.probability >= (0.1, 0.3)[each.role] for each in chosen)


def test_a_text_without_spans_has_no_candidates():
    assert candidates(np.zeros((4, 3), dtype=np.int64)) == []
