"""From a pile of comments to the points that they make, with counts."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .._decoding import grouping
from .._decoding.grouping import Floats
from .._defaults import DEBATE_MODEL, POINTS_MODEL
from .._errors import ArgmineError, usable
from .._graph import vocabulary
from .._graph.pairs import Pair
from .._graph.points import KeyPoint
from .._graph.units import predicted_score
from .._loading import Model
from .._metrics.calibration import logistic
from .._models.embedder.borrowed import load_embedder
from .._progress import progress
from .._text.statements import contradicts, stands_alone
from .comments import Key, KeyPoints, Said, read_key_points, read_statements
from .reading import TextLike, given_texts
from .shortlist import word_vectors
from .stances import find_stances, stance_classifier

logger = logging.getLogger("spacy_argmine")

#: By default a group's mean cosine is this far above the collection's, and at most this.
_ABOVE_USUAL, _TIGHTEST = 0.025, 0.7
#: A collection whose mean cosine is under this has many subjects, and a subject is not yet a point.
#: So the threshold rises by a multiple of the shortfall, and the slack falls by another.
_ONE_SUBJECT, _RAISE, _TIGHTEN = 0.33, 1.5, 0.3
#: A member's own mean cosine with the rest may be this far under the threshold. In a small group,
#: where likeness comes by chance more easily, it must be higher: by this much over their number.
_SLACK, _CHANCE = 0.1, 0.22
#: The least likeness to a given key point, what being on the other side takes off it, and the share
#: of it that is shared words.
_MATCH, _OTHER_SIDE, _WORDS = 0.3, 0.3, 0.25
#: From a match's strength to the probability that it is right, as fitted on dev.
_MATCH_ODDS = (-4.4, 7.0)
#: A name loses this much for each word beyond so many, beside its typicality and its quality.
_NAME_WORDS, _WORD_COST, _QUALITY_WEIGHT = 12, 0.015, 0.5
_OPEN_QUESTION = re.compile(r"\W*(?:what|how|why|which|where|who|when)\b.*\?\W*", re.I | re.DOTALL)
_SIDES = (vocabulary.FOR, vocabulary.AGAINST, None)


@dataclass
class _Statements:
    """The distinct ones, behind any key points."""

    texts: list[str]
    vectors: Floats
    scores: list[dict[str, float]]
    #: The probability of being for the topic, or 0.5 if there is no side.
    pros: Floats
    sides: list[str | None]


@dataclass
class _Group:
    name: str | None
    side: str | None
    #: Each member's row, and its score.
    members: dict[int, float]


def points(
    texts: TextLike | Iterable[TextLike],
    *,
    topic: str | None = None,
    key_points: KeyPoints | None = None,
    threshold: float | None = None,
    author_column: str | None = None,
    model: Model = POINTS_MODEL,
    stance_model: Model = DEBATE_MODEL,
    gpu_id: int = -1,
) -> list[KeyPoint]:
    """Group the statements of comments by their points, and give those, the commonest first.

    A point is named by one of its statements. What matched no point comes last, for each side, with
    the `text` None.

    Args:
        texts: The comments. A string is one, a pair is an id and one, and a `Path` is a file or a
            folder of them.
        topic: A proposal, such as "We should ban boxing", to count for and against.
        key_points: Count against these: strings, or the `Path` of a file with one in each line or
            row. By default the points are found.
        threshold: The least likeness that makes a match. Higher gives narrower points, and leaves
            more unmatched. The default suits the comments.
        author_column: The key of the metadata that names a comment's author. By default it is
            one such as "author" or "user_id".
        model: A name, a folder or a loaded pipeline, with an embedder.
        stance_model: The same, to tell the sides. "points" needs no download, and errs more often.
        gpu_id: The GPU to use, or -1 for the CPU.

    Example:
        comments = ["The buses are always late.", "Buses never come on time.", "Plant more trees."]
        for point in spacy_argmine.points(comments):
            print(point.count, point.text)
    """
    check_settings(topic, threshold)
    if topic is not None and _OPEN_QUESTION.fullmatch(topic):
        logger.warning("the topic is an open question, which has no sides")
        topic = None
    keys = [] if key_points is None else read_key_points(key_points)
    said = read_statements(progress(usable(given_texts(texts)), "Reading"), author_column)
    places: dict[str, list[Said]] = defaultdict(list)
    for each in said:
        places[each.quotation.text].append(each)
    statements = _analyse(topic, keys, list(places), model, stance_model, gpu_id)
    occurrences = [*([] for _ in keys), *places.values()]
    if keys:
        groups = _match(statements, len(keys), _MATCH if threshold is None else threshold)
    else:
        groups = list(_find(statements, occurrences, threshold))
    has_authors = any(each.quotation.author for each in said)
    found = [_counted(group, occurrences, has_authors) for group in groups]
    found.sort(key=lambda point: -point.count)
    rest = _unmatched(statements, groups, len(keys))
    return found + [_counted(group, occurrences, has_authors) for group in rest]


def check_settings(topic: str | None, threshold: float | None) -> None:
    if topic is not None and not any(map(str.isalnum, topic)):
        raise ArgmineError("the topic is empty")
    if threshold is not None and not 0 <= threshold <= 1:
        raise ArgmineError("`threshold` must be from 0 to 1")


def _analyse(
    topic: str | None,
    keys: Sequence[Key],
    texts: list[str],
    model: Model,
    stance_model: Model,
    gpu_id: int,
) -> _Statements:
    embedder = load_embedder(model, gpu_id)
    if topic is not None:
        is_own = stance_model == model == POINTS_MODEL
        judge = embedder if is_own else stance_classifier(stance_model)
        judge.check_topic(topic)
    texts = [*(key.text for key in keys), *texts]
    pairs = (Pair(topic or "", text) for text in progress(texts, "Comparing", unit="statement"))
    reading = embedder.read(pairs)
    pros, has_side = np.full(len(texts), 0.5), np.zeros(len(texts), dtype=bool)
    if topic is not None:
        pros = find_stances(topic, texts, reading, embedder, judge, always=len(keys))
        has_side = np.array([s.get(vocabulary.NEUTRAL, 0) < 0.5 for s in reading.scores], bool)
    for row, key in enumerate(keys):
        if key.pro is not None:
            pros[row], has_side[row] = key.pro, True
    sides = [
        vocabulary.stance_of(p) if has else None for p, has in zip(pros, has_side, strict=True)
    ]
    return _Statements(texts, *reading, np.where(has_side, pros, 0.5), sides)


def _match(statements: _Statements, count: int, threshold: float) -> list[_Group]:
    words = word_vectors(statements.texts, count)
    blended = np.c_[(1 - _WORDS) ** 0.5 * statements.vectors, _WORDS**0.5 * words]
    keys, vectors = np.split(blended, [count])
    key_leanings, leanings = np.split(2 * statements.pros - 1, [count])
    penalties = _OTHER_SIDE * np.maximum(-np.outer(leanings, key_leanings), 0)
    groups = [_Group(statements.texts[row], statements.sides[row], {}) for row in range(count)]
    matches = grouping.match(vectors, keys, penalties, threshold)
    for row, (key, strength) in enumerate(zip(*matches, strict=True), count):
        if key != grouping.NONE and not contradicts(statements.texts[key], statements.texts[row]):
            groups[key].members[row] = logistic(_MATCH_ODDS, [strength])
    return groups


def _find(
    statements: _Statements, occurrences: Sequence[list[Said]], given: float | None
) -> Iterator[_Group]:
    """A point is made in two comments at least, though they may say it in the same words."""
    if not statements.texts:
        return
    usual = grouping.mean_cosine(statements.vectors)
    spread = max(_ONE_SUBJECT - usual, 0)
    threshold = min(usual + _ABOVE_USUAL + _RAISE * spread, _TIGHTEST) if given is None else given
    least = threshold - _SLACK + _TIGHTEN * spread
    levelled = grouping.levelled(statements.vectors)
    for side in _SIDES:
        rows = np.flatnonzero([own == side for own in statements.sides])
        labels = grouping.group(levelled[rows], threshold)
        each = [rows[labels == label] for label in range(labels.max(initial=-1) + 1)]
        kept = [_close_members(statements.vectors, own, least) for own in each]
        kept = [
            part for members in kept if members for part in _parted(statements, levelled, members)
        ]
        taken = {row for members in kept for row in members}
        for members in (*kept, *({row: 1.0} for row in rows.tolist() if row not in taken)):
            if len({said.comment for row in members for said in occurrences[row]}) > 1:
                yield _Group(_name(statements, levelled, list(members)), side, members)


def _close_members(vectors: Floats, rows: Any, least: float) -> dict[int, float]:
    """Each with its mean cosine with the others. Those that fit least leave first."""
    while (others := len(rows) - 1) > 0:
        cosines = (vectors[rows] @ vectors[rows].sum(axis=0) - 1) / others
        if not (loose := int((cosines < least + _CHANCE / others).sum())):
            return dict(zip(rows.tolist(), cosines.tolist(), strict=True))
        rows = np.delete(rows, np.argsort(cosines, kind="stable")[: -(-loose // 2)])
    return {}


def _parted(
    statements: _Statements, levelled: Floats, members: dict[int, float]
) -> list[dict[int, float]]:
    """Those that deny the group's name are a group of their own."""
    name = _name(statements, levelled, list(members))
    denials = {row: s for row, s in members.items() if contradicts(name, statements.texts[row])}
    return [{row: score for row, score in members.items() if row not in denials}, denials]


def _name(statements: _Statements, levelled: Floats, rows: list[int]) -> str:
    """The statement that is most typical of these as against the rest, well put and short."""
    own = levelled[rows, :-1]
    centre = own.mean(axis=0)
    norms = np.linalg.norm(own, axis=1) * np.linalg.norm(centre)

    def merit(item: tuple[int, float]) -> tuple[bool, float]:
        text, scores = statements.texts[item[0]], statements.scores[item[0]]
        cost = _WORD_COST * max(len(text.split()) - _NAME_WORDS, 0)
        quality = _QUALITY_WEIGHT * scores.get(vocabulary.QUALITY, 0)
        return stands_alone(text), item[1] + quality - cost

    best, _ = max(zip(rows, own @ centre / norms.clip(min=1e-9), strict=True), key=merit)
    return statements.texts[best]


def _unmatched(statements: _Statements, groups: Sequence[_Group], first: int) -> Iterator[_Group]:
    taken = {row for group in groups for row in group.members}
    rows = [row for row in range(first, len(statements.texts)) if row not in taken]
    for side in _SIDES:
        if members := {row: 0.0 for row in rows if statements.sides[row] == side}:
            yield _Group(None, side, members)


def _counted(group: _Group, occurrences: Sequence[list[Said]], has_authors: bool) -> KeyPoint:
    """A comment without an author counts as an author of its own."""
    ranked = sorted(group.members.items(), key=lambda item: -item[1])
    said = [(each, score) for row, score in ranked for each in occurrences[row]]
    authors = {each.quotation.author or each.comment for each, _ in said}
    return KeyPoint(
        text=group.name,
        stance=group.side,
        count=len({each.comment for each, _ in said}),
        authors=len(authors) if has_authors else None,
        members=tuple(replace(each.quotation, score=predicted_score(s)) for each, s in said),
    )
