"""`argument_detector`: judges whether a text argues, and where its thesis stands."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model
from torch import Tensor

from .._annotations import features
from .._annotations.layout import Gap, Layout, get_layout
from .._architectures.bridge import Batch, as_tensors, initialize_head
from .._graph.graph import ArgumentGraph
from .._nn.detector import DetectorInputs, DetectorScores
from .base import DEFAULT_TOK2VEC, GraphPipe


@Language.factory(
    "argument_detector",
    default_config={
        "model": {"@architectures": "spacy-argmine.Detector.v1", "tok2vec": DEFAULT_TOK2VEC},
        "thesis_label": "MajorClaim",
        "loss_weight": 2.0,
    },
)
def make_detector(
    nlp: Language, name: str, model: Model[Any, Any], thesis_label: str, loss_weight: float
) -> "ArgumentDetector":
    detector = ArgumentDetector(nlp.vocab, model, name, None)
    detector.thesis_label, detector.loss_weight = thesis_label, loss_weight
    return detector


class ArgumentDetector(GraphPipe):
    thesis_label: str
    loss_weight: float

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        initialize_head(self.model, self._sample(), feature_sizes=features.UNIT_FEATURES)

    def predict(self, docs: Iterable[Doc]) -> None:
        pass

    def set_annotations(self, docs: Iterable[Doc], scores: Any) -> None:
        pass

    def _prepare_update(
        self, docs: list[Doc], golds: list[ArgumentGraph | None]
    ) -> tuple[Batch, Callable[[DetectorScores], Tensor]]:
        layouts = [get_layout(doc) for doc in docs]
        texts = [(layout, gold) for layout, gold in zip(layouts, golds, strict=True) if len(layout)]

        def get_loss(scores: DetectorScores) -> Tensor:
            argues = [bool(gold and gold.units) for _, gold in texts]
            theses = np.concatenate([self._thesis_sentences(*text) for text in texts])
            known = torch.tensor(
                [gold is not None for _, gold in texts], device=scores.votes.device
            )
            targets = (torch.as_tensor(values).to(scores.votes) for values in (argues, theses))
            return self.loss_weight * scores.loss(*targets, known=known)

        return Batch(docs, _inputs(layouts)), get_loss

    def _thesis_sentences(self, layout: Layout, gold: ArgumentGraph | None) -> Any:
        """For each sentence, whether the middle of a thesis lies in it."""
        numbers = layout.numbers(Gap.SENTENCE)
        found = np.zeros(numbers[-1] + 1, dtype=bool)
        for unit in gold.units if gold else ():
            start, end = layout.locate(unit)
            if unit.label == self.thesis_label and start < end:
                found[numbers[(start + end) // 2]] = True
        return found


def _inputs(layouts: Sequence[Layout]) -> DetectorInputs | None:
    sentences, columns = [], []
    words = 0
    for layout in filter(len, layouts):
        ranges = np.array(layout.ranges(Gap.SENTENCE))
        sentences.append(ranges + words)
        columns.append(features.unit_features(layout, ranges))
        words += len(layout)
    if not sentences:
        return None
    return as_tensors(
        DetectorInputs,
        sentences=np.concatenate(sentences),
        features=np.concatenate(columns),
        lengths=list(map(len, sentences)),
    )
