"""From articles to the distinct points for and against a topic, each with its evidence."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from .._decoding.grouping import Floats, apart_from
from .._defaults import DEBATE_MODEL, POINTS_MODEL, SHORTLIST
from .._errors import ArgmineError, usable
from .._graph import vocabulary
from .._graph.pairs import Pair
from .._graph.points import BriefPoint, Quotation
from .._graph.units import predicted_score
from .._loading import Model, load_checked, name_of
from .._models.embedder.borrowed import has_embedder, load_embedder
from .._models.embedder.pipe import ArgumentEmbedder, Reading
from .._models.pairs.pipe import ArgumentPairClassifier
from .._progress import progress
from .._text.statements import claim_clause, is_heading, stands_alone
from .._text.topics import restate
from .._views.about import page_number
from .classifying import classifiers, giving
from .evidence import support
from .ranking import Candidate, check_settings, find_candidates
from .reading import TextLike, given_texts
from .shortlist import adds_to_topic, sentences_of
from .stances import find_stances, stance_classifier

_CLAIM = "claim"
#: For each point that a side is to have, this many claims are looked at, and pieces of evidence.
_CLAIM_DEPTH, _EVIDENCE_DEPTH = 10, 40
#: Cosines apart from the topic, at which a claim repeats a point, at which it is too like one to be
#: another, and at which an opposing point answers it.
_REPEAT, _ALIKE, _ANSWER = 0.45, 0.35, 0.3
#: The least support at which evidence is attached. On dev, precision is level from here to 0.6.
_SUPPORT = 0.4
#: A claim's own sentence is evidence for it only if it has this many more words, to say who.
_ATTRIBUTION_WORDS = 8


@dataclass
class _Point:
    claim: Quotation
    stance: str
    vector: Floats
    #: Its vector apart from the topic's, which all claims share.
    gist: Floats
    repeats: list[Quotation] = field(default_factory=list)
    evidence: list[Quotation] = field(default_factory=list)


@dataclass(frozen=True)
class _Models:
    topic: str
    embedder: ArgumentEmbedder
    judge: ArgumentPairClassifier


def brief(
    topic: str,
    texts: TextLike | Iterable[TextLike],
    *,
    model: Model = DEBATE_MODEL,
    top: int = 10,
    evidence: int = 3,
    min_score: float = 0.5,
    shortlist: int = SHORTLIST,
    gpu_id: int = -1,
) -> list[BriefPoint]:
    """Find the distinct points for and against a topic, the surest first, with their evidence.

    Args:
        topic: Such as "We should ban boxing".
        texts: A string is a text, a pair is an id and a text, and a `Path` is a file or a folder.
        model: A name, a folder or a loaded pipeline, that scores "claim", "evidence" and stance.
            If it has no embedder, the bundled one is used.
        top: How many points on each side.
        evidence: The most pieces of evidence for a point.
        min_score: Leave out the claims and the evidence that score less.
        shortlist: Score only this many sentences, chosen by BM25. 0 scores all.
        gpu_id: The GPU to use, or -1 for the CPU.

    Example:
        article = "Boxing damages the brain. A study found brain injuries in most retired boxers."
        for point in spacy_argmine.brief("We should ban boxing", article):
            print(point.stance, point.claim.text, [piece.text for piece in point.evidence])
    """
    check_settings(topic, top, min_score, shortlist)
    if evidence < 0:
        raise ArgmineError("`evidence` must be 0 or more")
    nlp = load_checked(model, gpu_id)
    pipes, kinds = classifiers(nlp), (_CLAIM, vocabulary.EVIDENCE)
    if missing := [kind for kind in kinds if not giving(pipes, [kind])]:
        raise ArgmineError(f"{name_of(model)}: gives no score {missing[0]!r}, which a brief needs")
    embedder = load_embedder(nlp if has_embedder(nlp) else POINTS_MODEL, gpu_id)
    models = _Models(topic, embedder, stance_classifier(nlp))
    sentences = sentences_of(progress(usable(given_texts(texts)), "Reading"))
    room = top * _EVIDENCE_DEPTH
    found = find_candidates(topic, sentences, pipes, kinds, room, min_score, shortlist)
    claims = list(_claims(topic, found[_CLAIM]))[: top * _CLAIM_DEPTH]
    points = _distinct(models, claims, top)
    pieces = [_quote(each, vocabulary.EVIDENCE) for each in found[vocabulary.EVIDENCE]]
    if points and evidence:
        _attach(models, points, [piece for piece in pieces if not is_heading(piece.text)], evidence)
    return [
        BriefPoint(
            claim=point.claim,
            stance=point.stance,
            evidence=tuple(point.evidence),
            repeats=tuple(point.repeats),
            answer=_answer(point, points),
        )
        for point in points
    ]


def _quote(candidate: Candidate, kind: str, extent: tuple[int, int] | None = None) -> Quotation:
    sentence = candidate.sentence
    start, end = extent or (0, len(sentence.text))
    return Quotation(
        source=sentence.source,
        path=sentence.path,
        start=sentence.start + start,
        end=sentence.start + end,
        text=sentence.text[start:end],
        score=predicted_score(candidate.scores[kind]),
        page=page_number(sentence.metadata, sentence.start + start),
    )


def _claims(topic: str, candidates: Iterable[Candidate]) -> Iterator[Quotation]:
    for candidate in candidates:
        claim = _quote(candidate, _CLAIM, claim_clause(candidate.sentence.text))
        is_statement = not is_heading(candidate.sentence.text) and stands_alone(claim.text)
        if is_statement and adds_to_topic(topic, claim.text):
            yield claim


def _distinct(models: _Models, claims: Sequence[Quotation], top: int) -> list[_Point]:
    """Each claim, the surest first, repeats the nearest point of its side or starts a new one."""
    texts = [claim.text for claim in claims]
    reading = models.embedder.read(Pair(models.topic, text) for text in texts)
    pros = find_stances(models.topic, texts, reading, models.embedder, models.judge)
    points: list[_Point] = []
    gists = apart_from(reading.vectors, models.embedder.embed([restate(models.topic).statement])[0])
    for claim, pro, gist, vector, scores in zip(claims, pros, gists, *reading, strict=True):
        if scores.get(vocabulary.NEUTRAL, 0) >= 0.5:
            continue
        stance = vocabulary.stance_of(pro)
        side = [point for point in points if point.stance == stance]
        if nearest := _nearest(gist, side, _REPEAT):
            nearest.repeats.append(claim)
        elif len(side) < top and not _nearest(gist, side, _ALIKE):
            points.append(_Point(claim, stance, vector, gist))
    return points


def _nearest(gist: Floats, points: Sequence[_Point], least: float) -> _Point | None:
    nearest = max(points, key=lambda point: float(point.gist @ gist), default=None)
    return nearest if nearest is not None and nearest.gist @ gist >= least else None


def _answer(point: _Point, points: Sequence[_Point]) -> Quotation | None:
    nearest = _nearest(point.gist, [p for p in points if p.stance != point.stance], _ANSWER)
    return None if nearest is None else nearest.claim


def _attach(models: _Models, points: list[_Point], pieces: list[Quotation], most: int) -> None:
    """The best pairs first. A piece backs one point, which is on the side that it is on itself."""
    reading = models.embedder.read(Pair(models.topic, piece.text) for piece in pieces)
    cosines = np.array([point.vector for point in points]) @ reading.vectors.T
    scores = support([point.claim for point in points], pieces, cosines)
    for row, point in enumerate(points):
        scores[row, [_only_restates(piece, point) for piece in pieces]] = 0
    # Stance is slow to find, so it is found only for each point's best few.
    best = np.argsort(-scores, axis=1)[:, : most + 2]
    pairs = [(r, c) for r, columns in enumerate(best) for c in columns if scores[r, c] >= _SUPPORT]
    columns = sorted({column for _, column in pairs})
    own = Reading(reading.vectors[columns], [reading.scores[c] for c in columns])
    texts = [pieces[column].text for column in columns]
    pros = find_stances(models.topic, texts, own, models.embedder, models.judge)
    free = dict(zip(columns, map(vocabulary.stance_of, pros), strict=True))
    for row, column in sorted(pairs, key=lambda pair: -scores[pair]):
        point = points[row]
        if free.get(column) == point.stance and len(point.evidence) < most:
            point.evidence.append(
                replace(pieces[column], score=predicted_score(scores[row, column]))
            )
            del free[column]


def _only_restates(piece: Quotation, point: _Point) -> bool:
    return any(
        claim.text in piece.text
        and len(piece.text.split()) < len(claim.text.split()) + _ATTRIBUTION_WORDS
        for claim in (point.claim, *point.repeats)
    )
