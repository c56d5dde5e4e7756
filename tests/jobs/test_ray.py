"""On a real cluster of one machine, which listens on the loopback address only."""

import subprocess
import sys
from importlib.util import find_spec
from types import SimpleNamespace

import pytest

from spacy_argmine import ArgmineError
from spacy_argmine._corpus import read_corpus
from spacy_argmine._formats.jsonl import format_line
from spacy_argmine._jobs.cluster import _placement

from .conftest import MODEL


@pytest.mark.skipif(not find_spec("ray"), reason="needs the extra ray")
def test_ray_gives_what_one_process_gives(texts, expected):
    output = texts.with_name("out.parquet")
    command = ["mine", texts, "-m", MODEL, "-o", output, "--ray", "local"]
    done = subprocess.run(
        [sys.executable, "-m", "spacy_argmine", *command],
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert (done.returncode, done.stdout) == (1, ""), done.stderr
    assert "".join(map(format_line, read_corpus(output))) == expected


def test_actors_take_the_gpus_if_there_are_any_and_else_the_cpus():
    def placed(actors, **resources):
        data = SimpleNamespace(ActorPoolStrategy=lambda size: size)
        ray = SimpleNamespace(cluster_resources=lambda: resources, data=data)
        found = _placement(ray, None, actors, shards=20)
        return found["compute"], found["num_gpus"], found["num_cpus"]

    assert placed(None, CPU=8.0, GPU=2.0) == (2, 1, 0)
    assert placed(None, CPU=64.0) == (20, 0, 1)
    assert placed(3, CPU=8.0) == (3, 0, 1)
    with pytest.raises(ArgmineError, match="too few"):
        placed(9, CPU=8.0)
