"""Small labelled pairs, written for these tests."""

import spacy
from spacy.training import Example
from thinc.api import fix_random_seed

from spacy_argmine._doc.docs import annotated_doc
from spacy_argmine._graph.pairs import Pair, graph_of

ZOOS, TRAMS = "We should close zoos", "We should build trams"
PAIRS = [
    Pair(ZOOS, "Cages make animals ill.", {"claim": 1, "evidence": 0}),
    Pair(ZOOS, "A survey found pacing in most bears.", {"claim": 0, "evidence": 1}),
    Pair(ZOOS, "The gate opens at nine.", {"claim": 0, "evidence": 0}),
    Pair(TRAMS, "Rails keep the air clean.", {"claim": 1}),
    Pair(TRAMS, "Counts showed fewer cars.", {"evidence": 1}),
    Pair(TRAMS, "My aunt likes tea.", {"claim": 0, "evidence": 0}),
]
SMALL = {
    "@architectures": "spacy-argmine.BiSequence.v1",
    "rnn_width": 16,
    "filters": 8,
    "dropout": 0.0,
}


def cross_encoder(bert, **settings):
    return {"@architectures": "spacy-argmine.CrossEncoder.v1", "name": str(bert), **settings}


def with_topic(nlp, text, topic=ZOOS):
    doc = nlp.make_doc(text)
    doc._.topic = topic
    return doc


def pair_examples(nlp, pairs):
    return [
        Example(with_topic(nlp, p.text, p.topic), annotated_doc(nlp, graph_of(p))) for p in pairs
    ]


def train_pairs(pairs=PAIRS, model=SMALL, steps=40, rate=0.01, nlp=None, **settings):
    fix_random_seed(0)
    nlp = nlp or spacy.blank("en")
    nlp.add_pipe("argument_pair_classifier", config={"model": model, **settings})
    batch = pair_examples(nlp, pairs)
    optimizer = spacy.registry.optimizers.get("spacy-argmine.AdamW.v1")(rate, encoder_factor=1.0)
    nlp.initialize(lambda: batch, sgd=optimizer)
    for _ in range(steps):
        nlp.update(batch, sgd=optimizer)
    return nlp


def scores_of(nlp, pairs=PAIRS):
    docs = nlp.pipe(with_topic(nlp, pair.text, pair.topic) for pair in pairs)
    return [doc._.argument_scores for doc in docs]


def assert_learnt(nlp, pairs=PAIRS):
    for pair, scores in zip(pairs, scores_of(nlp, pairs), strict=True):
        assert {label: round(scores[label]) for label in pair.scores} == pair.scores
