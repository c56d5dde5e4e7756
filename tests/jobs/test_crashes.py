"""A text that takes its worker's process down, as when memory runs out."""

import os
import subprocess
import sys
from importlib.util import find_spec

import pytest

from spacy_argmine import ArgmineError, Text
from spacy_argmine._jobs.cluster import run_on_ray
from spacy_argmine._jobs.local import run_locally
from spacy_argmine._tasks.mining import Mining

from ..helpers import ROOT
from .conftest import MODEL

SHARDS = [("first", [("texts.jsonl:1", Text("1", "Poison."))])]


class Fatal(Mining):
    def run(self, nlp, records):
        if records[0].text == "Poison.":
            os._exit(1)
        return []


def crash_on_ray():
    with pytest.raises(ArgmineError, match="an actor died 3 times"):
        list(run_on_ray(Fatal(str(MODEL)), SHARDS, address="local", actors=1))


def test_a_local_job_ends_with_a_message():
    with pytest.raises(ArgmineError, match="a worker process died"):
        list(run_locally(Fatal(str(MODEL)), SHARDS, processes=2, gpu_id=-1))


@pytest.mark.skipif(not find_spec("ray"), reason="needs the extra ray")
def test_ray_gives_up_with_a_message():
    program = f"from {__name__} import crash_on_ray; crash_on_ray()"
    assert subprocess.run([sys.executable, "-c", program], cwd=ROOT, timeout=600).returncode == 0
