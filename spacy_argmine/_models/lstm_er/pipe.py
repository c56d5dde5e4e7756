"""`argument_extractor`: LSTM-ER, which tags units and relates them along syntactic paths."""

import random
from collections.abc import Callable, Iterable, Sequence
from itertools import product
from math import exp
from typing import Any, NamedTuple

import numpy as np
import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model
from torch import Tensor

from ..._bridge import Batch, as_tensors, initialize_head, move
from ..._decoding.linking import Labeller
from ..._decoding.paths import ancestry, branches
from ..._decoding.trees import ROOT
from ..._doc import features
from ..._doc.layout import Ints, get_layout
from ..._doc.syntax import SYNTAX_BUCKETS, Syntax, get_syntax
from ..._errors import ArgmineError
from ..._graph.graph import ArgumentGraph
from ..._graph.runs import Role, Run, runs_of
from ..._graph.scheme import Scheme
from ..._graph.units import Relation, Unit
from ..base import DEFAULT_SCORER, DEFAULT_TOK2VEC, SCORE_WEIGHTS, Scorer
from ..linker.module import UNKNOWN
from ..tagger.pipe import ArgumentTagger
from .module import LstmErScores, PathInputs, PathScores


@Language.factory(
    "argument_extractor",
    assigns=["doc.spans", "doc._.arguments"],
    requires=["token.head", "token.dep"],
    default_config={
        "model": {"@architectures": "spacy-argmine.LstmEr.v1", "tok2vec": DEFAULT_TOK2VEC},
        "max_units": 48,
        "entity_steps": 300,
        "sampling_decay": 300.0,
        "scorer": DEFAULT_SCORER,
    },
    default_score_weights=SCORE_WEIGHTS,
)
def make_extractor(
    nlp: Language,
    name: str,
    model: Model[Any, Any],
    max_units: int,
    entity_steps: int,
    sampling_decay: float,
    scorer: Scorer | None,
) -> "ArgumentExtractor":
    """The first `entity_steps` updates train the tagger alone. At update i after those, relations
    are learnt on gold units with probability k / (k + exp(i / k)), where k is `sampling_decay`,
    and otherwise on predicted ones (Bengio et al. 2015).
    """
    if sampling_decay < 1:
        raise ArgmineError("sampling_decay must be 1 or more")
    pipe = ArgumentExtractor(nlp.vocab, model, name, scorer)
    pipe.max_units, pipe.entity_steps, pipe.sampling_decay = max_units, entity_steps, sampling_decay
    pipe.cfg.update(relations=False, scheme=Scheme().to_dict(), updates=0)
    return pipe


class _Window(NamedTuple):
    """Units of one Doc, all of whose pairs are classified."""

    doc: int
    units: list[Unit]
    spans: Ints


class ArgumentExtractor(ArgumentTagger):
    """The pipe `argument_extractor`: LSTM-ER, which relates units along syntactic paths."""

    max_units: int
    entity_steps: int
    sampling_decay: float

    @property
    def gold_share(self) -> float:
        """How likely the next update is to relate a Doc's gold units, and not predicted ones."""
        k, step = self.sampling_decay, max(self.cfg["updates"] - self.entity_steps, 0)
        weight = k * exp(-step / k)
        return weight / (weight + 1)

    @property
    def _scheme(self) -> Scheme:
        return Scheme.from_dict(self.cfg["scheme"])

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: list[list[Any]] | None = None,
    ) -> None:
        """Labels always come from the examples, as the links between them must."""
        data = self._training_data(get_examples)
        scheme = Scheme.observe(gold for _, gold in data)
        self._learn_roles(data, [[label] for label in scheme.unit_labels])
        self.cfg.update(scheme=scheme.to_dict(), updates=0)
        initialize_head(
            self.model,
            self._sample(),
            feature_sizes=[SYNTAX_BUCKETS],
            node_sizes=[SYNTAX_BUCKETS, len(self._tags)],
            n_tags=len(self._tags),
            n_stances=len(scheme.stance_labels),
            n_relations=max(len(scheme.relation_labels), 1),
        )

    def predict(self, docs: Iterable[Doc]) -> list[ArgumentGraph]:
        self._require_labels()
        docs = list(docs)
        syntax = self._syntax(docs)
        inputs = self._inputs(docs, [own.tags[:, None] for own in syntax])
        if inputs is None:
            return [ArgumentGraph(doc.text) for doc in docs]
        scores = self.model.predict(Batch(docs, inputs))
        tagged = self._decode(docs, scores.tags)
        windows = self._unit_windows(docs, tagged)
        if not windows:
            return tagged
        with torch.no_grad():
            stances, pairs = (t.cpu().numpy() for t in self._relate(scores, syntax, windows))
        scheme, labeller = self._scheme, Labeller(self._scheme)
        units: list[list[Unit]] = [[] for _ in docs]
        relations: list[list[Relation]] = [[] for _ in docs]
        for window in windows:
            size = len(window.units)
            own_stances, stances = np.split(stances, [size])
            own, pairs = np.split(pairs, [size * size])
            own = own.reshape(size, size, -1)
            arcs = np.logaddexp.reduce(own[..., 1:], axis=2)
            labels = own[..., 1:] - arcs[..., None]
            # A unit has no target if even its likeliest pair has no relation.
            np.fill_diagonal(arcs, np.where(np.eye(size), 0, own[..., 0]).min(axis=1))
            is_own = [[u.label == label for label in scheme.unit_labels] for u in window.units]
            types = np.where(is_own, 0, -np.inf)
            typed, linked = labeller.decode(window.units, types, own_stances, arcs, labels)
            units[window.doc] += typed
            relations[window.doc] += linked
        return list(map(ArgumentGraph, (doc.text for doc in docs), units, relations))

    def _prepare_update(
        self, docs: list[Doc], golds: list[ArgumentGraph | None]
    ) -> tuple[Batch, Callable[[Any], Tensor]]:
        syntax = self._syntax(docs)
        inputs = self._inputs(docs, [own.tags[:, None] for own in syntax])

        def get_loss(scores: LstmErScores) -> Tensor:
            assert inputs is not None
            loss = self._tag_loss(docs, golds, inputs, scores.tags)
            self.cfg["updates"] += 1
            if self.cfg["updates"] <= self.entity_steps:
                return loss
            chosen = [ArgumentGraph("") if gold is None else gold for gold in golds]
            sampled = [gold is not None and random.random() > self.gold_share for gold in golds]
            for i, graph in enumerate(self._decode(docs, scores.tags) if any(sampled) else ()):
                chosen[i] = graph if sampled[i] else chosen[i]
            if windows := self._unit_windows(docs, chosen):
                wanted = [self._gold_classes(docs[w.doc], golds[w.doc], w) for w in windows]
                found = self._relate(scores, syntax, windows)
                for logs, parts in zip(found, zip(*wanted, strict=True), strict=True):
                    classes = torch.as_tensor(np.concatenate(parts)).to(logs.device)
                    loss = loss + torch.nn.functional.nll_loss(
                        logs, classes, reduction="sum", ignore_index=UNKNOWN
                    )
            return loss

        return Batch(docs, inputs), get_loss

    def _syntax(self, docs: Sequence[Doc]) -> list[Syntax]:
        if not all(doc.has_annotation("DEP") for doc in docs):
            raise ArgmineError(
                f"{self.name} needs a syntactic parser before it; to train, put that in "
                "annotating_components or read with spacy-argmine.AnnotatedCorpus.v1"
            )
        return [get_syntax(doc) for doc in docs]

    def _unit_windows(self, docs: Sequence[Doc], graphs: Sequence[ArgumentGraph]) -> list[_Window]:
        windows = []
        for index, (layout, graph) in enumerate(zip(map(get_layout, docs), graphs, strict=True)):
            if units := [unit for unit in graph.units if range(*layout.locate(unit))]:
                spans = np.array(list(map(layout.locate, units)))
                positions = features.unit_positions(layout, spans)
                for start, end in features.unit_windows(positions, self.max_units):
                    windows.append(_Window(index, units[start:end], spans[start:end]))
        return windows

    def _relate(
        self, scores: LstmErScores, syntax: Sequence[Syntax], windows: Sequence[_Window]
    ) -> PathScores:
        """Each window's pairs in turn, along the path between the two units' last words."""
        offsets = np.cumsum([0, *(len(own.heads) for own in syntax)])
        heads = np.concatenate(
            [np.where(s.heads == ROOT, ROOT, s.heads + offsets[i]) for i, s in enumerate(syntax)]
        ).tolist()
        runs: list[Run] = []
        numbers: dict[tuple[int, ...], int] = {}
        pairs, paths = [], []
        for doc, units, spans in windows:
            first = len(runs)
            for unit, (start, end) in zip(units, (spans + offsets[doc]).tolist(), strict=True):
                runs.append(Run(start, end, Role(unit.label)))
            lines = {i: ancestry(heads, runs[i].end - 1) for i in range(first, len(runs))}
            for source, target in product(lines, repeat=2):
                pairs.append((source, target))
                both = branches(lines[source], lines[target])
                paths.append([numbers.setdefault(branch, len(numbers)) for branch in both])
        depth = max(map(len, numbers))
        labels = np.concatenate([own.labels for own in syntax])
        inputs = as_tensors(
            PathInputs,
            nodes=np.stack([labels, self._tags.encode(len(heads), runs)], axis=1),
            spans=[run[:2] for run in runs],
            branches=[[*branch, *[-1] * (depth - len(branch))] for branch in numbers],
            pairs=pairs,
            paths=paths,
        )
        return scores.relate(move(inputs, scores.tags.emissions.device))

    def _gold_classes(
        self, doc: Doc, gold: ArgumentGraph | None, window: _Window
    ) -> tuple[Ints, Ints]:
        """Each unit's stance and each pair's relation. A unit is taken for the gold unit with its
        label and last word; any other has no relation."""
        assert gold is not None
        scheme, size = self._scheme, len(window.units)
        runs = runs_of(gold, get_layout(doc).locate)
        ends = window.spans[:, 1].tolist()
        rows = {
            (end, u.label): i for i, (end, u) in enumerate(zip(ends, window.units, strict=True))
        }
        found = [rows.get((run.end, run.role.label)) for run in runs]
        stances, relations = np.full(size, UNKNOWN), np.zeros((size, size), dtype=np.int64)
        for i, (row, (_, _, role)) in enumerate(zip(found, runs, strict=True)):
            if row is not None:
                stances[row] = self._index(scheme.stance_labels, role.stance or "")
                if role.distance and (column := found[i + role.distance]) is not None:
                    relations[row, column] = 1 + self._index(scheme.relation_labels, role.relation)
        np.fill_diagonal(relations, UNKNOWN)
        return stances, relations.ravel()
