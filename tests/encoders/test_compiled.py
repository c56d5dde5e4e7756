import os
import subprocess
import sys

import numpy as np
import spacy
import torch
from transformers import AutoConfig, AutoModel

import spacy_argmine
from spacy_argmine._encoders import compiled
from spacy_argmine._encoders.hf import layer_of

from ..helpers import TRAMS, examples, train
from ..models.pipelines import build
from .tiny import SIZES


@torch.no_grad()
def test_int8_products_stay_close_and_are_the_same_on_any_cpu(monkeypatch):
    torch.manual_seed(0)
    config = AutoConfig.for_model("bert", vocab_size=50, num_hidden_layers=2, **SIZES)
    weights = AutoModel.from_config(config).state_dict()
    for tensor in weights.values():
        tensor.normal_(std=0.3)
    pieces = torch.randint(2, 50, (40,))

    def run(**options):
        return compiled.Compiled(config.to_dict(), weights, **options)(pieces, [9, 1, 30])

    quantised = run(int8=True)
    assert 1e-5 < (quantised - run()).abs().max() < 0.02
    monkeypatch.setattr(compiled, "has_vnni", lambda: False)
    assert torch.allclose(run(int8=True), quantised, atol=1e-6)
    assert 1e-5 < (run(int8=True, reduce_range=True) - run()).abs().max() < 0.04


def test_a_loaded_pipeline_trains_on_and_predicts_with_its_new_weights(tiny_bert, tmp_path):
    def vectors(pipeline):
        return pipeline.get_pipe("encoder")(pipeline.make_doc(TRAMS.text)).tensor

    train(build("paragraphs", tiny_bert), steps=0).to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    before = vectors(nlp)
    nlp.update(examples(nlp), sgd=False)
    assert np.array_equal(vectors(nlp), before)
    nlp.get_pipe("encoder").finish_update(nlp.create_optimizer())
    nlp.to_disk(tmp_path)
    assert not np.allclose(vectors(nlp), before)
    assert np.array_equal(vectors(nlp), vectors(spacy.load(tmp_path)))


def test_a_first_result_imports_no_transformer_model_and_leaves_no_telemetry(tmp_path):
    program = """
import sys, spacy
assert spacy.load("spacy_argmine")("Fees should go, as they deter the poor.")._.arguments.units
assert "transformers.modeling_utils" not in sys.modules
"""
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("ORT_", "XDG_"))}
    subprocess.run([sys.executable, "-c", program], env={**kept, "HOME": str(tmp_path)}, check=True)
    assert list(tmp_path.iterdir()) == []


def test_frozen_layers_and_another_dropout_hold_for_stored_weights():
    prefix = "components.argument_encoder.model"
    settings = {"frozen_layers": 2, "transformer_config.attention_probs_dropout_prob": 0.25}
    nlp = spacy_argmine.load("essays", config={f"{prefix}.{k}": v for k, v in settings.items()})
    nlp.update(examples(nlp), sgd=False)
    module = nlp.get_pipe("argument_encoder").model.shims[0].module
    learning = {layer_of(name) for name, p in module.named_parameters() if p.grad is not None}
    assert (learning, module.config["attention_probs_dropout_prob"]) == ({2, 3, 4, 5}, 0.25)
