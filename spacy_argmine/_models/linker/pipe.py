"""`argument_linker`: types the units that a Doc has, and links them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, starmap
from typing import Any

import numpy as np
import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import logger
from thinc.api import Model
from torch import Tensor

from ..._bridge import Batch, as_tensors, initialize_head
from ..._decoding.linking import DECODERS, GRAPH, Labeller, ThesisLabeller
from ..._decoding.structure import Floats
from ..._decoding.theses import ThesisRule
from ..._doc import features
from ..._doc.layout import Gap, Layout, get_layout
from ..._doc.storage import stored_graph
from ..._errors import ArgmineError
from ..._graph.editing import with_units
from ..._graph.graph import ArgumentGraph
from ..._graph.roles import COUNTERCLAIM, REBUTTAL
from ..._graph.runs import numbered_runs
from ..._graph.scheme import Scheme
from ..._graph.sides import sides_of
from ..._graph.units import Unit
from ..._graph.vocabulary import polarity
from ..base import DEFAULT_SCORER, DEFAULT_TOK2VEC, SCORE_WEIGHTS, GraphPipe, Scorer
from ..detector.votes import VOTES
from ..expected import ROLE_COUNTS
from .module import UNKNOWN, LinkerInputs, LinkerScores


@Language.factory(
    "argument_linker",
    assigns=["doc.spans", "doc._.arguments"],
    default_config={
        "model": {"@architectures": "spacy-argmine.Linker.v1", "tok2vec": DEFAULT_TOK2VEC},
        "decoder": "tree",
        "threshold": 0.5,
        "within_paragraphs": False,
        "sides": False,
        "thesis_rule": None,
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
    thesis_rule: dict[str, float] | None,
    scorer: Scorer | None,
) -> "ArgumentLinker":
    """The decoder "graph" takes every link likelier than `threshold`, and trains for that.

    With a `thesis_rule`, which holds any fields of `ThesisRule`, the theses are chosen first, with
    the help of an `argument_detector`, and the links are then a forest, whatever the decoder.
    """
    if decoder not in DECODERS:
        raise ArgmineError(f"decoder cannot be {decoder!r}: choose from {', '.join(DECODERS)}")
    linker = ArgumentLinker(nlp.vocab, model, name, scorer)
    linker.decoder, linker.threshold = decoder, threshold
    linker.within_paragraphs, linker.sides = within_paragraphs, sides
    linker.thesis_rule = None if thesis_rule is None else ThesisRule(**thesis_rule)
    linker.cfg["scheme"] = Scheme().to_dict()
    return linker


def _bar_other_paragraphs(arcs: Floats, inputs: LinkerInputs) -> None:
    row = 0
    for length in inputs.lengths.tolist():
        rows = slice(row, row := row + length)
        paragraphs = inputs.positions[rows, 1].numpy()
        arcs[rows, :length][paragraphs != paragraphs[:, None]] = -np.inf


@dataclass(frozen=True)
class _Window:
    """Units of one Doc that may link to each other."""

    doc: int
    units: list[Unit]


class ArgumentLinker(GraphPipe):
    """The pipe `argument_linker`, which types the units that a Doc has, and links them."""

    decoder: str
    threshold: float
    within_paragraphs: bool
    sides: bool
    thesis_rule: ThesisRule | None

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
        given = [stored_graph(doc) for doc in docs]
        inputs, windows = self._inputs(docs, given)
        if inputs is None:
            return given
        types, stances, arcs, labels = (
            tensor.cpu().numpy() for tensor in self.model.predict(Batch(docs, inputs))
        )
        if self.within_paragraphs:
            _bar_other_paragraphs(arcs, inputs)
        graphs, row = [], 0
        for index, (doc, graph) in enumerate(zip(docs, given, strict=True)):
            rows = slice(row, row := row + len(graph.units))
            own = [window.units for window in windows if window.doc == index]
            scores = [array[rows] for array in (types, stances, arcs, labels)]
            graphs.append(self._decode(doc, graph, own, scores) if own else graph)
        return graphs

    def _decode(
        self, doc: Doc, graph: ArgumentGraph, windows: list[list[Unit]], scores: list[Floats]
    ) -> ArgumentGraph:
        """`scores` are those of `LinkerScores`, for the graph's units."""
        votes = VOTES.get(doc)
        parts = [slice(window[0].id, window[-1].id + 1) for window in windows]
        types, stances, arcs, labels = scores
        each = [(graph.units[p], types[p], stances[p], arcs[p], labels[p]) for p in parts]
        if self.thesis_rule is None or votes is None:
            decoded = list(
                starmap(Labeller(self._scheme, self.decoder, self.threshold).decode, each)
            )
        else:
            labeller = ThesisLabeller(self._scheme, votes.label, self.thesis_rule)
            layout = get_layout(doc)
            middles = [sum(layout.locate(unit)) // 2 for unit in graph.units]
            sentences = layout.numbers(Gap.SENTENCE)[middles]
            counts = [labeller.expected_objections(*own[2:4]) for own in each]
            ROLE_COUNTS[doc] = dict(zip((COUNTERCLAIM, REBUTTAL), np.sum(counts, 0), strict=True))
            is_thesis = labeller.choose(graph.units, types, votes.odds[middles], sentences)
            decoded = [
                labeller.decode_around(is_thesis[part], *own)
                for part, own in zip(parts, each, strict=True)
            ]
        units, relations = map(chain.from_iterable, zip(*decoded, strict=True))
        return graph._replace(units=units, relations=relations)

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
        return with_units(gold, {unit: gold.units[unit] for unit in kept})

    def _with_sides(self, gold: ArgumentGraph) -> ArgumentGraph:
        """Every unit has the stance of its side."""
        names = {polarity(stance): stance for stance in self._scheme.stance_labels}
        if not {1, -1} <= names.keys():
            return gold
        sides = sides_of(gold)
        units = {u.id: replace(u, stance=u.stance or names[sides[u.id]]) for u in gold.units}
        return with_units(gold, units)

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
