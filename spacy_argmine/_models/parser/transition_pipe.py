"""`argument_transition_parser`: spaCy's own parser, trained on the trees of argument graphs."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import srsly
from spacy.language import Language
from spacy.pipeline import DependencyParser
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer

from ..._bridge import FORMAT_VERSION, check_version
from ..._decoding.dependencies import Arc
from ..._doc.layout import get_layout
from ..._errors import ArgmineError
from ..._graph.graph import ArgumentGraph
from ..base import DEFAULT_SCORER, DEFAULT_TOK2VEC, SCORE_WEIGHTS, Scorer
from .pipe import Parse, TreePipe

#: spaCy gives a root no label of ours, so each tree gets one more word to be its root.
_END = "END"
#: Greedy parsing gives no probabilities.
_SCORE = 0.5


@Language.factory(
    "argument_transition_parser",
    assigns=["doc.spans", "doc._.arguments"],
    default_config={
        "model": {
            "@architectures": "spacy.TransitionBasedParser.v2",
            "state_type": "parser",
            "extra_state_tokens": False,
            "hidden_width": 64,
            "maxout_pieces": 2,
            "use_upper": True,
            "tok2vec": DEFAULT_TOK2VEC,
        },
        "max_words": 256,
        "scorer": DEFAULT_SCORER,
    },
    default_score_weights=SCORE_WEIGHTS,
)
def make_transition_parser(
    nlp: Language, name: str, model: Model[Any, Any], max_words: int, scorer: Scorer | None
) -> "ArgumentTransitionParser":
    if any(hasattr(node, "upstream_name") for node in model.walk()):
        raise ArgmineError(f"{name} parses copies of the Docs, so it cannot listen to an encoder")
    return ArgumentTransitionParser(nlp.vocab, model, name, scorer, max_words)


class ArgumentTransitionParser(TreePipe):
    """The pipe `argument_transition_parser`: spaCy's own parser, on the trees of argument graphs.

    It parses a copy of each window, so that the Doc's own syntax and sentences stay as they are.
    """

    def __init__(
        self, vocab: Vocab, model: Model[Any, Any], name: str, scorer: Scorer | None, max_words: int
    ) -> None:
        super().__init__(vocab, model, name, scorer)
        self.cfg["version"] = FORMAT_VERSION
        self._limit = max_words
        self._parser = DependencyParser(
            vocab, model, name, min_action_freq=1, update_with_oracle_cut_size=0
        )

    @property
    def _max_words(self) -> int:
        return self._limit

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: list[list[Any]] | None = None,
    ) -> None:
        data = self._training_data(get_examples)
        self._learn_roles(data, labels)
        examples = list(self._examples(data))
        self._parser.initialize(lambda: examples)

    def predict(self, docs: Iterable[Doc]) -> list[ArgumentGraph]:
        self._require_labels()
        docs = list(docs)
        copies = [self._copy(words) for doc in docs for words in self._words(doc)]
        if copies:
            self._parser.set_annotations(copies, self._parser.predict(copies))
        parses = map(self._read, copies)
        return [self._graph(doc, parses) for doc in docs]

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        examples = list(examples)
        validate_examples(examples, "ArgumentTransitionParser.update")
        trees = list(self._examples(self._annotated(examples)))
        return dict(self._parser.update(trees, drop=drop, sgd=sgd, losses=losses))

    def _words(self, doc: Doc) -> list[list[str]]:
        layout = get_layout(doc)
        return [[*layout.words[start:end], _END] for start, end in self._windows(layout)]

    def _copy(self, words: list[str]) -> Doc:
        """One sentence, which the parser may not split."""
        return Doc(self.vocab, words=words, sent_starts=[i == 0 for i in range(len(words))])

    def _examples(self, data: Iterable[tuple[Doc, ArgumentGraph]]) -> Iterator[Example]:
        for doc, gold in data:
            trees = self._trees(get_layout(doc), gold, extra=1)
            for words, (heads, tags) in zip(self._words(doc), trees, strict=True):
                labels = [*map(str, tags[:-1]), "ROOT"]
                tree = Doc(self.vocab, words=words, heads=heads, deps=labels)
                yield Example(self._copy(words), tree)

    def _read(self, copy: Doc) -> Parse:
        tags = {str(number): tag for number, tag in enumerate(self._tags.tags)}
        arcs = [Arc(word.head.i, tags.get(word.dep_)) for word in copy[:-1]]
        return Parse(arcs, *np.full((2, len(arcs)), _SCORE))

    def to_bytes(self, **_: Any) -> bytes:
        parts = {"cfg": self.cfg, "parser": self._parser.to_bytes(exclude=["vocab"])}
        return bytes(srsly.msgpack_dumps(parts))

    def from_bytes(self, data: bytes, **_: Any) -> "ArgumentTransitionParser":
        parts: Any = srsly.msgpack_loads(data)
        check_version(parts["cfg"])
        self.cfg = parts["cfg"]
        self._parser.from_bytes(parts["parser"], exclude=["vocab"])
        return self

    def to_disk(self, path: str | Path, **_: Any) -> None:
        Path(path).mkdir(exist_ok=True)
        Path(path, "model").write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, **_: Any) -> "ArgumentTransitionParser":
        return self.from_bytes(Path(path, "model").read_bytes())
