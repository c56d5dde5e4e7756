"""Loading pipelines by bundled name, package name or folder."""

from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.util import is_package

from ._errors import ArgmineError

DEFAULT_MODEL = "essays"
_BUNDLED = Path(__file__).parent / "models"


def load(name: str | Path = DEFAULT_MODEL, **overrides: Any) -> Language:
    """Load a bundled pipeline, an installed one or a folder, tried in that order.

    `overrides` are those of `spacy.load`: `vocab`, `disable`, `enable`, `exclude`, `config`.
    """
    bundled = sorted(path.parent.name for path in _BUNDLED.glob("*/config.cfg"))
    if isinstance(name, str) and name in bundled:
        return spacy.load(_BUNDLED / name, **overrides)
    if isinstance(name, str) and name.isidentifier() and is_package(name):
        return spacy.load(name, **overrides)
    if (Path(name) / "config.cfg").is_file():
        return spacy.load(Path(name), **overrides)
    if (Path(name) / "model-best").is_dir():
        raise ArgmineError(f"{name}: holds a training run; name {Path(name) / 'model-best'}")
    raise ArgmineError(
        f"{name}: not a bundled model ({', '.join(bundled)}), an installed pipeline or a "
        "pipeline's folder"
    )
