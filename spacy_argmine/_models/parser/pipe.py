"""`argument_parser`: finds whole graphs as dependency trees over words."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model
from torch import Tensor

from ..._bridge import Batch, as_tensors, initialize_head
from ..._decoding.chain import Floats, viterbi
from ..._decoding.dependencies import Arc, from_tree, to_tree
from ..._decoding.trees import ROOT, best_forest
from ..._doc.layout import Layout, get_layout
from ..._errors import ArgmineError
from ..._graph.graph import ArgumentGraph
from ..._graph.runs import Role, Run, runs_of, within
from ..._graph.units import Relation, Unit, predicted_score
from ..base import DEFAULT_SCORER, DEFAULT_TOK2VEC, SCORE_WEIGHTS, Scorer
from ..roles import RolePipe
from .module import ParserInputs, ParserScores


@Language.factory(
    "argument_parser",
    assigns=["doc.spans", "doc._.arguments"],
    default_config={
        "model": {"@architectures": "spacy-argmine.Parser.v1", "tok2vec": DEFAULT_TOK2VEC},
        "scorer": DEFAULT_SCORER,
    },
    default_score_weights=SCORE_WEIGHTS,
)
def make_parser(
    nlp: Language, name: str, model: Model[Any, Any], scorer: Scorer | None
) -> "ArgumentParser":
    """The trees stay inside the pipe: `token.head` and `token.dep` are left as they are."""
    return ArgumentParser(nlp.vocab, model, name, scorer)


class Parse(NamedTuple):
    """The tree of one window, and how likely each word's head and label are."""

    arcs: list[Arc]
    head_marginals: Floats
    label_marginals: Floats


class TreePipe(RolePipe):
    """What parsers share: each window of words is one tree, whose labels are tags."""

    def _runs(self, layout: Layout, gold: ArgumentGraph) -> list[Run]:
        return runs_of(gold, layout.locate)

    def _role(self, run: Run) -> Role:
        return run.role._replace(distance=0)

    def _trees(
        self, layout: Layout, gold: ArgumentGraph | None, extra: int = 0
    ) -> Iterator[tuple[list[int], list[int]]]:
        """Each window's heads and tags, with `extra` words after its own. A root heads itself."""
        runs, tags = [] if gold is None else self._runs(layout, gold), self._tags.tags
        for start, end in self._windows(layout):
            try:
                arcs = to_tree(within(runs, start, end), end - start + extra)
            except ArgmineError as error:
                raise ArgmineError(f"document {gold and gold.id}: {error}") from None
            heads = [word if arc.head == ROOT else arc.head for word, arc in enumerate(arcs)]
            yield heads, [self._index(tags, arc.tag) for arc in arcs]

    def _graph(self, doc: Doc, parses: Iterator[Parse]) -> ArgumentGraph:
        """Takes as many parses as the Doc has windows."""
        layout, units, relations = get_layout(doc), [], []
        for (offset, _), parse in zip(self._windows(layout), parses, strict=False):
            runs, targets = from_tree(parse.arcs)
            found = [
                Unit(
                    *layout.offsets(offset + start, offset + end),
                    role.label,
                    role.stance,
                    predicted_score(parse.label_marginals[start:end].min()),
                )
                for start, end, role in runs
            ]
            units += found
            for (start, end, role), unit, target in zip(runs, found, targets, strict=True):
                if target != ROOT:
                    score = predicted_score(parse.head_marginals[start:end].mean())
                    relations.append(Relation(unit, found[target], str(role.relation), score))
        return ArgumentGraph(doc.text, units, relations)


class ArgumentParser(TreePipe):
    """The pipe `argument_parser`, which finds whole graphs as dependency trees over words."""

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: list[list[Any]] | None = None,
    ) -> None:
        self._learn_roles(self._training_data(get_examples), labels)
        initialize_head(self.model, self._sample(), n_labels=len(self._tags))

    def predict(self, docs: Iterable[Doc]) -> list[ArgumentGraph]:
        self._require_labels()
        docs = list(docs)
        lengths = self._lengths(map(get_layout, docs))
        parses = iter(self._parse(docs, lengths) if lengths else ())
        return [self._graph(doc, parses) for doc in docs]

    def _parse(self, docs: list[Doc], lengths: Sequence[int]) -> list[Parse]:
        """The maximum spanning tree of each window, then the best valid labels for its arcs."""
        scores = self.model.predict(Batch(docs, as_tensors(ParserInputs, lengths=lengths)))
        bounds, tag_set = np.cumsum(lengths)[:-1], self._tags
        arcs = np.split(scores.arcs.cpu().numpy(), bounds)
        trees = [np.array(best_forest(own[:, : len(own)])) for own in arcs]
        heads = [np.where(tree == ROOT, np.arange(len(tree)), tree) for tree in trees]
        with torch.no_grad():
            labels = scores.labels(torch.as_tensor(np.concatenate(heads)).to(scores.arcs.device))
        steps, tags = np.where(tag_set.allowed, 0, -np.inf), tag_set.tags
        parses = []
        for tree, head, by_head, by_label in zip(
            trees, heads, arcs, np.split(labels.cpu().numpy(), bounds), strict=True
        ):
            words = np.arange(len(tree))
            by_label[0, tag_set.inside] = -np.inf
            [path] = viterbi(by_label[None], steps, np.array([len(tree)]))
            found = list(map(Arc, tree.tolist(), (tags[tag] for tag in path)))
            parses.append(Parse(found, np.exp(by_head[words, head]), np.exp(by_label[words, path])))
        return parses

    def _prepare_update(
        self, docs: list[Doc], golds: list[ArgumentGraph | None]
    ) -> tuple[Batch, Callable[[ParserScores], Tensor]]:
        layouts = [get_layout(doc) for doc in docs]
        lengths = self._lengths(layouts)

        def get_loss(scores: ParserScores) -> Tensor:
            rows = [
                (head, tag, gold is not None)
                for layout, gold in zip(layouts, golds, strict=True)
                for tree in self._trees(layout, gold)
                for head, tag in zip(*tree, strict=True)
            ]
            heads, tags, known = torch.tensor(rows, device=scores.arcs.device).unbind(1)
            return scores.loss(heads, tags, known.bool())

        return Batch(docs, as_tensors(ParserInputs, lengths=lengths) if lengths else None), get_loss
