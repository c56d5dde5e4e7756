"""`argument_distiller`: in training, pulls the encoder's vectors towards a larger model's."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import torch
from spacy.language import Language
from spacy.pipeline import Tok2Vec
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model, to_numpy
from torch import Tensor

from ..._bridge import Batch, as_tensors, initialize_head
from ..._doc.layout import Place, get_layout
from ..._errors import ArgmineError
from ..._graph.graph import ArgumentGraph
from ..._loading import load
from ..base import DEFAULT_TOK2VEC, GraphPipe
from .module import ProjectionInputs


@Language.factory(
    "argument_distiller",
    default_config={
        "model": {"@architectures": "spacy-argmine.Projection.v1", "tok2vec": DEFAULT_TOK2VEC},
        "weight": 3.0,
    },
)
def make_distiller(
    nlp: Language, name: str, model: Model[Any, Any], weight: float
) -> "ArgumentDistiller":
    """A word's loss is `weight` times the mean squared error of the teacher's standardised vector.

    It changes no Doc, and can be removed after training.
    """
    distiller = ArgumentDistiller(nlp.vocab, model, name, None)
    distiller.weight, distiller.targets = weight, {}
    return distiller


class ArgumentDistiller(GraphPipe):
    """The pipe `argument_distiller`, which in training learns a larger model's vectors."""

    weight: float
    #: The teacher's vectors for each training text, with and without its title. They are found by
    #: its words, so a text that is laid out afresh has them too, and an excerpt has none.
    targets: dict[tuple[str, ...], Any]

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        teacher: str | None = None,
    ) -> None:
        """`teacher` is a pipeline that has a `tok2vec`. Without one, this pipe does nothing."""
        self.targets = {}
        if teacher is None:
            return
        encoders = [pipe for _, pipe in load(teacher).pipeline if isinstance(pipe, Tok2Vec)]
        if not encoders:
            raise ArgmineError(f"{teacher} has no tok2vec component to learn from")
        docs = [example.predicted for example in get_examples()]
        vectors = [
            to_numpy(doc.tensor)[get_layout(doc).tokens]
            for doc in encoders[0].pipe((doc.copy() for doc in docs), batch_size=16)
        ]
        joined = np.concatenate(vectors)
        mean, deviation = joined.mean(axis=0), joined.std(axis=0) + 1e-6
        for doc, rows in zip(docs, vectors, strict=True):
            standard = ((rows - mean) / deviation).astype(np.float16)
            layout = get_layout(doc)
            for start in (0, (layout.places == Place.TITLE).sum()):
                self.targets[tuple(layout.words[start:])] = standard[start:]
        initialize_head(self.model, self._sample(), output_width=joined.shape[1])

    def predict(self, docs: Iterable[Doc]) -> None:
        pass

    def set_annotations(self, docs: Iterable[Doc], scores: Sequence[ArgumentGraph]) -> None:
        pass

    def _prepare_update(
        self, docs: list[Doc], golds: list[ArgumentGraph | None]
    ) -> tuple[Batch, Callable[[Tensor], Tensor]]:
        texts = [tuple(get_layout(doc).words) for doc in docs]
        wanted = [self.targets[words] for words in texts if words in self.targets]
        is_wanted = [words in self.targets for words in texts]
        mask = np.repeat(is_wanted, [len(words) for words in texts])

        def get_loss(projected: Tensor) -> Tensor:
            errors = projected - torch.as_tensor(np.concatenate(wanted)).to(projected)
            return self.weight * errors.square().mean(dim=1).sum()

        inputs = as_tensors(ProjectionInputs, is_wanted=mask) if mask.any() else None
        return Batch(docs, inputs), get_loss
