"""spaCy's entry point: importing this registers every factory, function and extension.

Every `spacy.blank()` imports it, so it loads no weights and does not import `transformers`.
"""

# ruff: noqa: F401
from . import _scorers
from ._annotations import feedback, storage, topics
from ._architectures import bisequence, cross_encoder, encoder, heads, spans, words
from ._components import (
    calibrator,
    cleaner,
    detector,
    distiller,
    extractor,
    linker,
    miner,
    pair_classifier,
    parser,
    tagger,
    transition_parser,
)
from ._training import (
    annotated_reader,
    batcher,
    checkpoints,
    length_batcher,
    noisy_reader,
    optimizer,
    pair_batcher,
    pair_reader,
    transfer,
)

feedback.install_extensions()
storage.install_extensions()
topics.install_extensions()
