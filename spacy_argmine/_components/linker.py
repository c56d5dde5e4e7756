"""`argument_linker`: types the units that a Doc has, and links them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import logger
from thinc.api import Model
from torch import Tensor

from .._annotations import features
from .._annotations.layout import Layout, get_layout
from .._annotations.storage import get_graph
from .._architectures.bridge import Batch, as_tensors, initialize_head
from .._decoding.linking import DECODERS, GRAPH, Labeller
from .._errors import ArgmineError
from .._graph.graph import ArgumentGraph
from .._graph.runs import numbered_runs
from .._graph.scheme import Scheme
from .._graph.sides import sides_of
from .._graph.units import Relation, Unit
from .._graph.vocabulary import polarity
from .._nn.linker import UNKNOWN, LinkerInputs, LinkerScores
from .base import DEFAULT_SCORER, DEFAULT_TOK2VEC, SCORE_WEIGHTS, GraphPipe, Scorer


@Language.factory(
    "argument_linker",
    assigns=["doc.spans", "doc._.arguments"],
    default_config={
        "model": {"@architectures": "spacy-argmine.Linker.v1", "tok2vec": DEFAULT_TOK2VEC},
        "decoder": "tree",
        "threshold": 0.5,
        "within_paragraphs": False,
        "sides": False,
        "scorer": DEFAULT_SCORER,
    },
    default_score_weights=SCORE_WEIGHTS,
)
def make_linker(
    nlp: Language,
    name: str,
    model: Model[Any, Any],
    decoder: str,
    threshold: float,
    within_paragraphs: bool,
    sides: bool,
    scorer: Scorer | None,
) -> "ArgumentLinker":
    """The decoder "graph" takes every link likelier than `threshold`, and trains for that."""
    if decoder not in DECODERS:
        raise ArgmineError(f"decoder cannot be {decoder!r}: choose from {', '.join(DECODERS)}")
    linker = ArgumentLinker(nlp.vocab, model, name, scorer)
    linker.decoder, linker.threshold = decoder, threshold
    linker.within_paragraphs, linker.sides = within_paragraphs, sides
    linker.cfg["scheme"] = Scheme().to_dict()
    return linker


@dataclass(frozen=True)
class _Window:
    """Units of one Doc that may link to each other."""

    doc: int
    units: list[Unit]


class ArgumentLinker(GraphPipe):
    decoder: str
    threshold: float
    within_paragraphs: bool
    sides: bool

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self._scheme.unit_labels)

    @property
    def label_data(self) -> dict[str, Any]:
        return self._scheme.to_dict()

    @property
    def _scheme(self) -> Scheme:
        return Scheme.from_dict(self.cfg["scheme"])

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: dict[str, Any] | None = None,
    ) -> None:
        golds = [gold for _, gold in self._training_data(get_examples)]
        scheme = Scheme.observe(golds) if labels is None else Scheme.from_dict(labels)
        self.cfg["scheme"] = scheme.to_dict()
        self._require_labels()
        extra = sum(len(g.relations) - len({r.source.id for r in g.relations}) for g in golds)
        if extra and self.decoder != GRAPH:
            logger.warning(
                f"{self.name} learns one target a unit, so it leaves out {extra} relations; "
                'decoder = "graph" learns them all'
            )
        initialize_head(
            self.model,
            self._sample(),
            feature_sizes=features.UNIT_FEATURES,
            pair_sizes=features.PAIR_FEATURES,
            n_types=len(scheme.unit_labels),
            n_stances=len(scheme.stance_labels),
            n_relations=max(len(scheme.relation_labels), 1),
        )

    def predict(self, docs: Iterable[Doc]) -> list[ArgumentGraph]:
        self._require_labels()
        docs = list(docs)
        given = [get_graph(doc) for doc in docs]
        inputs, windows = self._inputs(docs, given)
        if inputs is None:
            return given
        types, stances, arcs, labels = (
            tensor.cpu().numpy() for tensor in self.model.predict(Batch(docs, inputs))
        )
        labeller = Labeller(self._scheme, self.decoder, self.threshold)
        units: list[list[Unit]] = [[] for _ in docs]
        relations: list[list[Relation]] = [[] for _ in docs]
        row = 0
        for window in windows:
            rows = slice(row, row := row + len(window.units))
            if self.within_paragraphs:
                paragraphs = inputs.positions[rows, 1].numpy()
                arcs[rows, : len(paragraphs)][paragraphs != paragraphs[:, None]] = -np.inf
            scores = (array[rows] for array in (types, stances, arcs, labels))
            typed, linked = labeller.decode(window.units, *scores)
            units[window.doc] += typed
            relations[window.doc] += linked
        return [ArgumentGraph(graph.text, units[i], relations[i]) for i, graph in enumerate(given)]

    def _prepare_update(
        self, docs: list[Doc], golds: list[ArgumentGraph | None]
    ) -> tuple[Batch, Callable[[LinkerScores], Tensor]]:
        graphs = list(map(self._learnable, docs, golds))
        if self.sides:
            graphs = list(map(self._with_sides, graphs))
        inputs, windows = self._inputs(docs, graphs)

        def get_loss(scores: LinkerScores) -> Tensor:
            rows: list[list[int]] = []
            links: list[list[int]] = []
            for window in windows:
                self._add_gold(window.units, graphs[window.doc], rows, links)
            gold, linked = (
                torch.tensor(table, dtype=torch.long, device=scores.types.device).reshape(-1, 3)
                for table in (rows, links)
            )
            return scores.loss(gold, linked, several=self.decoder == GRAPH)

        return Batch(docs, inputs), get_loss

    def _learnable(self, doc: Doc, gold: ArgumentGraph | None) -> ArgumentGraph:
        """Without the units that no tagger can find: those that overlap, or hold no word."""
        if gold is None:
            return ArgumentGraph("")
        kept = numbered_runs(gold, get_layout(doc).locate)
        links = [r for r in gold.relations if r.source.id in kept and r.target.id in kept]
        return ArgumentGraph(gold.text, (gold.units[unit] for unit in kept), links)

    def _with_sides(self, gold: ArgumentGraph) -> ArgumentGraph:
        """Every unit has the stance of its side."""
        names = {polarity(stance): stance for stance in self._scheme.stance_labels}
        if not {1, -1} <= names.keys():
            return gold
        sides = sides_of(gold)
        units = [replace(u, stance=u.stance or names[sides[u.id]]) for u in gold.units]
        links = [
            replace(r, source=units[r.source.id], target=units[r.target.id]) for r in gold.relations
        ]
        return ArgumentGraph(gold.text, units, links)

    def _inputs(
        self, docs: Sequence[Doc], graphs: Sequence[ArgumentGraph]
    ) -> tuple[LinkerInputs | None, list[_Window]]:
        windows: list[_Window] = []
        regions, columns, positions = [], [], []
        words = 0
        for index, (doc, graph) in enumerate(zip(docs, graphs, strict=True)):
            layout = get_layout(doc)
            if graph.units:
                spans = np.array([self._locate(layout, unit) for unit in graph.units])
                regions.append(features.unit_regions(layout, spans) + words)
                columns.append(features.unit_features(layout, spans))
                positions.append(features.unit_positions(layout, spans))
                for start, end in features.unit_windows(positions[-1], self.model.attrs["window"]):
                    windows.append(_Window(index, graph.units[start:end]))
            words += len(layout)
        if not windows:
            return None, []
        inputs = as_tensors(
            LinkerInputs,
            regions=np.concatenate(regions),
            features=np.concatenate(columns),
            positions=np.concatenate(positions),
            lengths=[len(window.units) for window in windows],
        )
        return inputs, windows

    def _locate(self, layout: Layout, unit: Unit) -> tuple[int, int]:
        start, end = layout.locate(unit)
        if start >= end:
            raise ArgmineError(f"the unit at {unit.start}-{unit.end} holds no word to link")
        return start, end

    def _add_gold(
        self, units: list[Unit], gold: ArgumentGraph, rows: list[list[int]], links: list[list[int]]
    ) -> None:
        """Add a window's units and links, as `LinkerScores.loss` takes them."""
        scheme, first = self._scheme, len(rows)
        types, stances, labels = scheme.unit_labels, scheme.stance_labels, scheme.relation_labels
        rows += [
            [self._index(types, unit.label), self._index(stances, unit.stance or ""), i]
            for i, unit in enumerate(units)
        ]
        for relation in gold.relations:
            source, target = relation.source.id - units[0].id, relation.target.id - units[0].id
            if 0 <= source < len(units):
                if in_reach := 0 <= target < len(units):
                    links.append([first + source, target, self._index(labels, relation.label)])
                if self.decoder != GRAPH:
                    rows[first + source][2] = target if in_reach else UNKNOWN
