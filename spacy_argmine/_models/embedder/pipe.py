"""`argument_embedder`: gives each statement a vector, and scores it against any topic."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from spacy.attrs import IDX
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.util import minibatch
from thinc.api import Model, Optimizer
from torch.nn.functional import binary_cross_entropy_with_logits

from ..._bridge import get_shim
from ..._doc import topics
from ..._doc.storage import stored_graph
from ..._errors import ArgmineError
from ..._graph.pairs import Pair
from ..._graph.statements import Statement, statement_of
from ..._graph.units import Passage
from ..base import Scorer
from ..pairs.pipe import ArgumentPairClassifier
from .module import Embedded, contrastive_loss

#: Pairs in one call of the model.
_BATCH = 256


class Reading(NamedTuple):
    vectors: NDArray[np.float32]  # (pairs, width), of length 1
    scores: list[dict[str, float]]


@Language.factory(
    "argument_embedder",
    assigns=["doc.tensor", "doc.spans", "doc._.arguments", "span._.argument_scores"],
    default_config={
        "model": {
            "@architectures": "spacy-argmine.Embedder.v1",
            "name": "sentence-transformers/all-MiniLM-L6-v2",
        },
        "level": "sentence",
        "stance_label": "pro",
        "restate_topic": False,
        "temperature": 0.1,
        "loss_weights": {},
        "scorer": {"@scorers": "spacy-argmine.StatementScorer.v1"},
    },
    default_score_weights={"map_strict": 0.5, "map_relaxed": 0.5, "pair_per_label": None},
)
def make_embedder(
    nlp: Language,
    name: str,
    model: Model[Any, Any],
    level: str,
    stance_label: str | None,
    restate_topic: bool,
    temperature: float,
    loss_weights: dict[str, float],
    scorer: Scorer | None,
) -> "ArgumentEmbedder":
    """`docs/points.md` explains the settings."""
    if level not in ("sentence", "doc"):
        raise ArgmineError(f"level cannot be {level!r}: choose sentence or doc")
    pipe = ArgumentEmbedder(nlp.vocab, model, name, scorer)
    pipe.level, pipe.stance_label, pipe.restate_topic = level, stance_label, restate_topic
    pipe.temperature, pipe.loss_weights = temperature, loss_weights
    pipe.unit_labels, pipe.threshold, pipe.optional = [], 0.5, False
    pipe.exclusive, pipe.positive_weight = False, 1.0
    return pipe


class ArgumentEmbedder(ArgumentPairClassifier):
    """The pipe `argument_embedder`, whose vectors are close for statements of the same point.

    Each token gets its statement's vector, so `sentence.vector` is that. With a `doc._.topic`, the
    statements get `argument_scores` too.
    """

    temperature: float
    loss_weights: dict[str, float]

    def initialize_pairs(self, pairs: Sequence[Pair], labels: Sequence[str] | None = None) -> None:
        """There need be no labels, as a corpus may have only points."""
        labels = list(labels or sorted({label for pair in pairs for label in pair.scores}))
        self.cfg = {"labels": labels, "exclusive": False}
        has_stance = self.stance_label in labels
        self.model.attrs["stance"] = labels.index(str(self.stance_label)) if has_stance else None
        self.model.set_dim("nO", len(labels), force=True)
        self.model.initialize()

    def embed(self, texts: Iterable[str]) -> NDArray[np.float32]:
        """An array (texts, width) of vectors of length 1."""
        return self.read([Pair("", text) for text in texts]).vectors

    def read(self, pairs: Iterable[Pair]) -> Reading:
        """With an empty topic, a text is scored as if it were on its topic, and on neither side."""
        vectors = [np.zeros((0, get_shim(self.model).module.encoder.width), np.float32)]
        scores = []
        for chunk in minibatch(pairs, _BATCH):
            batch, signs = self._prepare(chunk)
            found: Any = self.model.predict(batch)
            vectors.append(found.vectors.cpu().numpy())
            scores += self._scores(found.logits, signs)
        return Reading(np.concatenate(vectors), scores)

    def predict_pairs(self, pairs: Sequence[Pair]) -> list[dict[str, float]]:
        return self.read(pairs).scores

    def predict(self, docs: Iterable[Doc]) -> list[Any]:
        """For each Doc, its passages and their vectors."""
        found, pairs = [], []
        for doc in docs:
            topic, text = (topics.get_topic(doc) or "").strip(), doc.text
            found.append(topics.get_passages(doc) or [Passage(*e) for e in self._extents(doc)])
            pairs += [Pair(topic, text[p.start : p.end]) for p in found[-1]]
        reading = self.read(pairs)
        vectors, scores = iter(reading.vectors), iter(reading.scores)
        return [
            (
                [replace(p, scores={**p.scores, **next(scores)}) for p in passages],
                np.array(list(islice(vectors, len(passages)))),
            )
            for passages in found
        ]

    def set_annotations(self, docs: Iterable[Doc], scores: Sequence[Any]) -> None:
        for doc, (passages, vectors) in zip(docs, scores, strict=True):
            starts = [passage.start for passage in passages]
            if passages:
                owners = np.searchsorted(starts, doc.to_array(IDX), side="right") - 1
                doc.tensor = vectors[owners.clip(min=0)]
            if (topics.get_topic(doc) or "").strip():
                super().set_annotations([doc], [passages])
            elif self.level == "sentence":
                topics.mark_sentences(doc, starts)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        examples = list(examples)
        validate_examples(examples, "ArgumentEmbedder.update")
        losses = {} if losses is None else losses
        statements = [statement_of(stored_graph(example.reference)) for example in examples]
        losses[self.name] = losses.get(self.name, 0.0) + self._learn(statements)
        if sgd not in (None, False):
            self.finish_update(sgd)
        return losses

    def learn_pairs(self, pairs: Sequence[Pair]) -> float:
        return self._learn([Statement(pair) for pair in pairs])

    def _learn(self, statements: Sequence[Statement]) -> float:
        """Add the gradient of the loss, which is a mean over the distinct texts."""
        if not statements:
            return 0.0
        batch, signs = self._prepare([statement.pair for statement in statements])
        begin_update: Callable[..., tuple[Embedded, Any]] = self.model.begin_update  # type: ignore[assignment]
        (vectors, logits), backprop = begin_update(batch)
        loss = self._loss(logits * signs.to(logits), batch.pairs)
        loss = loss + self._point_loss(vectors, statements)
        loss = loss / len({pair.text for pair in batch.pairs})
        backprop(loss)
        return loss.item()

    def _loss(self, logits: torch.Tensor, pairs: Sequence[Pair]) -> torch.Tensor:
        gold = logits.new_tensor([[p.scores.get(k, -1) for k in self.labels] for p in pairs])
        weights = logits.new_tensor([self.loss_weights.get(k, 1.0) for k in self.labels])
        losses = binary_cross_entropy_with_logits(logits, gold.clamp(min=0), reduction="none")
        return (losses * weights)[gold >= 0].sum()

    def _point_loss(self, vectors: torch.Tensor, statements: Sequence[Statement]) -> torch.Tensor:
        by_topic: dict[str, dict[int, set[str]]] = defaultdict(dict)
        for row, statement in enumerate(statements):
            if statement.points is not None:
                by_topic[statement.pair.topic][row] = set(statement.points)
        loss = vectors[:0].sum()
        for points in by_topic.values():
            shared = [[bool(a & b) for b in points.values()] for a in points.values()]
            same = torch.tensor(shared, device=vectors.device)
            loss = loss + contrastive_loss(vectors[list(points)], same, self.temperature)
        return loss
