"""The spaCy config that suits a corpus."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import ceil
from pathlib import Path
from typing import Any

from spacy.util import load_config_from_str
from thinc.api import Config

from .._defaults import EPOCHS
from .._encoders.hf import longest_input, width_of
from .._encoders.hub import Pretrained, fetch_model, pin
from .._errors import ArgmineError
from .._graph.graph import ArgumentGraph
from .._graph.pairs import pairs_of
from .._graph.scheme import Scheme
from .._loading import load, locate
from .pair_batcher import make_pair_batcher

_ENCODER, _TAGGER, _LINKER = "argument_encoder", "argument_tagger", "argument_linker"
_CLASSIFIER = "argument_pair_classifier"
_ENGLISH = "sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
_ENGLISH_RANKER = "cross-encoder/ms-marco-MiniLM-L6-v2@233902d25c440f23af6f7d6e94d2946bac0bee0a"
#: Not the multilingual MiniLM for sentences: from a small corpus it is slow to learn even spans.
_MULTILINGUAL = (
    "distilbert/distilbert-base-multilingual-cased@45c032ab32cc946ad88a166f7cb282f58c753c2e"
)
_BATCH_WORDS, _MIN_BATCHES, _MIN_PAIRS = 600, 25, 4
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
    template = Path(__file__).with_name("pairs.cfg" if holds_pairs(train) else "template.cfg")
    config: Any = load_config_from_str(template.read_text(encoding="utf-8"))
    config["paths"].update({split: str(corpus / f"{split}.spacy") for split in ("train", "dev")})
    config["nlp"]["lang"], config["system"]["seed"] = recipe.lang, recipe.seed
    batches = (_fit_pairs if holds_pairs(train) else _fit_graphs)(config, recipe, train)
    training = config["training"]
    training.update(eval_frequency=batches, max_steps=batches * recipe.epochs)
    training["optimizer"]["learn_rate"]["warmup_steps"] = ceil(batches * recipe.epochs / 12)
    return config


def holds_pairs(graphs: Iterable[ArgumentGraph]) -> bool:
    return any(graph.topic for graph in graphs)


def _fit_graphs(config: Any, recipe: Recipe, train: Sequence[ArgumentGraph]) -> int:
    """Change the template to suit the corpus, and give the number of batches in an epoch."""
    if not any(graph.units for graph in train):
        raise ArgmineError("the training documents hold no units")
    components, training = config["components"], config["training"]
    if recipe.start_from:
        trained = _copy_models(config, recipe.start_from, [_ENCODER, _TAGGER])
        if _LINKER not in trained:
            components[_LINKER]["model"]["tok2vec"] = trained[_TAGGER]["model"]["tok2vec"]
    else:
        width = _choose_encoder(config, _ENCODER, recipe, _ENGLISH)
        for pipe in (_TAGGER, _LINKER):
            components[pipe]["model"]["tok2vec"]["width"] = width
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
    training["batcher"]["size"] = size
    return ceil(len(train) / size)


def _fit_pairs(config: Any, recipe: Recipe, train: Sequence[ArgumentGraph]) -> int:
    """As `_fit_graphs`."""
    if not (pairs := list(pairs_of(train))):
        raise ArgmineError("the training documents hold no labelled pairs")
    if recipe.decoder or recipe.scheme is not None:
        raise ArgmineError("the corpus holds pairs, and `decoder` and `scheme` are for graphs")
    model = config["components"][_CLASSIFIER]["model"]
    if recipe.start_from:
        trained = _copy_models(config, recipe.start_from, [_CLASSIFIER])
        if trained[_CLASSIFIER]["model"]["@architectures"] != model["@architectures"]:
            raise ArgmineError(f"{recipe.start_from}: has no cross-encoder to start from")
    else:
        _choose_encoder(config, _CLASSIFIER, recipe, _ENGLISH_RANKER)
        if recipe.lang == "en" and not recipe.encoder:
            model["start_from"] = {"LABEL_0": 0.25}  # each label starts as relevance to the topic
    batcher = config["training"]["batcher"]
    drawn = len(make_pair_batcher(1, negatives=batcher["negatives"]).epoch(pairs))
    batcher["size"] = max(min(batcher["size"], drawn // _MIN_BATCHES), _MIN_PAIRS)
    return ceil(drawn / batcher["size"])


def choose_decoder(graphs: Sequence[ArgumentGraph]) -> str:
    links = sum(len(graph.relations) for graph in graphs)
    sources = sum(len({relation.source.id for relation in graph.relations}) for graph in graphs)
    return "graph" if links - sources > _TREE_TOLERANCE * links else "tree"


def _choose_encoder(config: Any, pipe: str, recipe: Recipe, english: str) -> int:
    """Gives its width."""
    from transformers import AutoModel  # slow to import

    name = recipe.encoder or (english if recipe.lang == "en" else _MULTILINGUAL)
    name, _, revision = (name, "", "") if Path(name).exists() else name.partition("@")
    # An adapter fits only the weights that it was trained on, so their revision is always pinned.
    source = pin(Pretrained(name, revision or None, {}))
    fetched = fetch_model(AutoModel, source)
    model = config["components"][pipe]["model"]
    model.update(name=source.name, revision=source.revision, adapter_rank=recipe.adapter_rank)
    model["max_pieces"] = min(model["max_pieces"], longest_input(fetched))
    for dropout in ("attention_probs_dropout_prob", "attention_dropout"):
        if hasattr(fetched.config, dropout):  # slow on a CPU, for no gain
            model["transformer_config"] = {dropout: 0.0}
    if (width := width_of(fetched.config.to_dict())) > 512:
        config["training"]["optimizer"]["encoder_factor"] = 0.07
    return width


def _copy_models(config: Any, name: str, needed: Sequence[str]) -> dict[str, Any]:
    """Gives the components of the pipeline `name`."""
    trained = dict(load(name).config.interpolate()["components"])
    if not set(needed) <= trained.keys():
        raise ArgmineError(f"{name}: has no {' and '.join(needed)} to start from")
    for pipe, own in config["components"].items():
        if "model" in own and pipe in trained:
            own["model"] = trained[pipe]["model"]
    is_folder = locate(name) == Path(name)
    config["paths"]["start_from"] = str(Path(name).resolve()) if is_folder else name
    return trained
