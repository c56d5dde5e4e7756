"""`argument_checker`: gives each line of the feedback's checklist its verdict."""

from collections.abc import Iterable, Mapping, Sequence
from math import exp, prod
from pathlib import Path
from typing import Any

import numpy as np
import srsly
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc

from .._bridge import FORMAT_VERSION, check_version
from .._doc.layout import Gap, get_layout
from .._doc.storage import set_graph, stored_graph
from .._feedback.feedback import is_essay
from .._feedback.readings import Reading, body, read
from .._feedback.verdicts import Limits, decide
from .._graph import roles
from .._graph.graph import ArgumentGraph
from .._metrics.checklist import fit_limits
from .detector.votes import VOTES
from .expected import LABEL_COUNTS, ROLE_COUNTS

#: Rare roles, with those that show them. A long text adds up many faint chances of such a unit, so
#: its likeliest word tells more than the expected number.
_SHOWN_BY = {
    roles.COUNTERCLAIM: (roles.COUNTERCLAIM, roles.REBUTTAL),
    roles.REBUTTAL: (roles.REBUTTAL,),
}


@Language.factory("argument_checker", assigns=["doc.spans"], default_config={"roles": {}})
def make_checker(nlp: Language, name: str, roles: dict[str, str]) -> "ArgumentChecker":
    """It stands before any cleaner. `roles` are those of `argument_roles`, if there is one."""
    return ArgumentChecker(name, roles)


class ArgumentChecker(Pipe):
    """The pipe `argument_checker`, which sets `doc._.arguments.checks` from the probabilities of
    the pipes before it. It does nothing until `argmine calibrate` has chosen its limits."""

    def __init__(self, name: str, given_roles: dict[str, str]) -> None:
        self.name = name
        self.limits: Limits = {}
        self._roles = roles.BY_LABEL | given_roles

    def __call__(self, doc: Doc) -> Doc:
        graph = stored_graph(doc)
        if self.limits and graph.units and is_essay(graph):
            set_graph(doc, graph._replace(checks=decide(self._read(doc), self.limits)))
        return doc

    def fit(self, docs: Iterable[Doc], golds: Sequence[ArgumentGraph]) -> None:
        """Choose the limits on Docs that the earlier pipes have read."""
        pairs = zip(golds, docs, strict=True)
        read = [(gold, self._read(doc)) for gold, doc in pairs if stored_graph(doc).units]
        self.limits = fit_limits([gold for gold, _ in read], [own for _, own in read])

    def _read(self, doc: Doc) -> dict[str, Reading]:
        graph = stored_graph(doc)
        edges = body(graph.text, get_layout(doc).paragraphs)
        if doc in ROLE_COUNTS:  # the linker has overruled the tagger's labels
            return read(graph, _chances(ROLE_COUNTS[doc] | _restatements(doc, edges[1])), edges)
        counts: dict[str, float] = {}
        peaks: dict[str, float] = {}
        for label, (units, peak) in LABEL_COUNTS.get(doc, {}).items():
            role = self._roles.get(label, roles.OTHER)
            counts[role], peaks[role] = counts.get(role, 0) + units, max(peaks.get(role, 0), peak)
        rare = {
            role: 1 - prod(1 - peaks.get(sign, 0) for sign in signs)
            for role, signs in _SHOWN_BY.items()
            if role in peaks
        }
        return read(graph, _chances(counts) | rare, edges)

    def to_bytes(self, **_: Any) -> bytes:
        return str(srsly.json_dumps({"version": FORMAT_VERSION, "limits": self.limits})).encode()

    def from_bytes(self, data: bytes, **_: Any) -> "ArgumentChecker":
        stored: Any = srsly.json_loads(data)
        check_version(stored)
        self.limits = stored["limits"]
        return self

    def to_disk(self, path: str | Path, **_: Any) -> None:
        Path(path).mkdir(exist_ok=True)
        Path(path, "cfg").write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, **_: Any) -> "ArgumentChecker":
        return self.from_bytes(Path(path, "cfg").read_bytes())


def _chances(counts: Mapping[str, float]) -> dict[str, float]:
    """Of at least one, by Poisson's law."""
    return {role: 1 - exp(-count) for role, count in counts.items()}


def _restatements(doc: Doc, close: int) -> dict[str, float]:
    """How many sentences of the close a detector expects to state the thesis."""
    if doc not in VOTES:
        return {}
    layout = get_layout(doc)
    is_closing = (layout.gaps >= Gap.SENTENCE) & (layout.starts >= close)
    return {roles.CONCLUSION: float((1 + np.tanh(VOTES[doc].odds[is_closing] / 2)).sum() / 2)}
