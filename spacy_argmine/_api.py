"""The public names."""

from . import _registry  # noqa: F401
from ._corpus import read_corpus, write_corpus
from ._errors import ArgmineError
from ._feedback.checklist import Check, Quote
from ._feedback.feedback import Feedback
from ._feedback.remarks import Remark
from ._feedback.revision import Revision
from ._feedback.wording import WORDING
from ._formats.graphml import to_networkx
from ._graph.findings import Finding
from ._graph.graph import ArgumentGraph
from ._graph.points import BriefPoint, KeyPoint, Quotation
from ._graph.units import Passage, Point, Relation, Unit
from ._io.texts import Text
from ._loading import load
from ._models.calibrator import ArgumentCalibrator
from ._models.checker import ArgumentChecker
from ._models.detector.pipe import ArgumentDetector
from ._models.distiller.pipe import ArgumentDistiller
from ._models.embedder.pipe import ArgumentEmbedder
from ._models.linker.pipe import ArgumentLinker
from ._models.lstm_er.pipe import ArgumentExtractor
from ._models.miner import ArgumentMiner
from ._models.pairs.pipe import ArgumentPairClassifier
from ._models.parser.pipe import ArgumentParser
from ._models.parser.transition_pipe import ArgumentTransitionParser
from ._models.tagger.pipe import ArgumentTagger
from ._server.serving import create_app, serve
from ._tasks.briefing import brief
from ._tasks.checking import agree, check
from ._tasks.classifying import classify
from ._tasks.corpora import convert, split, vote
from ._tasks.feedback import ClassFeedback, class_feedback, feedback
from ._tasks.mining import mine
from ._tasks.points import points
from ._tasks.ranking import rank
from ._tasks.reading import read_texts
from ._tasks.scoring import evaluate, score
from ._tasks.sweeping import sweep
from ._tasks.training import Training, calibrate, train
from ._views.report import render

__all__ = [
    "WORDING",
    "ArgmineError",
    "ArgumentCalibrator",
    "ArgumentChecker",
    "ArgumentDetector",
    "ArgumentDistiller",
    "ArgumentEmbedder",
    "ArgumentExtractor",
    "ArgumentGraph",
    "ArgumentLinker",
    "ArgumentMiner",
    "ArgumentPairClassifier",
    "ArgumentParser",
    "ArgumentTagger",
    "ArgumentTransitionParser",
    "BriefPoint",
    "Check",
    "ClassFeedback",
    "Feedback",
    "Finding",
    "KeyPoint",
    "Passage",
    "Point",
    "Quotation",
    "Quote",
    "Relation",
    "Remark",
    "Revision",
    "Text",
    "Training",
    "Unit",
    "agree",
    "brief",
    "calibrate",
    "check",
    "class_feedback",
    "classify",
    "convert",
    "create_app",
    "evaluate",
    "feedback",
    "load",
    "mine",
    "points",
    "rank",
    "read_corpus",
    "read_texts",
    "render",
    "score",
    "serve",
    "split",
    "sweep",
    "to_networkx",
    "train",
    "vote",
    "write_corpus",
]
