"""The spaCy config that suits a corpus."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from pathlib import Path
from typing import Any

from spacy.util import load_config_from_str
from thinc.api import Config

from .._defaults import EPOCHS
from .._encoders.pretrained import Pretrained, fetch_model
from .._errors import ArgmineError
from .._graph.graph import ArgumentGraph
from .._graph.scheme import Scheme
from .._loading import load

_ENCODER, _TAGGER, _LINKER = "argument_encoder", "argument_tagger", "argument_linker"
_ENGLISH = "sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
#: Not the multilingual MiniLM for sentences: from a small corpus it is slow to learn even spans.
_MULTILINGUAL = (
    "distilbert/distilbert-base-multilingual-cased@45c032ab32cc946ad88a166f7cb282f58c753c2e"
)
_BATCH_WORDS, _MIN_BATCHES = 600, 25
#: The share of links beyond their unit's first above which a corpus is taken to hold graphs.
_TREE_TOLERANCE = 0.01


@dataclass(frozen=True)
class Recipe:
    lang: str = "en"
    #: A name on the Hugging Face Hub, with an optional "@revision", or a folder.
    encoder: str | None = None
    start_from: str | None = None
    adapter_rank: int = 0
    decoder: str | None = None
    epochs: int = EPOCHS
    seed: int = 0
    scheme: Scheme | None = None


def make_config(recipe: Recipe, train: Sequence[ArgumentGraph], corpus: Path) -> Config:
    """`corpus` is the folder that holds train.spacy and dev.spacy."""
    template = Path(__file__).with_name("template.cfg").read_text(encoding="utf-8")
    config: Any = load_config_from_str(template)
    components, training = config["components"], config["training"]
    config["paths"].update({part: str(corpus / f"{part}.spacy") for part in ("train", "dev")})
    config["nlp"]["lang"], config["system"]["seed"] = recipe.lang, recipe.seed
    if recipe.start_from:
        _copy_models(config, recipe.start_from)
    else:
        _choose_encoder(config, recipe)
    if not any(graph.relations for graph in train):
        config["nlp"]["pipeline"].remove(_LINKER)
        del components[_LINKER]
        components[_TAGGER]["relations"] = True  # its tags then carry the stances
        training["score_weights"].update(c_f1_100=1.0, r_f1_100=0.0)
    else:
        components[_LINKER]["decoder"] = recipe.decoder or choose_decoder(train)
        if recipe.scheme is not None:
            labels = recipe.scheme.with_observed(train).to_dict()
            config["initialize"]["components"] = {_LINKER: {"labels": labels}}
    words = sum(len(graph.text.split()) for graph in train)
    size = max(min(round(_BATCH_WORDS * len(train) / words), len(train) // _MIN_BATCHES), 1)
    batches = ceil(len(train) / size)
    training["batcher"]["size"] = size
    training.update(eval_frequency=batches, max_steps=batches * recipe.epochs)
    training["optimizer"]["learn_rate"]["warmup_steps"] = ceil(batches * recipe.epochs / 12)
    return config


def choose_decoder(graphs: Sequence[ArgumentGraph]) -> str:
    links = sum(len(graph.relations) for graph in graphs)
    sources = sum(len({relation.source.id for relation in graph.relations}) for graph in graphs)
    return "graph" if links - sources > _TREE_TOLERANCE * links else "tree"


def _choose_encoder(config: Any, recipe: Recipe) -> None:
    from transformers import AutoModel  # slow to import

    name = recipe.encoder or (_ENGLISH if recipe.lang == "en" else _MULTILINGUAL)
    name, _, revision = (name, "", "") if Path(name).exists() else name.partition("@")
    fetched = fetch_model(AutoModel, Pretrained(name, revision or None, {})).config
    model = config["components"][_ENCODER]["model"]
    # An adapter fits only the weights that it was trained on, so their revision is always pinned.
    model.update(name=name, revision=revision or getattr(fetched, "_commit_hash", None))
    model["adapter_rank"] = recipe.adapter_rank
    model["max_pieces"] = min(model["max_pieces"], fetched.max_position_embeddings - 2)
    for dropout in ("attention_probs_dropout_prob", "attention_dropout"):
        if hasattr(fetched, dropout):  # slow on a CPU, for no gain
            model["transformer_config"] = {dropout: 0.0}
    for pipe in (_TAGGER, _LINKER):
        config["components"][pipe]["model"]["tok2vec"]["width"] = fetched.hidden_size
    if fetched.hidden_size > 512:
        config["training"]["optimizer"]["encoder_factor"] = 0.07


def _copy_models(config: Any, name: str) -> None:
    trained = load(name).config.interpolate()["components"]
    if not {_ENCODER, _TAGGER} <= trained.keys():
        raise ArgmineError(f"{name}: has no {_ENCODER} and {_TAGGER} to start from")
    listener = trained[_TAGGER]["model"]["tok2vec"]
    config["components"][_LINKER]["model"]["tok2vec"] = listener
    for pipe in trained.keys() & {_ENCODER, _TAGGER, _LINKER}:
        config["components"][pipe]["model"] = trained[pipe]["model"]
    config["paths"]["start_from"] = name
