"""Batches of like length, in random order."""

import random
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from spacy.training import Example
from spacy.util import minibatch, registry

from .._text.windows import batch_by_length

#: Texts that are sorted together. With more, every epoch would have the same batches.
_POOL = 256


@registry.batchers("spacy-argmine.LengthBatcher.v1")
def make_length_batcher(
    size: int, *, seed: int = 0
) -> Callable[[Iterable[Example]], Iterator[list[Example]]]:
    """At most `size` tokens, with padding. `spacy.batch_by_padded.v1` would give them in order of
    length: a run of titles, then one of conclusions."""
    return partial(_batches, size=size, rng=random.Random(seed))


def _batches(examples: Iterable[Example], size: int, rng: random.Random) -> Iterator[list[Example]]:
    batches = [
        [pool[i] for i in batch]
        for pool in minibatch(examples, _POOL)
        for batch in batch_by_length(list(map(len, pool)), size, size)
    ]
    rng.shuffle(batches)
    return iter(batches)
