"""Statements written for these tests, and an embedder that has learnt them by heart."""

import spacy
from spacy.training import Example
from thinc.api import fix_random_seed

from spacy_argmine._doc.docs import annotated_doc
from spacy_argmine._graph.pairs import Pair
from spacy_argmine._graph.statements import Statement, statement_graph

from .pair_helpers import ZOOS, with_topic

CAGES = ["Cages make animals ill.", "Bears go mad in small pens.", "Apes suffer behind glass."]
SPECIES = ["Breeding saves species.", "Rare frogs survive thanks to keepers."]
NOTICE = "The gate opens at nine."
STATEMENTS = [
    *(
        Statement(
            Pair(ZOOS, text, {"pro": pro, "neutral": 0, "quality": 1 - n / 3}), (name,), (), not n
        )
        for name, pro, texts in (("cages", 1, CAGES), ("species", 0, SPECIES))
        for n, text in enumerate(texts)
    ),
    Statement(Pair(ZOOS, NOTICE, {"neutral": 1, "quality": 0}), ()),
]


def statement_examples(nlp, statements=STATEMENTS, **about):
    return [
        Example(
            with_topic(nlp, each.pair.text, each.pair.topic),
            annotated_doc(nlp, statement_graph(each, **about)),
        )
        for each in statements
    ]


def train_embedder(bert, statements=STATEMENTS, steps=60, **settings):
    fix_random_seed(0)
    nlp = spacy.blank("en")
    model = {"@architectures": "spacy-argmine.Embedder.v1", "name": bert, **settings}
    model["transformer_config"] = {"hidden_dropout_prob": 0, "attention_probs_dropout_prob": 0}
    nlp.add_pipe("argument_embedder", config={"model": model, "restate_topic": True})
    batch = statement_examples(nlp, statements)
    optimizer = spacy.registry.optimizers.get("spacy-argmine.AdamW.v1")(0.005, encoder_factor=1.0)
    nlp.initialize(lambda: batch, sgd=optimizer)
    for _ in range(steps):
        nlp.update(batch, sgd=optimizer)
    return nlp
