import json
import os
import subprocess
import sys

import numpy as np
import pytest
import spacy
import torch
from transformers import AutoConfig, AutoModel

from spacy_argmine._encoders import compiled
from spacy_argmine._encoders.adapters import linear_shapes
from spacy_argmine._encoders.module import Encoder, EncoderInputs, without_pooler

from ..helpers import TRAMS, examples, train
from ..models.pipelines import build

SIZES = {"hidden_size": 16, "intermediate_size": 32, "num_attention_heads": 2}


def inputs(*windows):
    pieces = torch.cat(windows)
    ranges = torch.stack([torch.arange(len(pieces)), torch.arange(len(pieces)) + 1], dim=1)
    return EncoderInputs(pieces, pieces > 0, torch.tensor(list(map(len, windows))), ranges)


@pytest.mark.parametrize("kind", ["bert", "roberta", "xlm-roberta", "camembert", "distilbert"])
@pytest.mark.parametrize("rank", [0, 2])
@torch.no_grad()
def test_prediction_gives_the_vectors_of_hugging_faces_model(kind, rank):
    torch.manual_seed(0)
    config = AutoConfig.for_model(kind, vocab_size=50, num_hidden_layers=2, **SIZES)
    transformer = without_pooler(AutoModel.from_config(config)).eval()
    encoder = Encoder(
        config=json.dumps(config.to_dict()),
        mask_id=None,
        piece_dropout=0,
        freeze_embeddings=True,
        adapter_rank=rank,
        adapted=linear_shapes(transformer) if rank else None,
        transformer=transformer,
    ).eval()
    for weights in {*encoder.parameters(), *transformer.parameters()}:
        weights.normal_(std=0.3)
    windows = [torch.randint(2, 50, (length,)) for length in (9, 1, 30)]
    found = encoder(batch := inputs(*windows))
    assert (encoder._compiled is None) == (kind == "distilbert")
    wanted = torch.cat([transformer(window[None]).last_hidden_state[0] for window in windows])
    assert torch.allclose(found, wanted, atol=1e-4)
    assert torch.allclose(encoder._run_in_torch(batch), wanted, atol=1e-4)
    with torch.autocast("cpu", torch.bfloat16):
        assert torch.allclose(encoder._run_in_torch(batch), wanted, atol=0.05)
    if encoder._compiled:
        assert torch.equal(found[:9], encoder(inputs(windows[0])))


@torch.no_grad()
def test_int8_products_stay_close_and_are_the_same_on_any_cpu(monkeypatch):
    torch.manual_seed(0)
    config = AutoConfig.for_model("bert", vocab_size=50, num_hidden_layers=2, **SIZES)
    weights = AutoModel.from_config(config).state_dict()
    for tensor in weights.values():
        tensor.normal_(std=0.3)
    windows = [torch.randint(2, 50, (length,)) for length in (9, 1, 30)]

    def run(**options):
        return compiled.Compiled(config.to_dict(), weights, **options)(windows)

    rounded = run(int8=True)
    assert 1e-5 < (rounded - run()).abs().max() < 0.02
    monkeypatch.setattr(compiled, "has_vnni", lambda: False)
    assert torch.allclose(run(int8=True), rounded, atol=1e-6)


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
