"""Untrained encoders of a few thousand weights."""

import json

import torch
from transformers import AutoConfig, AutoModel

from spacy_argmine._encoders.adapters import linear_shapes
from spacy_argmine._encoders.hf import without_pooler
from spacy_argmine._encoders.module import Encoder, EncoderInputs

SIZES = {"hidden_size": 16, "intermediate_size": 32, "num_attention_heads": 2}
STILL = {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}


def make_encoder(kind="bert", rank=0, config=STILL, **settings):
    torch.manual_seed(0)
    config = AutoConfig.for_model(kind, vocab_size=50, num_hidden_layers=2, **SIZES, **config)
    transformer = without_pooler(AutoModel.from_config(config)).eval()
    for weights in transformer.parameters():
        weights.data.normal_(std=0.3)
    encoder = Encoder(
        config=json.dumps(config.to_dict()),
        mask_id=None,
        piece_dropout=0,
        freeze_embeddings=True,
        adapter_rank=rank,
        adapted=linear_shapes(transformer) if rank else None,
        transformer=transformer,
        **settings,
    ).eval()
    for weights in encoder.adapters.parameters():
        weights.data.normal_(std=0.3)
    return encoder


def inputs(sizes):
    """Windows of these sizes, in which each piece is a token."""
    pieces = torch.randint(2, 50, (sum(sizes),))
    ranges = torch.arange(len(pieces))[:, None] + torch.tensor([0, 1])
    return EncoderInputs(pieces, pieces > 0, torch.tensor(sizes), ranges)


def gradients(encoder, vectors):
    """Of all the weights that learn, as one vector, for a fixed gradient on `vectors`."""
    encoder.zero_grad()
    vectors.backward(torch.arange(vectors.numel(), device=vectors.device).sin().view_as(vectors))
    return torch.cat([p.grad.flatten() for p in encoder.parameters() if p.requires_grad])


def distance(found, wanted):
    """Relative to the norm of `wanted`."""
    return ((found - wanted).norm() / wanted.norm()).item()
