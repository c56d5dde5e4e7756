import json
import os
import subprocess
import sys

import pytest

from spacy_argmine import Text
from spacy_argmine._jobs import journal
from spacy_argmine._jobs import shards as tasks
from spacy_argmine._tasks import mining
from spacy_argmine._tasks.classifying import Classifying

from ..helpers import CORPUS, DATA, ROOT
from ..pair_helpers import PAIRS
from .conftest import MODEL


def test_several_processes_give_what_one_gives(texts, expected, argmine):
    assert argmine("mine", texts, "-m", MODEL, "-f", "jsonl", "-p", 2)[:2] == (1, expected)


def test_a_text_that_breaks_the_model_is_recorded_and_skipped(tmp_path, argmine, monkeypatch):
    def mine_texts(nlp, sources, topic):
        sources = list(sources)
        if any(source.text == "Poison." for source in sources):
            raise IndexError("out of range")
        return real(nlp, sources, topic)

    real = mining.mine_texts
    monkeypatch.setattr(mining, "mine_texts", mine_texts)
    lines = [b'{"text": "%s"}' % text for text in (b"One.", b"\0\0", b"Poison.", b"Four.")]
    (source := tmp_path / "in.jsonl").write_bytes(b"\n".join(lines))
    log = tmp_path / "errors.txt"
    status, out, _ = argmine("mine", source, "-m", MODEL, "-f", "jsonl", "--errors", log)
    assert (status, [json.loads(line)["id"] for line in out.splitlines()]) == (1, ["in-1", "in-4"])
    binary, poison = log.read_text().splitlines()
    assert binary.startswith(f"{source}:2: ")
    assert poison == f"{source}:3: IndexError('out of range')"


def test_a_full_vocabulary_stops_growing_and_changes_no_result(monkeypatch):
    shard = [("here", Text("1", f"{CORPUS[1].text} Zzyzx quux."))]
    expected = tasks.Worker(mining.Mining(str(MODEL)))(shard)
    monkeypatch.setattr(tasks, "_KEPT_STRINGS", 0)
    worker = tasks.Worker(mining.Mining(str(MODEL)))
    assert worker(shard) == worker(shard) == expected
    assert expected.results[0].units
    assert "Zzyzx" not in worker._nlp.vocab.strings


def test_a_killed_run_goes_on_and_writes_each_document_once(texts, expected, argmine, monkeypatch):
    program = """
import os, sys
from spacy_argmine._cli.app import main
from spacy_argmine._jobs.shards import Worker
work, calls = Worker.__call__, iter([True, True])
Worker.__call__ = lambda *given: work(*given) if next(calls, False) else os._exit(9)
main(sys.argv[1:])
"""
    output = texts.with_name("out.jsonl")
    command = ["mine", texts, "-m", MODEL, "-o", output]
    assert subprocess.run([sys.executable, "-c", program, *command], cwd=ROOT).returncode == 9
    assert not output.exists()
    _, torn = sorted(texts.with_name(".out.jsonl.parts").iterdir())
    torn.write_bytes(torn.read_bytes()[:100])
    done, work = [], tasks.Worker.__call__
    monkeypatch.setattr(tasks.Worker, "__call__", lambda *given: done.append(1) or work(*given))
    assert "were kept from earlier" in argmine(*command)[2][-1]
    assert (len(done), output.read_text(encoding="utf-8")) == (2, expected)
    assert not texts.with_name(".out.jsonl.parts").exists()


@pytest.mark.parametrize("change", ["text", "model"])
def test_work_is_not_kept_once_its_text_or_model_has_changed(change, tmp_path):
    def runner(task, shards):
        return [(name, tasks.Outcome([{"run": next(runs)}], [])) for name, _ in shards]

    def run(text):
        shards = [[("here", {"text": text})]]
        [outcome] = journal.run(Classifying(str(model)), shards, runner, tmp_path / "parts")
        return outcome.results[0]["run"]

    runs, model = iter(range(9)), tmp_path / "model"
    model.mkdir()
    (model / "config.cfg").touch()
    assert run("a") == run("a") == 0
    if change == "model":
        os.utime(model / "config.cfg", (1, 1))
    assert run("b" if change == "text" else "a") == 1


def test_classify_reads_a_folder_and_keeps_every_field_in_parquet(tmp_path, argmine):
    pa, pq = map(pytest.importorskip, ["pyarrow", "pyarrow.parquet"])
    first, second = ({"topic": pair.topic, "text": pair.text} for pair in PAIRS[:2])
    (folder := tmp_path / "in").mkdir()
    (folder / "a.jsonl").write_text(json.dumps({**first, "n": 1}))
    rows = [{**second, "n": 2.5, "tags": ["x"]}, {**second, "text": None}]
    pq.write_table(pa.Table.from_pylist(rows), folder / "b.parquet")
    output, model = tmp_path / "out.parquet", DATA / "v1" / "bisequence"
    status, _, [error] = argmine("classify", folder, "-m", model, "-o", output)
    assert (status, error.endswith("b.parquet: row 2: the field 'text' is missing")) == (1, True)
    found = [
        (r["n"], r["tags"], round(r["scores"]["claim"])) for r in pq.read_table(output).to_pylist()
    ]
    assert found == [(1, None, 1), (2.5, ["x"], 0)]
    (folder / "a.jsonl").write_text(json.dumps({**first, "n": "one"}))
    assert "fit no table" in argmine("classify", folder, "-m", model, "-o", output)[2][-1]
