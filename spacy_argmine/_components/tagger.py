"""`argument_tagger`: finds units, or whole graphs, by tagging words."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import logger
from thinc.api import Model
from torch import Tensor

from .._annotations.features import WORD_FEATURES, word_features
from .._annotations.layout import Gap, Layout, get_layout
from .._architectures.bridge import Batch, as_tensors, initialize_head
from .._decoding.chain import Floats, marginals, viterbi
from .._decoding.tags import TagSet, resolve_targets
from .._decoding.trees import ROOT
from .._errors import ArgmineError
from .._graph.graph import ArgumentGraph
from .._graph.runs import Role, Run, runs_of
from .._graph.units import Relation, Unit, predicted_score
from .._nn.tagger import TaggerInputs, TaggerScores
from .._text.windows import cut
from .base import DEFAULT_SCORER, DEFAULT_TOK2VEC, SCORE_WEIGHTS, GraphPipe, Scorer


@Language.factory(
    "argument_tagger",
    assigns=["doc.spans", "doc._.arguments"],
    default_config={
        "model": {"@architectures": "spacy-argmine.Tagger.v1", "tok2vec": DEFAULT_TOK2VEC},
        "relations": True,
        "scorer": DEFAULT_SCORER,
    },
    default_score_weights=SCORE_WEIGHTS,
)
def make_tagger(
    nlp: Language, name: str, model: Model[Any, Any], relations: bool, scorer: Scorer | None
) -> "ArgumentTagger":
    """With `relations`, tags carry distance and stance too; without, only BIO and type."""
    tagger = ArgumentTagger(nlp.vocab, model, name, scorer)
    tagger.cfg.update(relations=relations, roles=[], across_paragraphs=False)
    return tagger


class ArgumentTagger(GraphPipe):
    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(sorted({role.label for role in self._tags.roles}))

    @property
    def label_data(self) -> list[list[Any]]:
        return list(self.cfg["roles"])

    @property
    def _tags(self) -> TagSet:
        return TagSet(Role(*role) for role in self.cfg["roles"])

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: list[list[Any]] | None = None,
    ) -> None:
        roles = {Role(*role) for role in labels or ()}
        left_out = 0
        for doc, gold in self._training_data(get_examples):
            layout = get_layout(doc)
            runs = self._runs(layout, gold)
            left_out += len(gold.units) - len(runs)
            roles.update(run.role for run in runs)
            if any(Gap.PARAGRAPH in layout.gaps[run.start + 1 : run.end] for run in runs):
                self.cfg["across_paragraphs"] = True
        if left_out:
            logger.warning(f"{self.name} leaves out {left_out} units that overlap an earlier one")
        self.cfg["roles"] = [list(role) for role in sorted(roles, key=repr)]
        self._require_labels()
        sizes = {"feature_sizes": WORD_FEATURES, "n_tags": len(self._tags)}
        initialize_head(self.model, self._sample(), **sizes)

    def predict(self, docs: Iterable[Doc]) -> list[ArgumentGraph]:
        self._require_labels()
        docs = list(docs)
        layouts = [get_layout(doc) for doc in docs]
        inputs = self._inputs(layouts)
        if inputs is None:
            return [ArgumentGraph(doc.text) for doc in docs]
        scores = self.model.predict(Batch(docs, inputs))
        emissions, transitions, lengths = (tensor.cpu().numpy() for tensor in scores)
        mask = np.arange(emissions.shape[1]) < lengths[:, None]
        bounds = np.cumsum([len(layout) for layout in layouts])[:-1]
        paths = np.split(viterbi(emissions, transitions, lengths)[mask], bounds)
        beliefs = np.split(marginals(emissions, transitions, lengths)[mask], bounds)
        return [
            self._graph(doc.text, layout, path.tolist(), belief)
            for doc, layout, path, belief in zip(docs, layouts, paths, beliefs, strict=True)
        ]

    def _prepare_update(
        self, docs: list[Doc], golds: list[ArgumentGraph | None]
    ) -> tuple[Batch, Callable[[TaggerScores], Tensor]]:
        layouts = [get_layout(doc) for doc in docs]
        inputs = self._inputs(layouts)

        def get_loss(scores: TaggerScores) -> Tensor:
            assert inputs is not None
            tag_set = self._tags
            encoded, known = [], []
            for layout, gold in zip(layouts, golds, strict=True):
                runs = [] if gold is None else self._runs(layout, gold)
                encoded.append(tag_set.encode(len(layout), self._taggable(runs, tag_set)))
                known += [gold is not None] * len(self._windows(layout))
            tags = np.concatenate(encoded)
            # Where a window or paragraph cuts a unit, its remainder begins anew.
            tags -= tag_set.inside[tags] & ~inputs.can_continue.numpy()
            device = scores.emissions.device
            return scores.loss(torch.as_tensor(tags).to(device), torch.tensor(known).to(device))

        return Batch(docs, inputs), get_loss

    def _windows(self, layout: Layout) -> list[tuple[int, int]]:
        return cut(layout.gaps.tolist(), self.model.attrs["window"])

    def _inputs(self, layouts: Sequence[Layout]) -> TaggerInputs | None:
        lengths = [end - start for layout in layouts for start, end in self._windows(layout)]
        if not lengths:
            return None
        gaps = np.concatenate([layout.gaps for layout in layouts])
        can_continue = (gaps != Gap.PARAGRAPH) | self.cfg["across_paragraphs"]
        can_continue[np.cumsum(lengths) - lengths] = False
        tag_set = self._tags
        return as_tensors(
            TaggerInputs,
            features=np.concatenate([word_features(layout) for layout in layouts]),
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

    def _graph(self, text: str, layout: Layout, path: list[int], belief: Floats) -> ArgumentGraph:
        tag_set = self._tags
        runs = tag_set.decode(path)
        begins, continues = belief[:, 1::2].sum(axis=1), belief[:, 2::2].sum(axis=1)
        units, role_beliefs = [], []
        for start, end, role in runs:
            # A span is no likelier than its least likely word, or than a stop after it.
            stops = 1 - continues[end : end + 1]
            extent = np.r_[begins[start], continues[start + 1 : end], stops].min()
            by_role = belief[start, 1::2] / begins[start]
            of_label = by_role[[other.label == role.label for other in tag_set.roles]].sum()
            score = predicted_score(extent * of_label)
            offsets = int(layout.starts[start]), int(layout.ends[end - 1])
            units.append(Unit(*offsets, role.label, role.stance, score))
            role_beliefs.append(predicted_score(by_role[tag_set.roles.index(role)]))
        targets = resolve_targets([run.role.distance for run in runs])
        relations = [
            Relation(unit, units[target], str(run.role.relation), score)
            for run, unit, target, score in zip(runs, units, targets, role_beliefs, strict=True)
            if target != ROOT
        ]
        return ArgumentGraph(text, units, relations)
