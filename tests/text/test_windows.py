import random
from itertools import combinations, pairwise

from spacy_argmine._text.windows import batch_by_length, cut, pack


def test_windows_cover_everything_once_within_the_limit():
    rng = random.Random(0)
    for _ in range(300):
        strength, limit = [rng.randint(0, 3) for _ in range(rng.randint(0, 60))], rng.randint(1, 20)
        windows = cut(strength, limit)
        assert [i for start, end in windows for i in range(start, end)] == [*range(len(strength))]
        assert all(0 < end - start <= limit for start, end in windows)


def test_cuts_take_the_strongest_gap_then_the_most_even():
    assert cut([0, 0, 0, 0, 2, 0, 1, 0, 0, 0, 0, 0], 9) == [(0, 4), (4, 12)]
    assert cut([0] * 12, 9) == [(0, 6), (6, 12)]


def test_batches_hold_everything_once_within_the_budget():
    rng = random.Random(0)
    for _ in range(300):
        lengths = [rng.randint(1, 30) for _ in range(rng.randint(0, 40))]
        batches = batch_by_length(lengths, 60, 10)
        assert sorted(i for batch in batches for i in batch) == [*range(len(lengths))]
        for sizes in ([lengths[i] for i in batch] for batch in batches):
            assert max(sizes) * len(sizes) <= min(60, sum(sizes) + 10)


def test_packing_is_the_fewest_and_evenest_of_all_partitions():
    rng = random.Random(0)
    for _ in range(200):
        limit = rng.randint(1, 20)
        sizes = [rng.randint(1, limit) for _ in range(rng.randint(1, 7))]
        gaps = range(1, len(sizes))
        options = [
            [sum(sizes[a:b]) for a, b in pairwise([0, *cuts, len(sizes)])]
            for count in range(len(sizes))
            for cuts in combinations(gaps, count)
        ]
        best = min((len(sums), max(sums)) for sums in options if max(sums) <= limit)
        runs = pack(sizes, limit)
        assert [i for run in runs for i in run] == list(range(len(sizes)))
        assert (len(runs), max(sum(sizes[i] for i in run) for run in runs)) == best
    assert pack([], 5) == []
