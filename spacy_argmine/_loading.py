"""Loading pipelines by bundled name, package name or folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.util import get_package_path, is_package, load_meta

from ._defaults import DEFAULT_MODEL
from ._errors import ArgmineError
from ._startup import without_collection

#: A bundled name, an installed package, a folder, or a pipeline that is loaded already.
Model = str | Path | Language
_BUNDLED = Path(__file__).parent / "models"


def load(name: str | Path = DEFAULT_MODEL, **overrides: Any) -> Language:
    """Load a bundled pipeline, an installed one or a folder, tried in that order.

    Args:
        name: A bundled name, a package's name or a path.
        overrides: Those of `spacy.load`: `vocab`, `disable`, `enable`, `exclude` and `config`.

    Example:
        nlp = spacy_argmine.load("essays")
        graph = nlp("Fees should go, as they deter the poor.")._.arguments
    """
    folder = locate(name)
    is_installed = folder.parent != _BUNDLED and _is_package(name)
    with without_collection():
        return spacy.load(name if is_installed else folder, **overrides)


def _is_package(name: str | Path) -> bool:
    return isinstance(name, str) and name.isidentifier() and is_package(name)


def locate(name: str | Path) -> Path:
    """The folder that holds the pipeline's meta.json."""
    bundled = sorted(path.parent.name for path in _BUNDLED.glob("*/config.cfg"))
    if isinstance(name, str) and name in bundled:
        return _BUNDLED / name
    if name == __package__:
        return _BUNDLED / DEFAULT_MODEL
    if _is_package(name):
        return get_package_path(str(name))
    if (Path(name) / "config.cfg").is_file():
        return Path(name)
    if (Path(name) / "model-best").is_dir():
        raise ArgmineError(f"{name}: holds a training run; name {Path(name) / 'model-best'}")
    raise ArgmineError(
        f"{name}: not a bundled model ({', '.join(bundled)}), an installed pipeline or a "
        "pipeline's folder"
    )


@contextmanager
def _opening(name: Model) -> Iterator[None]:
    try:
        yield
    except ArgmineError:
        raise
    except Exception as error:  # a damaged folder fails in whichever library reads it first
        raise ArgmineError(f"{name}: cannot be loaded ({error})") from None


def load_checked(model: Model, gpu_id: int = -1) -> Language:
    """A pipeline that finds arguments, or else an error of one line."""
    use_gpu(gpu_id)
    with _opening(model):
        nlp = model if isinstance(model, Language) else load(model)
    if not any("doc._.arguments" in nlp.get_pipe_meta(pipe).assigns for pipe in nlp.pipe_names):
        raise ArgmineError(f"{name_of(model)}: this pipeline has no component that finds arguments")
    return nlp


def name_of(model: Model) -> str:
    return str(model.meta["name"] if isinstance(model, Language) else model)


def language_of_model(name: str) -> str:
    """Without loading its weights."""
    with _opening(name):
        return str(load_meta(locate(name) / "meta.json")["lang"])


def use_gpu(gpu_id: int) -> None:
    if gpu_id >= 0:
        try:
            spacy.require_gpu(gpu_id)
        except ValueError as error:
            extras = "spacy-argmine[cuda12x] or spacy-argmine[cuda13x]"
            advice = "" if find_spec("cupy") else f"; to get CuPy, install {extras}"
            raise ArgmineError(f"`gpu_id` {gpu_id}: {error}{advice}") from None
