"""The framings of configs/eger, shrunk to learn a few sentences quickly."""

from spacy.language import Language
from spacy.util import load_config, load_model_from_config
from thinc.api import fix_random_seed

from spacy_argmine._training.optimizer import make_adamw

from ..helpers import CORPUS, ROOT, examples

FRAMINGS = ["blcc", "bl", "parser", "transition-parser", "lstm-er", "ilp"]
_SMALL = {
    **dict.fromkeys(("width", "arc_width", "tree_width", "pair_width", "own_width"), 32),
    **dict.fromkeys(("dropout", "word_dropout"), 0.0),
    "entity_steps": 5,
    "sampling_decay": 15.0,
}


@Language.component("chain_syntax")
def chain_syntax(doc):
    """Each token depends on the one before it in its sentence."""
    for token in doc[1:]:
        if token.nbor(-1).text != ".":
            token.head = token.nbor(-1)
    for token in doc:
        token.dep_ = "ROOT" if token.head == token else "next"
    return doc


def _shrink(section):
    for key, value in section.items():
        if isinstance(value, dict):
            _shrink(value)
        elif key in _SMALL:
            section[key] = _SMALL[key]


def small_config(name, **overrides):
    config = load_config(ROOT / f"configs/eger/{name}.cfg", {"paths.vectors": None, **overrides})
    _shrink(config["components"])
    if name == "lstm-er":
        extractor = config["components"]["argument_extractor"]
        config["components"] = {
            "syntax": {"factory": "chain_syntax"},
            "argument_extractor": extractor,
        }
        config["nlp"]["pipeline"] = ["syntax", "argument_extractor"]
        config["training"]["frozen_components"] = ["syntax"]
    return config


def build(name, **overrides):
    return load_model_from_config(small_config(name, **overrides), auto_fill=True)


def train(nlp, graphs=CORPUS, steps=120):
    fix_random_seed(0)
    batch, optimizer = examples(nlp, graphs), make_adamw(0.01)
    nlp.initialize(lambda: batch, sgd=optimizer)
    for _ in range(steps):
        nlp.update(batch, sgd=optimizer, annotates=["syntax"])
    return nlp
