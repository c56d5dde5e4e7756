"""Find the arguments in text with spaCy.

The names in `__all__` are the public API. Modules that begin with an underscore are private.
"""

import sys as _sys
from importlib import import_module as _import_module
from pathlib import Path as _Path
from typing import TYPE_CHECKING as _TYPE_CHECKING

__version__ = "0.1.0"


def _is_the_command() -> bool:
    """Whether this process is `argmine`, whose help must not wait for spaCy to be imported."""
    program = next(iter(_sys.argv), "")
    if program == "-m":  # while Python looks for the module
        return _sys.orig_argv[-len(_sys.argv)] == __name__
    return _Path(program).name in ("argmine", "argmine.exe")


if _TYPE_CHECKING or not _is_the_command():
    from ._api import *  # noqa: F403
    from ._api import __all__ as __all__
else:

    def __getattr__(name: str) -> object:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(_import_module("._api", __name__), name)
