"""Reading a document in a process of its own, with limits on its time and memory."""

import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from ..._errors import ArgmineError
from . import read_here
from .document import Document

MAX_SECONDS = 30
MAX_MEMORY = 2**30
#: The package's own `__init__` is not run, since it takes seconds to import spaCy.
_PROGRAM = f"""
import importlib.util, sys
spec = importlib.util.find_spec("spacy_argmine")
sys.modules[spec.name] = importlib.util.module_from_spec(spec)
importlib.import_module({__name__!r}).answer(sys.argv[1])
"""


def read_isolated(suffix: str, data: bytes) -> Document:
    path = os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path)
    try:
        process = subprocess.run(
            [sys.executable, "-P", "-c", _PROGRAM, suffix],
            input=data,
            capture_output=True,
            timeout=MAX_SECONDS,
            env={**os.environ, "PYTHONPATH": path, "OPENBLAS_NUM_THREADS": "1"},
        )
    except subprocess.TimeoutExpired:
        raise ArgmineError(f"takes longer to read than the limit of {MAX_SECONDS} s") from None
    if process.returncode:
        raise ArgmineError(f"is damaged, or needs more than {MAX_MEMORY >> 30} GiB to be read")
    found = json.loads(process.stdout.splitlines()[-1])
    if isinstance(found, str):
        raise ArgmineError(found)
    return Document(*found)


def answer(suffix: str) -> None:
    """In the new process: print the document on standard input as JSON, or else the error."""
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        for limit, value in (
            (resource.RLIMIT_DATA, MAX_MEMORY),
            (resource.RLIMIT_CPU, 2 * MAX_SECONDS),
        ):
            with suppress(ValueError):  # the user's own limit is lower
                resource.setrlimit(limit, (value, value))
    try:
        print(json.dumps(read_here(suffix, sys.stdin.buffer.read())))
    except (ArgmineError, ImportError) as error:
        print(json.dumps(str(error)))
