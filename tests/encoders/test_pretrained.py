"""Encoders from folders, and from a Hub that is only a function: no request leaves the process."""

import hashlib
import json
import logging
import re
import shutil
import time
from pathlib import Path

import httpx2
import huggingface_hub
import pytest
import spacy
import torch
from huggingface_hub import constants
from huggingface_hub.utils._http import default_client_factory
from safetensors.torch import load_file, save_file
from transformers import AutoModel, AutoModelForSequenceClassification

from spacy_argmine import ArgmineError
from spacy_argmine._encoders.pretrained import Pretrained, fetch_model, fetch_tokenizer, pin
from spacy_argmine._errors import EncoderUnavailable

from ..helpers import DATA, TRAMS, train
from ..models.pipelines import build
from ..pair_helpers import cross_encoder, scores_of, train_pairs

OLD, NEW = "a" * 40, "b" * 40


class Hub:
    """Has the model bees/bert, whose commits are folders."""

    def __init__(self, folder):
        self.commits, self.main, self.is_up, self.requests = {OLD: Path(folder)}, OLD, True, 0

    def __call__(self, request):
        self.requests += 1
        if not self.is_up:
            raise httpx2.ConnectError("no route to host")
        path = request.url.path
        if "bees/gated" in path:
            return self._error(401, "GatedRepo")
        if "bees/bert" not in path:
            return self._error(401, "RepoNotFound")
        if "/resolve/" not in path:
            return self._error(404, "EntryNotFound")
        revision, name = path.partition("/resolve/")[2].split("/", 1)
        commit = self.main if revision == "main" else revision
        if commit not in self.commits:
            return self._error(404, "RevisionNotFound")
        if not (file := self.commits[commit] / name).is_file():
            return self._error(404, "EntryNotFound")
        data = file.read_bytes()
        headers = {"X-Repo-Commit": commit, "ETag": hashlib.sha256(data).hexdigest()}
        return httpx2.Response(200, headers=headers, content=data)

    def _error(self, status, code):
        return httpx2.Response(status, headers={"X-Error-Code": code})


@pytest.fixture(autouse=True)
def hub(tiny_bert, tmp_path, monkeypatch):
    hub = Hub(tiny_bert)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(time, "sleep", lambda seconds: None)  # between retries
    huggingface_hub.set_client_factory(lambda: httpx2.Client(transport=httpx2.MockTransport(hub)))
    yield hub
    huggingface_hub.set_client_factory(default_client_factory)


@pytest.fixture
def bert(tiny_bert, tmp_path):
    return Path(shutil.copytree(tiny_bert, tmp_path / "bert"))


def change_weights(folder, change):
    weights = load_file(folder / "model.safetensors")
    changed = {name: change(tensor) for name, tensor in weights.items()}
    save_file(changed, folder / "model.safetensors", {"format": "pt"})


def fine_tune(folder):
    change_weights(folder, lambda tensor: tensor + 1e-4 * torch.randn_like(tensor))


def vectors(nlp):
    return nlp.get_pipe("encoder")(nlp.make_doc(TRAMS.text)).tensor


def failure(name, revision=None, kind=EncoderUnavailable, **overrides):
    with pytest.raises(kind) as caught:
        fetch_model(AutoModel, Pretrained(str(name), revision, overrides))
    assert "\n" not in str(caught.value) and str(name) in str(caught.value)
    return str(caught.value)


def test_pinning_gives_the_commit_or_the_folders_absolute_path(hub, bert, monkeypatch):
    assert pin(Pretrained("bees/bert", None, {})) == ("bees/bert", OLD, {})
    hub.is_up = False
    assert pin(Pretrained("bees/bert", "main", {})).revision == OLD
    monkeypatch.chdir(bert.parent)
    assert pin(Pretrained("bert", None, {})) == (str(bert.resolve()), None, {})


def test_adapters_keep_their_commit_when_the_branch_moves(hub, bert, tmp_path):
    nlp = train(build("adapters", "bees/bert"), steps=0)
    nlp.to_disk(tmp_path / "nlp")
    hub.requests = 0
    assert (vectors(spacy.load(tmp_path / "nlp")) == vectors(nlp)).all()
    assert hub.requests == 0
    fine_tune(bert)
    hub.commits[NEW], hub.main = bert, NEW
    shutil.rmtree(tmp_path / "cache")
    assert (vectors(spacy.load(tmp_path / "nlp")) == vectors(nlp)).all()
    with pytest.raises(ArgmineError, match="bees/bert is not the one that this model's adapters"):
        vectors(spacy.load(tmp_path / "nlp", config={"components.encoder.model.revision": NEW}))


def test_a_folder_is_found_from_anywhere_or_after_a_move_with_it(bert, tmp_path, monkeypatch):
    project = tmp_path / "project"
    shutil.copytree(bert, project / "small")
    monkeypatch.chdir(project)
    nlp = train(build("adapters", "small"), steps=0)
    nlp.to_disk(tmp_path / "nlp")
    monkeypatch.chdir(tmp_path)
    assert (vectors(spacy.load("nlp")) == vectors(nlp)).all()
    project.rename(tmp_path / "moved")
    with pytest.raises(EncoderUnavailable, match=r"project.small .* neither a folder nor"):
        vectors(spacy.load("nlp"))
    monkeypatch.chdir(tmp_path / "moved")
    assert (vectors(spacy.load(tmp_path / "nlp")) == vectors(nlp)).all()


@pytest.mark.parametrize("kind", ["paragraphs", "pairs"])
def test_a_changed_encoder_is_refused_but_not_a_copy_in_16_bits(kind, bert, tmp_path):
    if kind == "pairs":
        nlp, predict = train_pairs(model=cross_encoder(bert, adapter_rank=2), steps=0), scores_of
    else:
        nlp, predict = train(build("adapters", str(bert)), steps=0), vectors
    nlp.to_disk(tmp_path / "nlp")
    change_weights(bert, lambda tensor: tensor.bfloat16())
    assert len(predict(spacy.load(tmp_path / "nlp"))) == len(predict(nlp))
    fine_tune(bert)
    with pytest.raises(ArgmineError, match="is not the one"):
        predict(spacy.load(tmp_path / "nlp"))


def test_adapters_that_stored_no_sample_are_still_checked_for_shape(bert):
    config = AutoModel.from_pretrained(bert).config
    config.intermediate_size = 8
    AutoModel.from_config(config).save_pretrained(bert)
    overrides = {"components.encoder.model.name": str(bert)}
    with pytest.raises(ArgmineError, match="is not the one"):
        vectors(spacy.load(DATA / "v1" / "adapters" / "pipeline", config=overrides))


def test_layers_that_a_model_lacks_start_the_same_each_time(tiny_bert):
    """Adapters may sit on them, as on RoBERTa's classification head."""
    source = Pretrained(tiny_bert, None, {})
    first = fetch_model(AutoModelForSequenceClassification, source)
    torch.rand(1)
    second = fetch_model(AutoModelForSequenceClassification, source)
    assert torch.equal(first.classifier.weight, second.classifier.weight)


def test_a_first_download_does_not_report_the_layers_that_the_files_lack(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("transformers"), "propagate", True)
    fetch_model(AutoModelForSequenceClassification, Pretrained("bees/bert", None, {}))
    assert "classifier" not in caplog.text


def test_each_failure_has_its_own_message(hub, tmp_path, monkeypatch):
    assert "check the spelling" in failure("bees/brt")
    assert "it is gated" in failure("bees/gated")
    assert "has no revision v9" in failure("bees/bert", "v9")
    assert "neither a folder nor" in failure(tmp_path / "absent")
    assert "has no config.json" in failure(tmp_path)
    hub.is_up = False
    assert "cannot be reached (no route to host)" in failure("bees/bert")
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    huggingface_hub.set_client_factory(
        lambda: httpx2.Client(
            transport=httpx2.MockTransport(hub), event_hooks=default_client_factory().event_hooks
        )
    )
    assert "HF_HUB_OFFLINE is set" in failure("bees/bert")


def test_a_network_that_fails_halfway_is_not_taken_for_a_missing_file(hub):
    source = pin(Pretrained("bees/bert", None, {}))
    hub.is_up = False
    assert "cannot be reached" in failure("bees/bert")
    hub.is_up = True
    model = fetch_model(AutoModel, source)
    hub.is_up = False
    with pytest.raises(EncoderUnavailable, match="cannot be reached"):
        fetch_tokenizer(source, model, 64)


def test_pickled_weights_are_read_only_when_asked(hub, bert):
    torch.save(load_file(bert / "model.safetensors"), bert / "pytorch_model.bin")
    (bert / "model.safetensors").unlink()
    hub.commits[OLD] = bert
    assert "set use_safetensors to false" in failure(bert)
    assert "set use_safetensors to false" in failure("bees/bert")
    asked = Pretrained(str(bert), None, {"use_safetensors": False})
    assert fetch_model(AutoModel, asked).config.hidden_size == 32


def test_a_models_own_code_is_never_run(bert, tmp_path):
    (bert / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    classes = {"AutoConfig": "own.Config", "AutoModel": "own.Model"}
    (bert / "config.json").write_text(json.dumps({"model_type": "own", "auto_map": classes}))
    assert "needs code of its own" in failure(bert)
    for setting in ({"trust_remote_code": True}, {"attn_implementation": "bees/kernel"}):
        assert "asks for remote code" in failure(bert, kind=ArgmineError, **setting)
    assert not (tmp_path / "ran").exists()


def test_damaged_weights_and_a_missing_tokenizer_are_named(bert):
    for file in bert.glob("tokenizer*"):
        file.unlink()
    with pytest.raises(EncoderUnavailable, match="lacks its tokenizer's files"):
        train(build("adapters", str(bert)), steps=0)
    (bert / "model.safetensors").write_bytes(b"version https://git-lfs")
    assert re.search("cannot be loaded: .*header", failure(bert))
