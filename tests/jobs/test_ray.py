"""On a real cluster of one machine, which listens on the loopback address only."""

import subprocess
import sys
from importlib.util import find_spec
from inspect import signature
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest

from spacy_argmine import ArgmineError
from spacy_argmine._corpus import read_corpus
from spacy_argmine._formats.jsonl import format_line
from spacy_argmine._jobs import cluster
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


def test_what_ray_prints_stays_out_of_the_results(monkeypatch, capsys):
    def init(*_, **__):
        print("(raylet) A worker died")
        raise ConnectionError("no cluster")

    monkeypatch.setattr(cluster, "_import_ray", lambda address: MagicMock(init=init))
    with pytest.raises(ArgmineError, match="no cluster"):
        list(cluster.run_on_ray(None, [("0", [])], address="auto", actors=1))
    assert tuple(capsys.readouterr()) == ("", "(raylet) A worker died\n")


def placement(actors, device=None, **resources):
    data = SimpleNamespace(ActorPoolStrategy=lambda size: size)
    ray = SimpleNamespace(cluster_resources=lambda: resources, data=data)
    return _placement(ray, actors, 20, device)


def placed(actors, device=None, **resources):
    found = placement(actors, device, **resources)
    return found["compute"], found["num_gpus"], found["num_cpus"]


def test_actors_take_the_gpus_if_there_are_any_and_else_the_cpus():
    assert placed(None, CPU=8.0, GPU=2.0) == (2, 1, 0)
    assert placed(None, CPU=64.0) == (20, 0, 1)
    assert placed(3, CPU=8.0) == (3, 0, 1)
    with pytest.raises(ArgmineError, match="too few"):
        placed(9, CPU=8.0)


def test_a_device_can_be_asked_for():
    assert placed(4, "cpu", CPU=8.0, GPU=2.0) == (4, 0, 1)
    with pytest.raises(ArgmineError, match="has 0 usable GPU"):
        placed(None, "gpu", CPU=8.0)


def test_apples_gpus_are_not_used():
    apple = {"accelerator_type:M2-Pro": 1.0}
    assert placed(2, CPU=8.0, GPU=1.0, **apple) == (2, 0, 1)
    mixed = placement(None, CPU=8.0, GPU=3.0, **apple, **{"accelerator_type:M60": 1.0})
    assert mixed["compute"] == 2
    assert mixed["label_selector"] == {"ray.io/accelerator-type": "!in(M2-Pro)"}


@pytest.mark.skipif(not find_spec("ray"), reason="needs the extra ray")
def test_the_placement_has_only_arguments_that_ray_data_names():
    from ray.data import Dataset

    found = placement(None, CPU=8.0, GPU=3.0, **{"accelerator_type:M1": 1.0})
    assert set(found) <= set(signature(Dataset.map).parameters)
