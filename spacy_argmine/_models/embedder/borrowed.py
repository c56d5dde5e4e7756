"""Some scores of another pipeline's embedder as a pair model, so that it is stored only once."""

from dataclasses import dataclass
from typing import Any

from spacy.language import Language
from spacy.util import registry
from thinc.api import Model

from ..._bridge import PairBatch, PairModel, PairOutput
from ..._errors import ArgmineError
from ..._loading import Model as Source
from ..._loading import load_checked, name_of
from .pipe import ArgumentEmbedder


@dataclass
class _Lender:
    """No attribute of this kind is saved with a model."""

    name: str
    labels: list[str]
    embedder: ArgumentEmbedder | None = None

    def load(self) -> ArgumentEmbedder:
        if self.embedder is None:
            self.embedder = load_embedder(self.name)
        return self.embedder


@registry.architectures("spacy-argmine.BorrowedScores.v1")
def build_borrowed_scores(name: str, labels: list[str]) -> PairModel:
    """`name` is a pipeline with an `argument_embedder`, which is loaded at first use.

    `labels` are those of its scores that are given, in the order of the pipe's own labels.
    """
    attrs = {"lender": _Lender(name, labels)}
    return Model("borrowed_scores", _forward, dims={"nO": None}, attrs=attrs)


def _forward(model: PairModel, batch: PairBatch, is_train: bool) -> PairOutput:
    lender: _Lender = model.attrs["lender"]
    embedder = lender.load()
    if missing := [label for label in lender.labels if label not in embedder.labels]:
        raise ArgmineError(f"{lender.name}: gives no score {missing[0]!r}")
    found: Any = embedder.model.predict(batch)
    logits = embedder.calibrated(found.logits)
    return logits[:, [embedder.labels.index(label) for label in lender.labels]], lambda _: None


def has_embedder(nlp: Language) -> bool:
    return bool(_holders(nlp))


def load_embedder(model: Source, gpu_id: int = -1) -> ArgumentEmbedder:
    """A pipeline's own, or else the one that it borrows scores from."""
    if not (holders := _holders(load_checked(model, gpu_id))):
        raise ArgmineError(f"{name_of(model)}: has no argument_embedder, so it cannot find points")
    return holders[0].load() if isinstance(holders[0], _Lender) else holders[0]


def _holders(nlp: Language) -> list[ArgumentEmbedder | _Lender]:
    pipes: list[Any] = [pipe for _, pipe in nlp.pipeline]
    attrs = (getattr(getattr(pipe, "model", None), "attrs", {}) for pipe in pipes)
    lenders = [each["lender"] for each in attrs if "lender" in each]
    return [*(pipe for pipe in pipes if isinstance(pipe, ArgumentEmbedder)), *lenders]
