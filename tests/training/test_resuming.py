import json
import shutil

import pytest
import spacy
from spacy.cli.train import train as spacy_train
from spacy.training import Example
from spacy.util import load_config

from spacy_argmine import ArgmineError, tools, write_corpus
from spacy_argmine._training import resumable
from spacy_argmine._training.export import TRAINING_STATE

from ..helpers import CORPUS
from ..models.pipelines import build

SCHEDULE = {
    "@schedules": "warmup_linear.v1",
    "initial_rate": 0.01,
    "warmup_steps": 2,
    "total_steps": 9,
}
OURS = {"@optimizers": "spacy-argmine.AdamW.v1", "learn_rate": SCHEDULE}
THINCS = {"@optimizers": "Adam.v1", "learn_rate": SCHEDULE, "use_averages": True}


@pytest.fixture
def config(tmp_path, tiny_bert):
    """Writes one with dropout, a schedule, and a batcher that has its own random stream."""

    def write(encoder="paragraphs", optimizer=OURS, **training):
        config = build(encoder, tiny_bert).config.copy()
        write_corpus(CORPUS, tmp_path / "gold.spacy")
        config["paths"].update(dict.fromkeys(("train", "dev"), str(tmp_path / "gold.spacy")))
        config["components"]["argument_linker"]["model"]["dropout"] = 0.3
        batcher = {"@batchers": "spacy-argmine.LayoutBatcher.v1", "size": 1, "comments": 0.2}
        config["training"].update(max_steps=9, eval_frequency=3, batcher=batcher)
        config["training"].update(optimizer=optimizer, **training)
        config.to_disk(tmp_path / "config.cfg", interpolate=False)
        return tmp_path / "config.cfg"

    return write


def weights(checkpoint):
    return {path.parent.name: path.read_bytes() for path in checkpoint.glob("*/model")}


def progress(checkpoint):
    return json.loads((checkpoint / "meta.json").read_text())["training_progress"]


def train_until(step, config, folder, monkeypatch):
    """Leaves the run as it is just before the checkpoint of that step."""
    save = resumable._Run.save

    def save_or_stop(run, evaluation):
        if evaluation.step == step:
            raise KeyboardInterrupt
        save(run, evaluation)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(resumable._Run, "save", save_or_stop)
        tools.train_config(config, folder, resume=True)


@pytest.mark.parametrize(
    ("encoder", "optimizer"), [("paragraphs", OURS), ("adapters", OURS), ("tok2vec", THINCS)]
)
def test_a_resumed_run_has_the_weights_of_an_unbroken_one(
    encoder, optimizer, config, tmp_path, monkeypatch
):
    path, whole, broken = config(encoder, optimizer), tmp_path / "whole", tmp_path / "broken"
    tools.train_config(path, whole)
    for step in (6, 9):  # it goes on from the end of an epoch, and from the middle of one
        train_until(step, path, broken, monkeypatch)
    assert weights(broken / "model-last") != weights(whole / "model-last")
    tools.train_config(path, broken, resume=True)
    for name in ("model-best", "model-last"):
        assert progress(broken / name) == progress(whole / name)
        assert weights(broken / name) == weights(whole / name)


def test_so_has_one_that_started_from_a_stored_pipeline(config, tmp_path, monkeypatch):
    path = config(max_steps=3)
    first = tools.train_config(path, tmp_path / "first", settings={"training.max_steps": 1})
    changed = load_config(path)
    start = {"@callbacks": "spacy-argmine.StartFrom.v1", "model": str(first)}
    changed["initialize"]["before_init"] = start
    changed.to_disk(path, interpolate=False)
    tools.train_config(path, tmp_path / "whole")
    train_until(3, path, tmp_path / "broken", monkeypatch)
    tools.train_config(path, tmp_path / "broken", resume=True)
    assert weights(tmp_path / "broken/model-last") == weights(tmp_path / "whole/model-last")


def test_a_run_has_the_weights_that_spacy_train_gives(config, tmp_path):
    path = config("tok2vec", patience=6)
    spacy_train(path, tmp_path / "theirs")
    tools.train_config(path, tmp_path / "ours")
    for name in ("model-best", "model-last"):
        assert weights(tmp_path / "ours" / name) == weights(tmp_path / "theirs" / name) != {}


def test_what_a_killed_run_left_is_cleared_and_a_lost_state_is_reported(
    config, tmp_path, monkeypatch, caplog
):
    path, run = config("tok2vec", max_steps=3), tmp_path / "run"
    train_until(3, path, run, monkeypatch)
    for name in ("model-best", "model-last"):
        shutil.copytree(run / name, run / f".{name}.argmine-tmp/new")
        (run / f".{name}.argmine-lock").touch()
    (run / "model-last" / TRAINING_STATE).write_bytes(b"PK\x03\x04")
    with pytest.raises(ArgmineError, match="is damaged"):
        tools.train_config(path, run, resume=True)
    assert sorted(entry.name for entry in run.iterdir()) == ["model-best", "model-last"]
    (run / "model-last" / TRAINING_STATE).unlink()
    tools.train_config(path, run, resume=True)
    assert "the optimiser starts afresh" in caplog.text
    assert progress(run / "model-last")["step"] == 3


def test_spacys_own_way_of_going_on_learns_in_a_checkpoint_and_in_an_export(config, tmp_path):
    schedule = {**SCHEDULE, "total_steps": "${training.max_steps}"}
    tools.train_config(config("tok2vec", {**OURS, "learn_rate": schedule}), tmp_path / "run")
    tools.export(tmp_path / "run", tmp_path / "export", meta={})
    assert spacy.load(tmp_path / "export").resume_training().learn_rate == 0.001
    literal = {"training.optimizer.learn_rate.total_steps": 9}
    for nlp in (
        spacy.load(tmp_path / "export"),
        spacy.load(tmp_path / "run/model-best", config=literal),
    ):
        gold = nlp.make_doc(CORPUS[1].text)
        gold._.arguments = CORPUS[1]
        before = nlp.get_pipe("argument_linker").model.to_bytes()
        optimizer = nlp.resume_training()
        for _ in range(2):
            nlp.update([Example(nlp.make_doc(gold.text), gold)], sgd=optimizer)
        assert nlp.get_pipe("argument_linker").model.to_bytes() != before
