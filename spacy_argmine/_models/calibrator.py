"""`argument_calibrator`: turns scores into probabilities, and hides what is unsure."""

from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc

from .._bridge import FORMAT_VERSION, check_version
from .._doc.storage import set_graph, stored_graph
from .._graph.confidence import check_min_score, sure_part
from .._metrics.calibration import Weights, calibrated


@Language.factory("argument_calibrator", default_config={"min_score": 0.0})
def make_calibrator(nlp: Language, name: str, min_score: float) -> "ArgumentCalibrator":
    """Until `argmine calibrate` has fitted it, it leaves scores as they are."""
    check_min_score(min_score)
    return ArgumentCalibrator(name, min_score)


class ArgumentCalibrator(Pipe):
    """The pipe `argument_calibrator`, which makes scores probabilities and hides the unsure."""

    def __init__(self, name: str, min_score: float) -> None:
        self.name = name
        self.min_score = min_score
        self.weights: Weights = {}

    def __call__(self, doc: Doc) -> Doc:
        if (graph := stored_graph(doc)).units:
            set_graph(doc, sure_part(calibrated(graph, self.weights), self.min_score))
        return doc

    def to_bytes(self, **_: Any) -> bytes:
        return str(srsly.json_dumps({"version": FORMAT_VERSION, "weights": self.weights})).encode()

    def from_bytes(self, data: bytes, **_: Any) -> "ArgumentCalibrator":
        stored: Any = srsly.json_loads(data)
        check_version(stored)
        self.weights = stored["weights"]
        return self

    def to_disk(self, path: str | Path, **_: Any) -> None:
        Path(path).mkdir(exist_ok=True)
        Path(path, "cfg").write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, **_: Any) -> "ArgumentCalibrator":
        return self.from_bytes(Path(path, "cfg").read_bytes())
