"""spaCy's entry point: importing this registers every factory, function and extension.

Every `spacy.blank()` imports it, so it loads no weights and does not import `transformers`.
"""

from . import _scorers
from ._annotations.storage import install_extensions
from ._architectures import encoder, heads, spans
from ._components import cleaner, linker, miner, tagger
from ._training import batcher, optimizer

__all__ = [
    "_scorers",
    "batcher",
    "cleaner",
    "encoder",
    "heads",
    "linker",
    "miner",
    "optimizer",
    "spans",
    "tagger",
]

install_extensions()
