"""spaCy's entry point: importing this registers every factory, function and extension.

Every `spacy.blank()` imports it, so it loads no weights and does not import `transformers`.
"""

# ruff: noqa: F401
from . import _scorers
from ._annotations import storage, topics
from ._architectures import bisequence, cross_encoder, encoder, heads, spans
from ._components import cleaner, linker, miner, pair_classifier, tagger
from ._training import batcher, optimizer, pair_batcher, pair_reader

storage.install_extensions()
topics.install_extensions()
