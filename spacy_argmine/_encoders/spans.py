"""A span getter for spacy-transformers whose spans cannot overflow the transformer.

The stock getters count spaCy tokens. When a span then has too many wordpieces, its last
tokens silently get zero vectors. No tokenizer makes more pieces than a text has bytes.
"""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np
from spacy.tokens import Doc, Span
from spacy.util import registry

from .._doc.layout import Gap, get_layout
from .._text.windows import cut


@registry.misc("spacy-argmine.BoundedSpans.v1")
def make_span_getter(max_bytes: int = 500) -> Callable[[Iterable[Doc]], list[list[Span]]]:
    """Spans that cover each Doc, cut between paragraphs or sentences where possible."""
    return partial(_get_spans, max_bytes=max_bytes)


def _get_spans(docs: Iterable[Doc], *, max_bytes: int) -> list[list[Span]]:
    return [_split(doc, max_bytes) for doc in docs]


def _split(doc: Doc, max_bytes: int) -> list[Span]:
    layout = get_layout(doc)
    offsets = np.cumsum([0, *(len(token.text_with_ws.encode("utf-8")) for token in doc)])
    strength = np.zeros(offsets[-1], dtype=np.int64)
    strength[offsets[:-1]] = Gap.WORD
    strength[offsets[layout.tokens]] = layout.gaps
    ranges = [np.searchsorted(offsets, window) for window in cut(strength.tolist(), max_bytes)]
    return [doc[start:end] for start, end in ranges if start < end]
