"""`argument_detector`: judges whether a text argues, and where its thesis stands."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch
from thinc.api import Model
from torch import Tensor

from ..._bridge import Batch, as_tensors, initialize_head
from ..._decoding.structure import Floats
from ..._doc import features
from ..._doc.layout import Gap, Layout, get_layout
from ..._doc.storage import set_graph, stored_graph
from ..._graph.editing import with_units
from ..._graph.graph import ArgumentGraph
from ..._graph.units import CERTAIN, Unit, predicted_score
from ..._metrics.calibration import log_odds, logistic, platt
from ..base import DEFAULT_TOK2VEC, GraphPipe
from .module import DetectorInputs, DetectorScores
from .votes import VOTES, ThesisVotes

#: In log-odds.
_LEAST_FOR_A_NEW_UNIT = -1.0


class Judgement(NamedTuple):
    #: That the text argues: the model's log-odds, and those of the tagger's surest unit.
    evidence: list[float]
    #: For each word, the log-odds that its sentence states the thesis.
    theses: Floats


@Language.factory(
    "argument_detector",
    assigns=["doc.spans", "doc._.arguments"],
    default_config={
        "model": {"@architectures": "spacy-argmine.Detector.v1", "tok2vec": DEFAULT_TOK2VEC},
        "thesis_label": "MajorClaim",
        "threshold": 0.5,
        "loss_weight": 2.0,
    },
)
def make_detector(
    nlp: Language,
    name: str,
    model: Model[Any, Any],
    thesis_label: str,
    threshold: float,
    loss_weight: float,
) -> "ArgumentDetector":
    """A text that is less likely than `threshold` to argue loses its units."""
    detector = ArgumentDetector(nlp.vocab, model, name, None)
    detector.thesis_label, detector.loss_weight = thesis_label, loss_weight
    detector.threshold, detector.cfg["calibration"] = threshold, [0.0, 1.0, 0.0]
    return detector


class ArgumentDetector(GraphPipe):
    """The pipe `argument_detector`, which stands between a tagger and a linker.

    It sets `doc._.arguments.argues`, takes the units off a text that does not argue, and tells the
    linker which sentences state the thesis.
    """

    thesis_label: str
    threshold: float
    loss_weight: float

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        initialize_head(self.model, self._sample(), feature_sizes=features.UNIT_FEATURES)

    def predict(self, docs: Iterable[Doc]) -> list[Judgement | None]:
        """None for a Doc without words."""
        docs = list(docs)
        layouts = [get_layout(doc) for doc in docs]
        if (inputs := _inputs(layouts)) is None:
            return [None for _ in docs]
        scores = self.model.predict(Batch(docs, inputs))
        rows = zip(scores.argues.tolist(), scores.theses.float().cpu().numpy(), strict=True)
        return [
            _judgement(*next(rows), layout, stored_graph(doc)) if len(layout) else None
            for doc, layout in zip(docs, layouts, strict=True)
        ]

    def set_annotations(self, docs: Iterable[Doc], scores: Sequence[Any]) -> None:
        for doc, judgement in zip(docs, scores, strict=True):
            graph = stored_graph(doc)
            if judgement is None:
                set_graph(doc, graph._replace(argues=0.0))
                continue
            VOTES[doc] = ThesisVotes(self.thesis_label, judgement.theses)
            argues = predicted_score(logistic(self.cfg["calibration"], judgement.evidence))
            if any(unit.score == CERTAIN for unit in graph.units):  # a person has marked them
                set_graph(doc, graph._replace(argues=argues))
            elif argues < self.threshold:
                set_graph(doc, with_units(graph, {}, argues=argues))
            else:
                units = [*graph.units, *self._missed(get_layout(doc), graph, judgement.theses)]
                set_graph(doc, graph._replace(units=units, argues=argues))

    def calibrate(self, docs: Iterable[Doc], golds: Sequence[ArgumentGraph]) -> None:
        """Fit `argues` on Docs that the earlier pipes have read, as if half of all texts argued."""
        judgements = (found for batch in minibatch(docs, 16) for found in self.predict(batch))
        judged = [(j.evidence, bool(gold)) for j, gold in zip(judgements, golds, strict=True) if j]
        rows, argues = [row for row, _ in judged], [argues for _, argues in judged]
        weights = platt(rows, argues, balanced=True)
        if weights and weights[2] < 0:  # by chance: a surer unit never speaks against arguing
            weights = [*platt([row[:1] for row in rows], argues, balanced=True), 0.0]
        self.cfg["calibration"] = weights or self.cfg["calibration"]

    def _missed(self, layout: Layout, graph: ArgumentGraph, theses: Floats) -> Iterator[Unit]:
        """The likeliest thesis sentence, if the tagger found nothing there and it is needed."""
        best = int(theses.argmax())
        start, end = layout.ranges(Gap.SENTENCE)[layout.numbers(Gap.SENTENCE)[best]]
        while end - start > 1 and not any(map(str.isalnum, layout.words[end - 1])):
            end -= 1
        first, last = layout.offsets(start, end)
        is_free = not any(unit.start < last and first < unit.end for unit in graph.units)
        if is_free and (theses[best] > _LEAST_FOR_A_NEW_UNIT or not graph.units):
            score = predicted_score(logistic([0, 1], [theses[best]]))
            yield Unit(first, last, self.thesis_label, score=score)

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
            wanted, stating = (torch.as_tensor(each).to(scores.votes) for each in (argues, theses))
            return self.loss_weight * scores.loss(wanted, stating, known)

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


def _judgement(argues: float, theses: Floats, layout: Layout, graph: ArgumentGraph) -> Judgement:
    surest = max((unit.score for unit in graph.units), default=0.0)
    return Judgement([argues, log_odds(surest)], theses[layout.numbers(Gap.SENTENCE)])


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
