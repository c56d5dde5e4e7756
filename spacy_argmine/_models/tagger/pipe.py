"""`argument_tagger`: finds units, or whole graphs, by tagging words."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model
from torch import Tensor

from ..._bridge import Batch, as_tensors, initialize_head
from ..._decoding import overlap
from ..._decoding.chain import Floats, marginals, viterbi
from ..._decoding.tags import TagSet, resolve_targets
from ..._decoding.trees import ROOT
from ..._doc.features import WORD_FEATURES, word_features
from ..._doc.layout import Gap, Ints, Layout, get_layout
from ..._doc.texts import text_of
from ..._errors import ArgmineError
from ..._graph.graph import ArgumentGraph
from ..._graph.runs import Run, runs_of
from ..._graph.units import Relation, Unit, predicted_score
from ..base import DEFAULT_SCORER, DEFAULT_TOK2VEC, SCORE_WEIGHTS, Scorer
from ..expected import LABEL_COUNTS, Expected
from ..roles import RolePipe
from .module import TaggerInputs, TaggerScores

_OVERLAP_THRESHOLD, _SAMPLES = 0.35, 100


@Language.factory(
    "argument_tagger",
    assigns=["doc.spans", "doc._.arguments"],
    default_config={
        "model": {"@architectures": "spacy-argmine.Tagger.v1", "tok2vec": DEFAULT_TOK2VEC},
        "relations": True,
        "overlap_thresholds": None,
        "scorer": DEFAULT_SCORER,
    },
    default_score_weights=SCORE_WEIGHTS,
)
def make_tagger(
    nlp: Language,
    name: str,
    model: Model[Any, Any],
    relations: bool,
    overlap_thresholds: dict[str, float] | None,
    scorer: Scorer | None,
) -> "ArgumentTagger":
    """With `relations`, tags carry distance and stance too; without, only BIO and type.

    `overlap_thresholds` suits long units. A unit then scores the probability that a true one shares
    half of each, and needs the threshold of its label, or else 0.35.
    """
    if relations and overlap_thresholds is not None:
        raise ArgmineError("overlap_thresholds needs relations = false")
    tagger = ArgumentTagger(nlp.vocab, model, name, scorer)
    tagger.overlap_thresholds = overlap_thresholds
    tagger.cfg["relations"] = relations
    return tagger


class ArgumentTagger(RolePipe):
    """The pipe `argument_tagger`, which finds units, or whole graphs, by tagging words."""

    overlap_thresholds: dict[str, float] | None = None

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: list[list[Any]] | None = None,
    ) -> None:
        self._learn_roles(self._training_data(get_examples), labels)
        sizes = {"n_tags": len(self._tags), "projections": self._tags.projections()}
        initialize_head(self.model, self._sample(), feature_sizes=WORD_FEATURES, **sizes)

    def predict(self, docs: Iterable[Doc]) -> list[ArgumentGraph]:
        self._require_labels()
        docs = list(docs)
        inputs = self._inputs(docs, [word_features(get_layout(doc)) for doc in docs])
        if inputs is None:
            return [ArgumentGraph(doc.text) for doc in docs]
        return self._decode(docs, self.model.predict(Batch(docs, inputs)))

    def _decode(self, docs: Sequence[Doc], scores: TaggerScores) -> list[ArgumentGraph]:
        if self.overlap_thresholds is not None:
            return self._decode_by_overlap(docs, scores, self.overlap_thresholds)
        layouts = [get_layout(doc) for doc in docs]
        emissions, lengths = scores.emissions.detach().cpu(), scores.lengths.cpu().numpy()
        if scores.transitions is None:
            best, likely = emissions.argmax(dim=2).numpy(), emissions.double().softmax(2).numpy()
        else:
            chain = emissions.numpy(), scores.transitions.detach().cpu().numpy(), lengths
            best, likely = viterbi(*chain), marginals(*chain)
        mask = np.arange(emissions.shape[1]) < lengths[:, None]
        bounds = np.cumsum([len(layout) for layout in layouts])[:-1]
        paths, tag_marginals = np.split(best[mask], bounds), np.split(likely[mask], bounds)
        for doc, tag_marginal in zip(docs, tag_marginals, strict=True):
            self._leave_counts(doc, tag_marginal)
        tag_set = self._tags
        return [
            self._graph(tag_set, text_of(doc), layout, path.tolist(), tag_marginal)
            for doc, layout, path, tag_marginal in zip(
                docs, layouts, paths, tag_marginals, strict=True
            )
        ]

    def _decode_by_overlap(
        self, docs: Sequence[Doc], scores: TaggerScores, thresholds: dict[str, float]
    ) -> list[ArgumentGraph]:
        if scores.transitions is None:
            raise ArgmineError("overlap_thresholds needs a model with crf = true")
        labels = [role.label for role in self._tags.roles]
        least = [thresholds.get(label, _OVERLAP_THRESHOLD) for label in labels]
        emissions, steps = (each.detach().cpu().numpy() for each in scores[:2])  # type: ignore[union-attr]
        lengths = scores.lengths.cpu().numpy()
        rows, graphs = zip(emissions, marginals(emissions, steps, lengths), strict=True), []
        for doc in docs:
            layout, units, by_word = get_layout(doc), [], [np.zeros((0, len(self._tags)))]
            for first, last in self._windows(layout):
                emitted, likely = (each[: last - first] for each in next(rows))
                by_word.append(likely)
                ranked = overlap.candidates(overlap.sample_paths(emitted, steps, _SAMPLES))
                for start, end, role, probability in overlap.choose(ranked, least):
                    extent = layout.offsets(first + start, first + end)
                    units.append(Unit(*extent, labels[role], score=predicted_score(probability)))
            self._leave_counts(doc, np.concatenate(by_word))
            graphs.append(ArgumentGraph(text_of(doc), units))
        return graphs

    def _leave_counts(self, doc: Doc, tag_marginal: Floats) -> None:
        labels = np.array([label for label, *_ in self.label_data])
        begins, continues = tag_marginal[:, 1::2], tag_marginal[:, 2::2]
        counts = LABEL_COUNTS[doc] = {}
        for label in dict.fromkeys(labels.tolist()):
            begun, inside = (each[:, labels == label].sum(axis=1) for each in (begins, continues))
            counts[label] = Expected(float(begun.sum()), float((begun + inside).max(initial=0)))

    def _prepare_update(
        self, docs: list[Doc], golds: list[ArgumentGraph | None]
    ) -> tuple[Batch, Callable[[Any], Tensor]]:
        inputs = self._inputs(docs, [word_features(get_layout(doc)) for doc in docs])
        return Batch(docs, inputs), partial(self._tag_loss, docs, golds, inputs)

    def _tag_loss(
        self,
        docs: Sequence[Doc],
        golds: Sequence[ArgumentGraph | None],
        inputs: TaggerInputs | None,
        scores: TaggerScores,
    ) -> Tensor:
        assert inputs is not None
        tag_set = self._tags
        encoded, known = [], []
        for layout, gold in zip(map(get_layout, docs), golds, strict=True):
            runs = [] if gold is None else self._runs(layout, gold)
            encoded.append(tag_set.encode(len(layout), self._taggable(runs, tag_set)))
            known += [gold is not None] * len(self._windows(layout))
        tags = np.concatenate(encoded)
        # Where a window or paragraph cuts a unit, its remainder begins anew.
        tags -= tag_set.inside[tags] & ~inputs.can_continue.numpy()
        device = scores.emissions.device
        return scores.loss(torch.as_tensor(tags).to(device), torch.tensor(known).to(device))

    def _inputs(self, docs: Sequence[Doc], features: Sequence[Ints]) -> TaggerInputs | None:
        layouts = [get_layout(doc) for doc in docs]
        if not (lengths := self._lengths(layouts)):
            return None
        gaps = np.concatenate([layout.gaps for layout in layouts])
        can_continue = (gaps != Gap.PARAGRAPH) | self.cfg["across_paragraphs"]
        can_continue[np.cumsum(lengths) - lengths] = False
        tag_set = self._tags
        return as_tensors(
            TaggerInputs,
            features=np.concatenate(features),
            can_continue=can_continue,
            lengths=lengths,
            inside=tag_set.inside,
            allowed=tag_set.allowed,
        )

    def _runs(self, layout: Layout, gold: ArgumentGraph) -> list[Run]:
        return runs_of(gold, layout.locate, self.cfg["relations"])

    def _taggable(self, runs: list[Run], tag_set: TagSet) -> Iterator[Run]:
        """Give a role that initialisation did not meet the closest distance that it did."""
        for run in runs:
            if run.role in tag_set:
                yield run
                continue
            same_label = [role for role in tag_set.roles if role.label == run.role.label]
            if not same_label:
                raise ArgmineError(f"{self.name} was not initialised with {run.role.label!r}")
            costs = [
                (
                    role.stance != run.role.stance or role.relation != run.role.relation,
                    abs(role.distance - run.role.distance),
                )
                for role in same_label
            ]
            yield run._replace(role=same_label[costs.index(min(costs))])

    def _graph(
        self, tag_set: TagSet, text: str, layout: Layout, path: list[int], tag_marginal: Floats
    ) -> ArgumentGraph:
        runs = tag_set.decode(path)
        numbers = {role: number for number, role in enumerate(tag_set.roles)}
        begins, continues = tag_marginal[:, 1::2].sum(axis=1), tag_marginal[:, 2::2].sum(axis=1)
        firsts = np.array([run.start for run in runs], dtype=np.int64)
        shares = (tag_marginal[firsts, 1::2] / begins[firsts, None]).tolist()
        opens, goes_on = begins.tolist(), [*continues.tolist(), 0.0]
        units, role_scores = [], []
        for (start, end, role), by_role in zip(runs, shares, strict=True):
            # A span is no likelier than its least likely word, or than a stop after it.
            extent = min(opens[start], *goes_on[start + 1 : end], 1 - goes_on[end])
            of_label = sum(by_role[n] for other, n in numbers.items() if other.label == role.label)
            score = predicted_score(extent * of_label)
            units.append(Unit(*layout.offsets(start, end), role.label, role.stance, score))
            role_scores.append(predicted_score(by_role[numbers[role]]))
        targets = resolve_targets([run.role.distance for run in runs])
        relations = [
            Relation(unit, units[target], str(run.role.relation), score)
            for run, unit, target, score in zip(runs, units, targets, role_scores, strict=True)
            if target != ROOT
        ]
        return ArgumentGraph(text, units, relations)
