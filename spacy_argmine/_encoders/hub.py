"""Reading a model from the Hugging Face Hub or from a folder, and saying why that fails."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import torch

from .._errors import ArgmineError, EncoderUnavailable
from .hf import longest_input

#: The standard deviation with which BERT and its successors initialise a layer.
_NEW_WEIGHTS = 0.02
_NO_SAFETENSORS = (
    "it has no weights in safetensors format; to read pickled weights that you trust, set "
    "use_safetensors to false in `transformer_config`"
)


class Pretrained(NamedTuple):
    #: A model on the Hub, or a folder.
    name: str
    revision: str | None
    #: The architecture's `transformer_config`.
    overrides: Mapping[str, Any]


def pin(source: Pretrained) -> Pretrained:
    """The same model by a name that keeps its meaning: a commit, or a folder's absolute path.

    A branch means the commit that the cache holds for it, if any.
    """
    if (folder := Path(source.name).expanduser()).is_dir():
        return source._replace(name=str(folder.resolve()), revision=None)
    return source._replace(revision=_download(source, "config.json").parent.name)


def fetch_model(kind: Any, source: Pretrained) -> Any:
    """`kind` is one of transformers' Auto classes."""
    settings = _settings(source)
    pinned = pin(source)
    try:
        # The cache comes first, so that nothing waits for a network that is not needed.
        with suppress(OSError), _quietly():
            return _load(kind, pinned, local_files_only=True, **settings)
        with _quietly(keep_bars=True):
            return _load(kind, pinned, **settings)
    except Exception as error:  # each library that reads or fetches a file has errors of its own
        raise _explain(source.name, pinned, error) from error


def _load(kind: Any, pinned: Pretrained, **settings: Any) -> Any:
    """Matrices that the files lack start the same each time, since adapters may sit on them."""
    settings |= {"revision": pinned.revision, "output_loading_info": True}
    model, report = kind.from_pretrained(pinned.name, **settings)
    generator = torch.Generator().manual_seed(0)
    for name, weights in model.float().named_parameters():
        if name in report["missing_keys"] and weights.ndim == 2:
            weights.data.normal_(std=_NEW_WEIGHTS, generator=generator)
    return model


def fetch_tokenizer(source: Pretrained, model: Any, max_pieces: int) -> Any:
    from transformers import AutoTokenizer  # slow to import

    pinned = pin(source)
    try:
        # Not from the cache first: with only the model's files there, the vocabulary is empty.
        tokenizer: Any = AutoTokenizer.from_pretrained(
            pinned.name, revision=pinned.revision, trust_remote_code=False
        )
    except Exception as error:
        raise _explain(source.name, pinned, error) from error
    if len(tokenizer) <= len(tokenizer.all_special_tokens):
        if pinned.revision is not None:
            _download(pinned, "tokenizer.json")
        raise EncoderUnavailable(f"the encoder {source.name} lacks its tokenizer's files")
    limit = min(tokenizer.model_max_length, longest_input(model))
    if max_pieces > limit:
        raise ArgmineError(f"{source.name} reads at most {limit} wordpieces: lower `max_pieces`")
    return tokenizer


def _settings(source: Pretrained) -> dict[str, Any]:
    # By default, a model that is moved to a GPU would also fetch compiled kernels from the Hub.
    settings = {"use_safetensors": True, "use_kernels": False, "trust_remote_code": False}
    settings |= source.overrides
    fetches_code = [name for name in ("trust_remote_code", "use_kernels") if settings[name]]
    fetches_code += [name for name in ("kernel_config", "allow_all_kernels") if settings.get(name)]
    if "/" in str(settings.get("attn_implementation")):
        fetches_code.append("attn_implementation")
    if fetches_code:
        raise ArgmineError(
            f"the encoder {source.name}: {fetches_code[0]} in `transformer_config` asks for "
            "remote code, which is never run"
        )
    return settings | {"trust_remote_code": False, "use_kernels": False}  # None would mean "ask"


def _download(source: Pretrained, file: str) -> Path:
    """The file in the cache, in a folder that is named after its commit."""
    from huggingface_hub import hf_hub_download  # slow to import

    where: dict[str, Any] = {"repo_id": source.name, "filename": file, "revision": source.revision}
    try:
        with suppress(FileNotFoundError):
            return Path(hf_hub_download(**where, local_files_only=True))
        return Path(hf_hub_download(**where))
    except Exception as error:  # each HTTP library has errors of its own
        raise EncoderUnavailable(
            f"the encoder {source.name} could not be downloaded: {_why(source, file, error)}"
        ) from error


def _why(source: Pretrained, file: str, error: BaseException) -> str:
    from huggingface_hub import errors

    if isinstance(error, errors.LocalEntryNotFoundError) and error.__cause__ is not None:
        error = error.__cause__
    match error:
        case errors.HFValidationError():
            return "it is neither a folder nor the name of a model on the Hugging Face Hub"
        case errors.GatedRepoError():
            return "it is gated; ask for access on its Hugging Face page, and run `hf auth login`"
        case errors.RepositoryNotFoundError():
            return (
                "no folder and no model on the Hugging Face Hub has that name; check the "
                "spelling or, if the model is private, run `hf auth login`"
            )
        case errors.RevisionNotFoundError():
            return f"it has no revision {source.revision}"
        case errors.RemoteEntryNotFoundError():
            return _NO_SAFETENSORS if file.endswith(".safetensors") else f"it has no {file}"
        case errors.OfflineModeIsEnabled():
            return "it is not in the Hugging Face cache, and HF_HUB_OFFLINE is set"
        case errors.HfHubHTTPError():
            return f"the Hugging Face Hub answered with status {error.response.status_code}"
        case OSError(filename=str(path)):
            return f"{path}: {error.strerror}"
    return (
        "it is not in the Hugging Face cache, and the Hub cannot be reached "
        f"({_first_line(error)}); check the network"
    )


def _explain(name: str, pinned: Pretrained, error: Exception) -> ArgmineError:
    """transformers tells its failures apart only in their text."""
    reason = _first_line(error)
    if "trust_remote_code" in str(error):
        reason = "it needs code of its own, and remote code is never run"
    elif isinstance(error, OSError) and "model.safetensors" in reason:
        if pinned.revision is not None:  # a network that fails reads as a missing file too
            _download(pinned, "model.safetensors")
        reason = _NO_SAFETENSORS
    elif pinned.revision is None and not Path(pinned.name, "config.json").is_file():
        reason = "the folder has no config.json"
    return EncoderUnavailable(f"the encoder {name} cannot be loaded: {reason}")


def _first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__


@contextmanager
def _quietly(keep_bars: bool = False) -> Iterator[None]:
    """Without transformers' report on the heads that an encoder does not use."""
    from transformers.utils import logging  # slow to import

    bars, verbosity = logging.is_progress_bar_enabled(), logging.get_verbosity()
    if not keep_bars:
        logging.disable_progress_bar()
    logging.set_verbosity_error()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()
