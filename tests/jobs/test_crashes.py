"""A text that takes its worker's process down, as when memory runs out."""

import os
import subprocess
import sys
from importlib.util import find_spec

import pytest

from spacy_argmine import ArgmineError, Text
from spacy_argmine._jobs.job import Job
from spacy_argmine._tasks.mining import Mining, placed

from ..helpers import ROOT
from .conftest import MODEL

#: The second is long enough to end a shard.
TEXTS = ["One.", "Two. " * 10_000, "Three.", "Poison.", "Five."]


class Fatal(Mining):
    def run(self, nlp, records):
        if any(record.text == "Poison." for record in records):
            os._exit(1)
        return [record.id for record in records]


class AlwaysFatal(Mining):
    def run(self, nlp, records):
        os._exit(1)


def results(job, task, texts):
    given = placed(Text(str(n), text, f"texts.jsonl:{n}") for n, text in enumerate(texts, 1))
    with job.results(task(str(MODEL)), given) as found:
        return list(map(str, found))


def check_that_only_the_poison_is_skipped(job):
    error = "texts.jsonl:4: its worker process died twice, perhaps for lack of memory"
    assert results(job, Fatal, TEXTS) == ["1", "2", error, "3", "5"]


def crash_on_ray():
    check_that_only_the_poison_is_skipped(Job(processes=1, ray="local", ray_device="cpu"))


def test_a_local_job_skips_the_text():
    check_that_only_the_poison_is_skipped(Job(processes=2))


def test_a_model_that_kills_every_worker_ends_the_job_and_is_blamed_on_no_text():
    with pytest.raises(ArgmineError, match="a worker process died as it loaded the model"):
        results(Job(processes=2), AlwaysFatal, ["One."])


@pytest.mark.skipif(not find_spec("ray"), reason="needs the extra ray")
def test_ray_skips_the_text():
    program = f"from {__name__} import crash_on_ray; crash_on_ray()"
    assert subprocess.run([sys.executable, "-c", program], cwd=ROOT, timeout=600).returncode == 0
