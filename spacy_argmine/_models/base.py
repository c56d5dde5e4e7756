"""What the trainable pipes share."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, set_dropout_rate
from torch import Tensor

from .._bridge import Batch
from .._doc.storage import has_graph, set_graph, stored_graph
from .._doc.texts import text_of
from .._errors import ArgmineError
from .._graph.graph import ArgumentGraph

Scorer = Callable[..., dict[str, Any]]

#: The encoder of a pipe that is added without a config: small, and needs no download.
DEFAULT_TOK2VEC = {
    "@architectures": "spacy.HashEmbedCNN.v2",
    "pretrained_vectors": None,
    "width": 96,
    "depth": 4,
    "embed_size": 2000,
    "window_size": 1,
    "maxout_pieces": 3,
    "subword_features": True,
}
DEFAULT_SCORER = {"@scorers": "spacy-argmine.Scorer.v1"}
SCORE_WEIGHTS: dict[str, float | None] = {
    "c_f1_100": 0.5,
    "r_f1_100": 0.5,
    "c_f1_50": 0.0,
    "r_f1_50": 0.0,
}


class GraphPipe(TrainablePipe):
    """A pipe whose predictions are argument graphs, and whose loss is a torch scalar."""

    def __init__(
        self, vocab: Vocab, model: Model[Batch, Any], name: str, scorer: Scorer | None
    ) -> None:
        self.vocab = vocab
        self.model = model
        self.name = name
        self.scorer = scorer
        self.cfg: dict[str, Any] = {}

    def set_annotations(self, docs: Iterable[Doc], scores: Sequence[ArgumentGraph]) -> None:
        for doc, graph in zip(docs, scores, strict=True):
            set_graph(doc, graph)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        examples = list(examples)
        validate_examples(examples, f"{type(self).__name__}.update")
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        docs = [example.predicted for example in examples]
        if not any(len(doc) for doc in docs):
            return losses
        set_dropout_rate(self.model, drop)
        batch, get_loss = self._prepare_update(docs, [_gold(example) for example in examples])
        scores, backprop = self.model.begin_update(batch)
        loss = None if scores is None else get_loss(scores)
        backprop(loss)
        if sgd not in (None, False):
            self.finish_update(sgd)
        losses[self.name] += 0.0 if loss is None else loss.item()
        return losses

    def _prepare_update(
        self, docs: list[Doc], golds: list[ArgumentGraph | None]
    ) -> tuple[Batch, Callable[[Any], Tensor]]:
        """The model's input, and the loss of its scores. A gold of None is unannotated."""
        raise NotImplementedError

    def _training_data(
        self, get_examples: Callable[[], Iterable[Example]]
    ) -> list[tuple[Doc, ArgumentGraph]]:
        validate_get_examples(get_examples, f"{type(self).__name__}.initialize")
        return self._annotated(get_examples())

    def _annotated(self, examples: Iterable[Example]) -> list[tuple[Doc, ArgumentGraph]]:
        pairs = [(example.predicted, _gold(example)) for example in examples]
        return [(doc, gold) for doc, gold in pairs if gold is not None]

    def _require_labels(self) -> None:
        if not self.labels:
            raise ArgmineError(
                f"{self.name} has no labels: initialise it on examples whose reference Docs have "
                "units in doc._.arguments (spacy.Corpus.v1 loses them with gold_preproc or "
                "max_length)"
            )

    def _index(self, labels: Sequence[Any], label: Any) -> int:
        if label not in labels:
            raise ArgmineError(f"{self.name} was not initialised with {label!r}")
        return labels.index(label)

    def _sample(self) -> list[Doc]:
        """Docs from which the encoder can infer its shapes."""
        return [Doc(self.vocab, words=["Shapes", "only", "."])]


def _gold(example: Example) -> ArgumentGraph | None:
    if not has_graph(example.reference):
        return None
    graph = stored_graph(example.reference)
    if graph.text != text_of(example.predicted):
        raise ArgmineError("an example's two Docs differ in their text, so offsets cannot be used")
    return graph
