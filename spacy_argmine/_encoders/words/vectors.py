"""A pipeline's pretrained word vectors, as models read them."""

import numpy as np
from numpy.typing import NDArray
from spacy.vocab import Vocab
from thinc.api import to_numpy

from ..._errors import ArgmineError

_LENGTH = 5.0


def look_up(vocab: Vocab, words: list[str], width: int) -> NDArray[np.float32]:
    """(words, width), with zeros for a word that is blank or unknown even in lower case.

    Vectors are scaled to one length, as those of spaCy's pipelines differ widely in it.
    """
    table, out = vocab.vectors, np.zeros((len(words), width), dtype=np.float32)
    if vocab.vectors_length != width:
        raise ArgmineError("this model needs the word vectors that it was trained with")
    if table.mode == "floret":
        out[:] = to_numpy(table.get_batch(words))
    else:
        key, known = vocab.strings, table.key2row
        rows = np.array([known.get(key[w], -1) if w.strip() else -1 for w in words])
        for i in np.flatnonzero(rows < 0):
            rows[i] = known.get(key[words[i].lower()], -1) if words[i].strip() else -1
        out[rows >= 0] = to_numpy(table.data[rows[rows >= 0]])
    out *= _LENGTH / np.maximum(np.linalg.norm(out, axis=1, keepdims=True), 1e-6)
    return out
