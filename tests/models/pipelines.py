"""Untrained pipelines, one for each way of supplying an encoder."""

import spacy

CNN = {
    "@architectures": "spacy.HashEmbedCNN.v2",
    "pretrained_vectors": None,
    "width": 32,
    "depth": 2,
    "embed_size": 500,
    "window_size": 1,
    "maxout_pieces": 2,
    "subword_features": True,
}
ENCODERS = ["embedded", "tok2vec", "paragraphs", "adapters", "transformer"]


def build(encoder, bert=None, *, linker=True, sides=False, linker_settings=(), **settings):
    nlp = spacy.blank("en")
    tok2vec = {"@architectures": "spacy.Tok2VecListener.v1", "width": 32}
    if encoder == "embedded":
        tok2vec = CNN
    elif encoder == "tok2vec":
        nlp.add_pipe("tok2vec", "encoder", config={"model": CNN})
    elif encoder in ("paragraphs", "adapters"):
        model = {"@architectures": "spacy-argmine.ParagraphEncoder.v1", "name": bert}
        model["adapter_rank"] = 4 * (encoder == "adapters")
        nlp.add_pipe("tok2vec", "encoder", config={"model": {**model, **settings}})
    else:
        model = {"name": bert, "get_spans": {"@misc": "spacy-argmine.BoundedSpans.v1"}}
        model["@architectures"] = "spacy-argmine.Transformer.v1"
        nlp.add_pipe("transformer", "encoder", config={"model": model})
        tok2vec = {
            "@architectures": "spacy-transformers.TransformerListener.v1",
            "pooling": {"@layers": "reduce_mean.v1"},
        }
    model = {"tok2vec": tok2vec, "width": 32, "dropout": 0.0}
    nlp.add_pipe("argument_tagger", config={"model": model, "relations": not linker})
    if linker:
        nlp.add_pipe(
            "argument_linker",
            config={"model": {**model, "pair_width": 16}, "sides": sides, **dict(linker_settings)},
        )
    nlp.add_pipe("argument_cleaner")
    return nlp
