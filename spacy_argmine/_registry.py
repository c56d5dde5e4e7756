"""spaCy's entry point: importing this registers every factory, function and extension.

Every `spacy.blank()` imports it, so it loads no weights and does not import `transformers`.
"""

from importlib import import_module

from ._doc import feedback, storage, topics

_MODULES = (
    "_doc.tokenizer",
    "_encoders.architecture",
    "_encoders.spans",
    "_encoders.words.architecture",
    "_models.calibrator",
    "_models.checker",
    "_models.cleaner",
    "_models.denials",
    "_models.detector.architecture",
    "_models.detector.pipe",
    "_models.distiller.architecture",
    "_models.distiller.pipe",
    "_models.embedder.architecture",
    "_models.embedder.borrowed",
    "_models.embedder.pipe",
    "_models.embedder.scorer",
    "_models.linker.architecture",
    "_models.linker.pipe",
    "_models.lstm_er.architecture",
    "_models.lstm_er.pipe",
    "_models.miner",
    "_models.pairs.bisequence.architecture",
    "_models.pairs.cross_encoder.architecture",
    "_models.pairs.pipe",
    "_models.paragraphs",
    "_models.parser.architecture",
    "_models.parser.pipe",
    "_models.parser.transition_pipe",
    "_models.role_giver",
    "_models.scorers",
    "_models.tagger.architecture",
    "_models.tagger.pipe",
    "_training.annotated_reader",
    "_training.batcher",
    "_training.checkpoints",
    "_training.length_batcher",
    "_training.noisy_reader",
    "_training.optimizer",
    "_training.pair_batcher",
    "_training.pair_reader",
    "_training.statement_batcher",
    "_training.transfer",
)
for _name in _MODULES:
    import_module(f".{_name}", __package__)

feedback.install_extensions()
storage.install_extensions()
topics.install_extensions()
