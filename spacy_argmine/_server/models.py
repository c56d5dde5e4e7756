"""The models that a server was started with: what each can do, and the way to its lanes."""

import asyncio
import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from spacy.language import Language

from .._errors import ArgmineError
from .._graph.roles import BY_LABEL
from .._graph.rule_links import STANCES
from .._graph.scheme import Scheme
from .._graph.vocabulary import ATTACKS, SUPPORTS
from .._loading import load_checked
from .._models.embedder.borrowed import has_embedder
from .._models.miner import ArgumentMiner
from .._models.pairs.pipe import ArgumentPairClassifier
from .._models.role_giver import RoleGiver
from .._models.roles import RolePipe
from .._tasks.classifying import Classifying
from .._tasks.mining import Mining
from .lanes import Lane, Order
from .refusals import Refusal
from .schemas import Labels, ModelInfo

#: In characters. A longer item goes to a second copy of the model, so that short ones pass it.
LONG = 30_000
_NAMED = re.compile(r"([\w.-]+)=(.+)")


class ServedModel:
    def __init__(self, name: str, source: str | Path, gpu_id: int) -> None:
        load = partial(load_checked, source, gpu_id)
        self.lanes = self._short, self._long = Lane(load, _sample), Lane(load, _sample)
        self.name, self.info = name, _describe(name, self._short.load())
        # One that needs a topic may fetch an encoder, which nobody who only maps texts waits for.
        if not self.info.needs_topic:
            self._short.warm_up()

    async def results(self, orders: Sequence[Order]) -> list[Any]:
        """The first order that fails refuses the request, and the rest are withdrawn."""
        self._short.submit([order for order in orders if order.length <= LONG])
        self._long.submit([order for order in orders if order.length > LONG])
        try:
            return [await asyncio.wrap_future(order.future) for order in orders]
        finally:
            for order in orders:
                order.future.cancel()


class Models:
    def __init__(self, given: Sequence[str | Path], gpu_id: int) -> None:
        sources: dict[str, str | Path] = {}
        for name, source in map(_named, given):
            if sources.setdefault(name, source) != source:
                raise ArgmineError(f"two models are called {name}: name one, as in mine={source}")
        if not sources:
            raise ArgmineError("`models` is empty")
        self._models = {name: ServedModel(name, source, gpu_id) for name, source in sources.items()}

    def __iter__(self) -> Iterator[ServedModel]:
        return iter(self._models.values())

    def choose(self, name: str | None, task: str) -> ServedModel:
        """A client's name is only ever looked up here, and never among files or packages."""
        able = [model for model in self if task in model.info.tasks]
        if not able:
            raise Refusal(422, f"this server was started with no model for {task}", "model")
        if name is None:
            return min(able, key=lambda model: model.info.needs_topic)
        if self._models.get(name) not in able:
            names = ", ".join(model.name for model in able)
            raise Refusal(422, f"for {task}, choose from {names}", "model")
        return self._models[name]


def _named(given: str | Path) -> tuple[str, str | Path]:
    """Clients know a folder by its last part alone."""
    if isinstance(given, str) and (match := _NAMED.fullmatch(given)):
        return match[1], match[2]
    return Path(given).absolute().name, given


def _pipes(nlp: Language) -> Iterator[Any]:
    for _, pipe in nlp.pipeline:
        yield from _pipes(pipe.nlp) if isinstance(pipe, ArgumentMiner) else [pipe]


def _classifiers(nlp: Language) -> list[ArgumentPairClassifier]:
    return [pipe for pipe in _pipes(nlp) if isinstance(pipe, ArgumentPairClassifier)]


def _sample(nlp: Language) -> Order:
    task = Classifying(nlp) if _classifiers(nlp) else Mining(nlp)
    return Order(task, task.sample)


def _labels(nlp: Language) -> Labels:
    stances: set[tuple[str, str]] = set()
    relations: set[str] = set()
    roles = dict(BY_LABEL)
    for pipe in _pipes(nlp):
        if isinstance(pipe, RoleGiver):
            roles |= pipe.roles
            if pipe.link and not relations:
                stances |= {(a, STANCES[roles[a]]) for a, _ in stances if roles.get(a) in STANCES}
                relations = {SUPPORTS, ATTACKS}
        elif "scheme" in getattr(pipe, "cfg", ()):
            scheme = Scheme.from_dict(pipe.cfg["scheme"])
            stances, relations = set(scheme.stances), set(scheme.relation_labels)
        elif isinstance(pipe, RolePipe):
            stances = {(label, stance or "") for label, stance, *_ in pipe.label_data}
            relations = {relation for *_, relation in pipe.label_data if relation}
    units = sorted({label for label, _ in stances})
    scored = [(pipe, label) for pipe in _classifiers(nlp) for label in pipe.labels]
    return Labels(
        units=units,
        stances={unit: sorted(s for label, s in stances if s and label == unit) for unit in units},
        roles={unit: roles[unit] for unit in units if unit in roles},
        relations=sorted(relations),
        pairs=[label for _, label in scored],
        kinds=[label for pipe, label in scored if label != pipe.stance_label],
    )


def _describe(name: str, nlp: Language) -> ModelInfo:
    labels = _labels(nlp)
    tasks = ["mine"]
    if labels.pairs:
        tasks += ["classify", "rank"]
    elif labels.units and len(labels.roles) == len(labels.units):
        tasks.append("feedback")
    if has_embedder(nlp):
        tasks.append("points")
        if {"claim", "evidence"} <= set(labels.pairs):
            tasks.append("brief")
    return ModelInfo(
        name=name,
        version=nlp.meta["version"],
        language=nlp.meta["lang"],
        description=nlp.meta["description"],
        license=nlp.meta["license"],
        sources=nlp.meta.get("sources") or [],
        tasks=tasks,
        needs_topic=bool(labels.pairs),
        labels=labels,
    )
