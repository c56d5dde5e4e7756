"""The best claims and evidence for a topic in a stream of texts."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import chain, zip_longest
from typing import Any

from spacy.util import minibatch

from .._defaults import DEBATE_MODEL, SHORTLIST
from .._errors import ArgmineError, usable
from .._graph import vocabulary
from .._graph.findings import Finding
from .._graph.pairs import Pair
from .._loading import Model, load_checked
from .._models.pairs.pipe import ArgumentPairClassifier
from .._progress import progress
from .._text.similarity import are_near_duplicates, word_set
from .._views.about import page_number
from . import shortlist as shortlisting
from .classifying import CHUNK, classifiers, giving, predict
from .reading import TextLike, given_texts
from .shortlist import Sentence

#: To balance the sides, stance is found for this many times `top` of the best sentences.
_DEPTH = 10


@dataclass
class Candidate:
    sentence: Sentence
    words: frozenset[str]
    scores: dict[str, float]


def rank(
    topic: str,
    texts: TextLike | Iterable[TextLike],
    *,
    model: Model = DEBATE_MODEL,
    kind: str | None = None,
    top: int = 10,
    balance: bool = False,
    min_score: float = 0.5,
    shortlist: int = SHORTLIST,
    gpu_id: int = -1,
) -> list[Finding]:
    """Find the best claims and evidence for a topic, the best of each kind first.

    Args:
        topic: Such as "We should ban boxing".
        texts: A string is a text, a pair is an id and a text, and a `Path` is a file or a folder.
        model: A name, a folder or a loaded pipeline, with a pair classifier.
        kind: "claim" or "evidence". By default, both.
        top: How many of each kind.
        balance: Take each side in turn.
        min_score: Leave out what scores less.
        shortlist: Score only this many sentences, chosen by BM25. 0 scores all.
        gpu_id: The GPU to use, or -1 for the CPU.

    Example:
        for finding in spacy_argmine.rank("We should ban boxing", "Boxing damages the brain."):
            print(finding.kind, finding.stance, finding.text)
    """
    check_settings(topic, top, min_score, shortlist)
    sentences = shortlisting.sentences_of(progress(usable(given_texts(texts)), "Reading"))
    pipes = classifiers(load_checked(model, gpu_id))
    return rank_sentences(topic, sentences, pipes, kind, top, balance, min_score, shortlist)


def check_settings(topic: str, top: int, min_score: float, shortlist: int) -> None:
    if not any(map(str.isalnum, topic)):
        raise ArgmineError("the topic is empty")
    if top < 1 or shortlist < 0 or not 0 <= min_score <= 1:
        raise ArgmineError("top must be 1 or more, shortlist 0 or more, and min_score from 0 to 1")


def rank_sentences(
    topic: str,
    sentences: Iterator[Sentence],
    pipes: Sequence[ArgumentPairClassifier],
    kind: str | None,
    top: int,
    balance: bool,
    min_score: float,
    shortlist: int,
) -> list[Finding]:
    kinds = _kinds(pipes, kind)
    best = find_candidates(topic, sentences, pipes, kinds, top * _DEPTH, min_score, shortlist)
    done = [*giving(pipes, kinds), *_revising(pipes, kinds)]
    later = [pipe for pipe in pipes if pipe not in done]
    stance_label = next((pipe.stance_label for pipe in pipes if pipe.stance_label), None)
    findings: list[Finding] = []
    for name, candidates in best.items():
        scored = _scored_by(later, topic, candidates if balance else candidates[:top])
        found = [_finding(each.sentence, name, each.scores, stance_label) for each in scored]
        findings += _balanced(found, top) if balance else found
    return findings


def find_candidates(
    topic: str,
    sentences: Iterator[Sentence],
    pipes: Sequence[ArgumentPairClassifier],
    kinds: Sequence[str],
    room: int,
    min_score: float,
    shortlist: int,
) -> dict[str, list[Candidate]]:
    """The best `room` of each kind, or none if the texts do not discuss the topic."""
    first = giving(pipes, kinds)
    chosen = shortlisting.shortlist(topic, sentences, shortlist) if shortlist else sentences
    best: dict[str, list[Candidate]] = {name: [] for name in kinds}
    count = 0
    for chunk in minibatch(progress(chosen, "Scoring", unit="sentence"), CHUNK):
        count += len(chunk)
        scored = list(predict(first, (Pair(topic, s.text, {}, s.context) for s in chunk)))
        for name in kinds:
            new = [
                Candidate(replace(sentence), word_set(sentence.text), scores)
                for sentence, scores in zip(chunk, scored, strict=True)
                if scores.get(name, -1) >= min_score
            ]
            best[name] = _merge(best[name], new, name, room)
    # In any long text, the model takes a few sentences for evidence of anything.
    texts = [candidate.sentence.text for candidates in best.values() for candidate in candidates]
    is_long = count >= shortlisting.ARTICLE_SENTENCES
    if shortlist and is_long and not shortlisting.names_topic(topic, texts):
        return {name: [] for name in kinds}
    for name, candidates in best.items():
        revised = _scored_by(_revising(pipes, kinds), topic, candidates)
        kept = (candidate for candidate in revised if candidate.scores[name] >= min_score)
        best[name] = sorted(kept, key=lambda candidate: -candidate.scores[name])
    return best


def _revising(
    pipes: Sequence[ArgumentPairClassifier], kinds: Sequence[str]
) -> list[ArgumentPairClassifier]:
    """Those that revise an earlier pipe's kind. To save time, they read only its best."""
    first = giving(pipes, kinds)
    return [pipe for pipe in pipes if pipe not in first and any(map(pipe.revises_from, kinds))]


def _scored_by(
    pipes: Sequence[ArgumentPairClassifier], topic: str, candidates: Sequence[Candidate]
) -> list[Candidate]:
    scored = [candidate.scores for candidate in candidates]
    pairs = [Pair(topic, c.sentence.text, {}, c.sentence.context) for c in candidates]
    for pipe in pipes:
        scored = list(map(pipe.joined, scored, pipe.predict_pairs(pairs)))
    return [replace(c, scores=scores) for c, scores in zip(candidates, scored, strict=True)]


def _kinds(pipes: Sequence[ArgumentPairClassifier], kind: str | None) -> list[str]:
    labels = [label for pipe in pipes for label in pipe.labels if label != pipe.stance_label]
    if kind is not None and kind not in labels:
        raise ArgmineError(f"the model has no kind {kind!r}: choose from {', '.join(labels)}")
    usual = dict.fromkeys(label for pipe in pipes for label in pipe.kinds)
    return [kind] if kind else list(usual) or labels


def _merge(old: list[Candidate], new: list[Candidate], kind: str, room: int) -> list[Candidate]:
    """The best `room` of both, with each near-duplicate folded into the better sentence."""
    kept: list[Candidate] = []
    fresh: list[Candidate] = []
    is_new = set(map(id, new))
    for candidate in sorted(old + new, key=lambda c: -c.scores[kind]):
        rivals = kept if id(candidate) in is_new else fresh  # old ones differ from each other
        twin = next((c for c in rivals if are_near_duplicates(c.words, candidate.words)), None)
        if twin is not None:
            twin.sentence.duplicates += 1 + candidate.sentence.duplicates
        elif len(kept) < room:
            kept.append(candidate)
            if id(candidate) in is_new:
                fresh.append(candidate)
    return kept


def _finding(
    sentence: Sentence, kind: str, scores: dict[str, float], stance_label: str | None
) -> Finding:
    likelihood, evidence_type = max(
        (scores.get(name, 0), name) for name in vocabulary.EVIDENCE_TYPES
    )
    is_evidence = kind in (vocabulary.EVIDENCE, *vocabulary.EVIDENCE_TYPES)
    return Finding(
        source=sentence.source,
        path=sentence.path,
        start=sentence.start,
        end=sentence.start + len(sentence.text),
        text=sentence.text,
        kind=kind,
        evidence_type=evidence_type if is_evidence and likelihood >= 0.5 else None,
        stance=vocabulary.side_of(scores, stance_label),
        score=scores[kind],
        duplicates=sentence.duplicates,
        scores=scores,
        metadata=dict(sentence.metadata),
    )


def _balanced(findings: list[Finding], top: int) -> list[Finding]:
    """Each side in turn, the one with the best finding first, and then those of neither side."""
    stances = dict.fromkeys(finding.stance for finding in findings if finding.stance)
    sides = ([f for f in findings if f.stance == stance] for stance in stances)
    in_turn = [finding for finding in chain.from_iterable(zip_longest(*sides)) if finding]
    return [*in_turn, *(finding for finding in findings if not finding.stance)][:top]


def finding_record(finding: Finding) -> dict[str, Any]:
    """A line of `argmine rank --format jsonl`."""
    record = asdict(finding)
    metadata = record.pop("metadata")
    if page := page_number(metadata, finding.start):
        record["page"] = page
    return {**record, "metadata": metadata} if metadata else record
