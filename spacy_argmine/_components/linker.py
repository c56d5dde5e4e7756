"""`argument_linker`: types the units that a Doc has, and links them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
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
from .._decoding.linking import DECODERS, Labeller
from .._errors import ArgmineError
from .._graph.graph import ArgumentGraph
from .._graph.scheme import Scheme
from .._graph.units import Relation, Unit
from .._nn.linker import UNKNOWN, LinkerInputs, LinkerScores
from .base import DEFAULT_SCORER, DEFAULT_TOK2VEC, SCORE_WEIGHTS, GraphPipe, Scorer


@Language.factory(
    "argument_linker",
    assigns=["doc.spans", "doc._.arguments"],
    default_config={
        "model": {"@architectures": "spacy-argmine.Linker.v1", "tok2vec": DEFAULT_TOK2VEC},
        "decoder": "tree",
        "within_paragraphs": False,
        "scorer": DEFAULT_SCORER,
    },
    default_score_weights=SCORE_WEIGHTS,
)
def make_linker(
    nlp: Language,
    name: str,
    model: Model[Any, Any],
    decoder: str,
    within_paragraphs: bool,
    scorer: Scorer | None,
) -> "ArgumentLinker":
    """`decoder` and `within_paragraphs` play no part in training, so they can change after it."""
    if decoder not in DECODERS:
        raise ArgmineError(f"decoder cannot be {decoder!r}: choose from {', '.join(DECODERS)}")
    linker = ArgumentLinker(nlp.vocab, model, name, scorer)
    linker.decoder, linker.within_paragraphs = decoder, within_paragraphs
    linker.cfg["scheme"] = Scheme().to_dict()
    return linker


@dataclass(frozen=True)
class _Window:
    """Units of one Doc that may link to each other."""

    doc: int
    units: list[Unit]


class ArgumentLinker(GraphPipe):
    decoder: str
    within_paragraphs: bool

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
        if extra:
            logger.warning(f"{self.name} learns one target a unit: {extra} relations are left out")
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
        labeller = Labeller(self._scheme, self.decoder)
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
        graphs = [ArgumentGraph("") if gold is None else gold for gold in golds]
        inputs, windows = self._inputs(docs, graphs)

        def get_loss(scores: LinkerScores) -> Tensor:
            rows = [row for w in windows for row in self._gold_rows(w.units, graphs[w.doc])]
            return scores.loss(torch.tensor(rows, device=scores.types.device))

        return Batch(docs, inputs), get_loss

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

    def _gold_rows(self, units: list[Unit], gold: ArgumentGraph) -> list[list[int]]:
        """Each unit's type, stance, target and relation, as `LinkerScores.loss` takes them."""
        scheme = self._scheme
        types, stances, labels = scheme.unit_labels, scheme.stance_labels, scheme.relation_labels
        rows = [
            [self._index(types, unit.label), self._index(stances, unit.stance or ""), i, UNKNOWN]
            for i, unit in enumerate(units)
        ]
        for relation in gold.relations:
            source, target = relation.source.id - units[0].id, relation.target.id - units[0].id
            if 0 <= source < len(units):
                in_reach = 0 <= target < len(units)
                label = self._index(labels, relation.label)
                rows[source][2:] = [target, label] if in_reach else [UNKNOWN, UNKNOWN]
        return rows
