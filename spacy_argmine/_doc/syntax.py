"""A Doc's syntactic parse, over the words of its layout."""

from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc

from .._decoding.trees import ROOT
from .features import bucket
from .layout import Ints, get_layout

#: Part-of-speech tags and dependency labels are hashed to this many values.
SYNTAX_BUCKETS = 512


class Syntax(NamedTuple):
    #: A word's nearest ancestor that is a word too, or `ROOT`.
    heads: Ints
    tags: Ints
    labels: Ints


def get_syntax(doc: Doc) -> Syntax:
    tokens = [doc[i] for i in get_layout(doc).tokens.tolist()]
    words = {token.i: number for number, token in enumerate(tokens)}
    rows = [
        (
            next((words[a.i] for a in token.ancestors if a.i in words), ROOT),
            bucket(token.tag_ or token.pos_, SYNTAX_BUCKETS),
            bucket(token.dep_, SYNTAX_BUCKETS),
        )
        for token in tokens
    ]
    return Syntax(*np.array(rows, dtype=np.int64).reshape(-1, 3).T)
