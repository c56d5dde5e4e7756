"""Models that are fetched from the Hugging Face Hub by name, or read from a folder."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from .._bridge import LazyShim
from .._errors import ArgmineError, EncoderUnavailable


class Pretrained(NamedTuple):
    name: str
    revision: str | None
    overrides: Mapping[str, Any]


class PretrainedShim(LazyShim):
    """`source` is kept out of a model's `attrs`, which loading would overwrite, so that a config
    can name a local copy."""

    source: Pretrained


def fetch_model(kind: Any, source: Pretrained) -> Any:
    """The cache comes first, so that nothing waits for a network that is not needed."""
    # By default, a model that is moved to a GPU would also fetch compiled kernels from the Hub.
    settings = {"revision": source.revision, "use_kernels": False, **source.overrides}
    try:
        with _quietly():
            return kind.from_pretrained(source.name, local_files_only=True, **settings).float()
    except (OSError, ValueError):
        pass
    try:
        return kind.from_pretrained(source.name, **settings).float()
    except Exception as error:  # each HTTP library has errors of its own
        raise EncoderUnavailable(
            f"the encoder {source.name} is not in the Hugging Face cache and could not be "
            "downloaded"
        ) from error


def fetch_tokenizer(source: Pretrained, model: Any, max_pieces: int) -> Any:
    from transformers import AutoTokenizer  # slow to import

    # Not from the cache first: with only the model's files there, that gives an empty vocabulary.
    tokenizer: Any = AutoTokenizer.from_pretrained(source.name, revision=source.revision)
    limit = min(tokenizer.model_max_length, model.config.max_position_embeddings)
    if max_pieces > limit:
        raise ArgmineError(f"{source.name} reads at most {limit} wordpieces: lower max_pieces")
    return tokenizer


@contextmanager
def _quietly() -> Iterator[None]:
    from transformers.utils import logging  # slow to import

    bars, verbosity = logging.is_progress_bar_enabled(), logging.get_verbosity()
    logging.disable_progress_bar()
    logging.set_verbosity_error()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()
