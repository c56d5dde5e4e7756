"""`argument_pair_classifier`: scores sentences, or whole Docs, against `doc._.topic`."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import torch
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from ..._bridge import PairBatch, PairModel
from ..._doc import topics
from ..._doc.storage import set_graph, stored_graph
from ..._errors import ArgmineError, EncoderUnavailable
from ..._graph import vocabulary
from ..._graph.editing import with_units
from ..._graph.graph import ArgumentGraph
from ..._graph.pairs import Pair, are_classes, pairs_in, pairs_of
from ..._graph.units import Passage, Unit, predicted_score
from ..._metrics.calibration import log_odds, logistic, platt
from ..._text.characters import plain
from ..._text.prose import without_markup
from ..._text.sentences import trim
from ..._text.topics import restate
from ..._text.windows import batch_by_length
from ..base import Scorer

logger = logging.getLogger("spacy_argmine")

#: Characters of text in one call of the model, padding included.
_BATCH_CHARACTERS = 30_000
#: Without a `positive_weight`, positives are weighted up to count as one in five.
_NEGATIVES_PER_POSITIVE = 4


@Language.factory(
    "argument_pair_classifier",
    assigns=["doc.spans", "doc._.arguments", "span._.argument_scores", "token.is_sent_start"],
    requires=["doc._.topic"],
    default_config={
        "model": {"@architectures": "spacy-argmine.BiSequence.v1"},
        "level": "sentence",
        "threshold": 0.5,
        "unit_labels": None,
        "stance_label": None,
        "exclusive": None,
        "positive_weight": None,
        "restate_topic": False,
        "optional": False,
        "scorer": {"@scorers": "spacy-argmine.PairScorer.v1"},
    },
    default_score_weights={
        "pair_avgp": 1.0,
        "pair_auc": 0.0,
        "pair_accuracy": 0.0,
        "pair_per_label": None,
    },
)
def make_pair_classifier(
    nlp: Language,
    name: str,
    model: Model[Any, Any],
    level: str,
    threshold: float,
    unit_labels: list[str] | None,
    stance_label: str | None,
    exclusive: bool | None,
    positive_weight: float | None,
    restate_topic: bool,
    optional: bool,
    scorer: Scorer | None,
) -> "ArgumentPairClassifier":
    """`docs/topics.md` explains the settings."""
    if level not in ("sentence", "doc"):
        raise ArgmineError(f"level cannot be {level!r}: choose sentence or doc")
    pipe = ArgumentPairClassifier(nlp.vocab, model, name, scorer)
    pipe.level, pipe.threshold, pipe.unit_labels = level, threshold, unit_labels
    pipe.stance_label, pipe.restate_topic, pipe.optional = stance_label, restate_topic, optional
    pipe.exclusive, pipe.positive_weight = exclusive, positive_weight
    return pipe


class ArgumentPairClassifier(TrainablePipe):
    """The pipe `argument_pair_classifier`, which scores sentences against `doc._.topic`."""

    # Settings are attributes, so that a config can override them; `cfg` holds what was learnt.

    level: str
    threshold: float
    unit_labels: list[str] | None
    stance_label: str | None
    exclusive: bool | None
    positive_weight: float | None
    restate_topic: bool
    optional: bool

    def __init__(self, vocab: Vocab, model: PairModel, name: str, scorer: Scorer | None) -> None:
        self.vocab = vocab
        self.model = model
        self.name = name
        self.scorer = scorer
        self.cfg: dict[str, Any] = {"labels": [], "exclusive": False, "weights": []}
        self._unavailable = False

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.cfg["labels"])

    @property
    def label_data(self) -> list[str]:
        return list(self.labels)

    @property
    def kinds(self) -> list[str]:
        """The labels that make a passage a unit."""
        if self.unit_labels is not None:
            return self.unit_labels
        return [k for k in self.labels if k != self.stance_label and self.level == "sentence"]

    def check_topic(self, topic: str) -> None:
        """Raise the error that scoring against this topic would."""
        if check := self.model.attrs.get("check_topic"):
            check(self.model, self._prepare([Pair(topic, "")])[0].pairs[0].topic)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: list[str] | None = None,
    ) -> None:
        validate_get_examples(get_examples, "ArgumentPairClassifier.initialize")
        self.initialize_pairs(_gold_pairs(get_examples()), labels)

    def initialize_pairs(self, pairs: Sequence[Pair], labels: Sequence[str] | None = None) -> None:
        labels = list(labels or sorted({label for pair in pairs for label in pair.scores}))
        if not labels:
            raise ArgmineError(
                f"{self.name} has no labels: initialise it on examples whose reference Docs have "
                "doc._.topic and argument_scores"
            )
        exclusive = self.exclusive
        if exclusive is None:
            exclusive = not self.stance_label and are_classes(pair.scores for pair in pairs)
        weights = [self.positive_weight or _weight(pairs, label) for label in labels]
        self.cfg.update(labels=labels, exclusive=exclusive, weights=weights)
        for fitted in ("calibration", "stacking"):
            self.cfg.pop(fitted, None)
        self.model.set_dim("nO", len(labels), force=True)
        self.model.initialize(X=self._prepare(pairs)[0])

    def predict(self, docs: Iterable[Doc]) -> list[list[Passage]]:
        found, pairs = [], []
        for doc in docs:
            topic, text = topics.get_topic(doc), doc.text
            if not topic or not topic.strip():
                raise ArgmineError(
                    f"{self.name} needs a topic: doc = nlp.make_doc(text); doc._.topic = '...'; "
                    "nlp(doc). To train, read corpora with spacy-argmine.PairCorpus.v1; to "
                    "evaluate, use argmine evaluate"
                )
            found.append(topics.get_passages(doc) or [Passage(*e) for e in self._extents(doc)])
            pairs += pairs_in(topic, text, found[-1])
        scores = iter(self.predict_pairs(pairs))
        return [
            [replace(p, scores=self.joined(p.scores, next(scores))) for p in ps] for ps in found
        ]

    def joined(self, earlier: Mapping[str, float], own: Mapping[str, float]) -> dict[str, float]:
        """Earlier pipes' scores and ours, of which those that `stack` has fitted are revised."""
        scores = {**earlier, **own}
        return scores | {
            label: _rounded(logistic(weights, [log_odds(scores[name]) for name in inputs]))
            for label, (inputs, weights) in self.cfg.get("stacking", {}).items()
            if own and all(name in scores for name in inputs)
        }

    def revises_from(self, label: str) -> list[str]:
        """The labels that `stack` has fitted this one to, if it has."""
        return list(self.cfg.get("stacking", {}).get(label, [()])[0])

    def stack(
        self, label: str, scores: Sequence[Mapping[str, float]], gold: Sequence[bool]
    ) -> None:
        """Fit a label, ours or an earlier pipe's, to all of these `scores`, as if half of all pairs
        were positive."""
        inputs = sorted({name for row in scores for name in row})
        weights = platt([[log_odds(row[n]) for n in inputs] for row in scores], gold)
        if not weights or label not in inputs:
            raise ArgmineError(f"these scores are too few to fit {label!r}, or they lack it")
        # Weighting rare positives up instead would fit the middle of a ranking, and not its top.
        weights[0] = round(weights[0] - log_odds(sum(gold) / len(gold)), 5)
        self.cfg["stacking"] = {**self.cfg.get("stacking", {}), label: [inputs, weights]}

    def predict_pairs(self, pairs: Sequence[Pair]) -> list[dict[str, float]]:
        results: list[dict[str, float]] = [{} for _ in pairs]
        lengths = [len(pair.text) + len(pair.topic) for pair in pairs]
        try:
            for rows in batch_by_length(lengths, _BATCH_CHARACTERS, _BATCH_CHARACTERS):
                if self._unavailable:
                    break
                batch, signs = self._prepare([pairs[row] for row in rows])
                scores = self._scores(self.model.predict(batch), signs)
                for row, found in zip(rows, scores, strict=True):
                    results[row] = found
        except EncoderUnavailable as error:
            if not self.optional:
                raise
            self._unavailable = True
            what = "stance" if self.stance_label else self.name
            logger.warning(f"{what} is missing (no {', '.join(self.labels)} scores): {error}")
        return results

    def calibrated(self, logits: torch.Tensor) -> torch.Tensor:
        """The model's logits (pairs, labels) as `calibrate` has fitted them, on the CPU."""
        fitted = [self.cfg.get("calibration", {}).get(label, (0, 1)) for label in self.labels]
        intercepts, slopes = torch.tensor(fitted, dtype=torch.double).reshape(-1, 2).T
        return intercepts + slopes * logits.cpu().double()

    def _scores(self, logits: torch.Tensor, signs: torch.Tensor) -> list[dict[str, float]]:
        logits = self.calibrated(logits) * signs
        scores = logits.softmax(1) if self.cfg["exclusive"] else logits.sigmoid()
        return [dict(zip(self.labels, map(_rounded, row), strict=True)) for row in scores.tolist()]

    def calibrate(self, golds: Iterable[ArgumentGraph], label: str) -> None:
        """Fit a label's scores on pairs that were not trained on, as if half of all were positive.

        Their order stays as it is. A score of 0.5 is then as typical of positives as of negatives.
        """
        if label not in self.labels or label == self.stance_label or self.cfg["exclusive"]:
            raise ArgmineError(f"{self.name} has no label {label!r} that can be calibrated")
        known = [pair for pair in pairs_of(golds) if label in pair.scores]
        intercept, slope = self.cfg.get("calibration", {}).get(label, (0, 1))
        found = [[(log_odds(s[label]) - intercept) / slope] for s in self.predict_pairs(known)]
        weights = platt(found, [pair.scores[label] >= 0.5 for pair in known], balanced=True)
        if not weights or weights[1] <= 0:
            raise ArgmineError(f"these pairs are too few to calibrate {label!r}, or too unlike it")
        self.cfg["calibration"] = {**self.cfg.get("calibration", {}), label: weights}

    def set_annotations(self, docs: Iterable[Doc], scores: Sequence[list[Passage]]) -> None:
        for doc, passages in zip(docs, scores, strict=True):
            topics.set_passages(doc, passages)
            if self.level == "sentence":
                topics.mark_sentences(doc, (passage.start for passage in passages))
            set_graph(doc, self._with_units(stored_graph(doc)))

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        examples = list(examples)
        validate_examples(examples, "ArgumentPairClassifier.update")
        losses = {} if losses is None else losses
        losses[self.name] = losses.get(self.name, 0.0) + self.learn_pairs(_gold_pairs(examples))
        if sgd not in (None, False):
            self.finish_update(sgd)
        return losses

    def learn_pairs(self, pairs: Sequence[Pair]) -> float:
        """Add the gradient of the mean loss of the pairs that have any of our labels."""
        pairs = [pair for pair in pairs if any(label in pair.scores for label in self.labels)]
        lengths = [len(pair.text) + len(pair.topic) for pair in pairs]
        total = 0.0
        for rows in batch_by_length(lengths, _BATCH_CHARACTERS, _BATCH_CHARACTERS):
            batch, signs = self._prepare([pairs[row] for row in rows])
            logits, backprop = self.model.begin_update(batch)
            loss = self._loss(logits * signs.to(logits), batch.pairs) / len(pairs)
            backprop(loss)
            total += loss.item()
        return total

    def _loss(self, logits: torch.Tensor, pairs: Sequence[Pair]) -> torch.Tensor:
        gold = logits.new_tensor([[p.scores.get(k, -1) for k in self.labels] for p in pairs])
        known, gold = gold >= 0, gold.clamp(min=0)
        if self.cfg["exclusive"]:
            return cross_entropy(logits, gold, reduction="sum")
        weights = logits.new_tensor(self.cfg["weights"])
        losses = binary_cross_entropy_with_logits(
            logits, gold, pos_weight=weights, reduction="none"
        )
        return losses[known].sum()

    def _prepare(self, pairs: Sequence[Pair]) -> tuple[PairBatch, torch.Tensor]:
        """The model's input, and the sign of each logit: a negated topic flips the stance."""
        signs = torch.ones(len(pairs), len(self.labels))
        prepared, reads_context = [], self.model.attrs.get("context_pieces")
        for row, (topic, text, scores, context) in enumerate(pairs):
            topic, negated = restate(topic) if self.restate_topic else (_tidy(topic), False)
            if negated and self.stance_label in self.labels:
                signs[row, self.labels.index(self.stance_label)] = -1
            before, after = map(_tidy, context) if reads_context else ("", "")
            prepared.append(Pair(topic, _tidy(text), scores, (before, after)))
        return PairBatch(self.vocab, prepared), signs

    def _extents(self, doc: Doc) -> list[tuple[int, int]]:
        if self.level == "sentence":
            return topics.sentence_extents(doc)
        whole = trim(doc.text, 0, len(doc.text))
        return [whole] if whole else []

    def _with_units(self, graph: ArgumentGraph) -> ArgumentGraph:
        """Units of our labels are replaced, and those of other pipes stay."""
        wanted = self.kinds
        kept = {unit.id: unit for unit in graph.units if unit.label not in wanted}
        for number, passage in enumerate(graph.passages, len(graph.units)):
            score, label = max(((passage.scores.get(k, -1), k) for k in wanted), default=(-1, ""))
            if score >= self.threshold:
                kept[number] = Unit(passage.start, passage.end, label, score=predicted_score(score))
        scored = {(p.start, p.end): p.scores for p in graph.passages}
        for number, unit in kept.items():
            if self.stance_label in (scores := scored.get((unit.start, unit.end), {})):
                kept[number] = replace(unit, stance=vocabulary.side_of(scores, self.stance_label))
        return with_units(graph, kept)


def _gold_pairs(examples: Iterable[Example]) -> list[Pair]:
    return list(pairs_of(stored_graph(example.reference) for example in examples))


def _weight(pairs: Sequence[Pair], label: str) -> float:
    known = [pair.scores[label] for pair in pairs if label in pair.scores]
    return max(1.0, (len(known) - sum(known)) / max(sum(known), 1) / _NEGATIVES_PER_POSITIVE)


def _tidy(text: str) -> str:
    text = without_markup(text)
    return " ".join((text if text.isascii() else plain(text)).split())


def _rounded(score: float) -> float:
    """Significant digits and not decimals, so that low scores keep their order."""
    return min(float(f"{score:.6g}"), 0.999999)
