"""Scoring what `points` found against a corpus of statements."""

from collections.abc import Iterable, Sequence

from .._errors import ArgmineError
from .._graph.graph import ArgumentGraph
from .._graph.points import KeyPoint
from .._graph.statements import statement_of
from .._graph.vocabulary import stance_of
from .._metrics.points import score_groups, score_matches


def score_points(golds: Sequence[ArgumentGraph], found: Iterable[KeyPoint]) -> dict[str, float]:
    """Give the pairwise F1 and the stance accuracy of points, and their mAP if they were given.

    A comment counts for the point of its best statement, and is wrong in stance if that has none.

    Args:
        golds: Statements with their points, as the corpus "argkp-points" has them.
        found: The results of `points` for those that are no key points, each under its id.

    Example:
        from spacy_argmine import ArgumentGraph, tools

        texts = {"a": "The buses are always late.", "b": "Buses never come on time."}
        golds = [ArgumentGraph(t, id=k, metadata={"points": ["late"]}) for k, t in texts.items()]
        print(tools.score_points(golds, spacy_argmine.points(texts.items())))
    """
    found = list(found)
    best: dict[str, tuple[bool, float, int]] = {}
    for number, point in enumerate(found):
        for member in point.members:
            own = point.text is not None, member.score, number
            best[member.source] = max(own, best.get(member.source, own))
    statements = [(str(gold.id), statement_of(gold)) for gold in golds]
    keys = {
        (s.pair.topic, s.pair.text): s.points[0]
        for _, s in statements
        if s.is_key_point and s.points
    }
    comments = {name: statement for name, statement in statements if not statement.is_key_point}
    if missing := comments.keys() - best.keys():
        raise ArgmineError(f"no point has a statement of document {min(missing)}")
    rows = [(comment, *best[name]) for name, comment in comments.items()]
    scores = score_groups(
        list(comments.values()), [n if named else None for _, named, _, n in rows]
    )
    sides = [
        stance_of(c.pair.scores["pro"]) == found[n].stance
        for c, *_, n in rows
        if "pro" in c.pair.scores
    ]
    if sides and any(point.stance for point in found):
        scores["stance_accuracy"] = sum(sides) / len(sides)
    if keys and all((c.pair.topic, found[n].text) in keys for c, named, _, n in rows if named):
        matches = [
            (keys[c.pair.topic, str(found[n].text)], score) if named else None
            for c, named, score, n in rows
        ]
        scores |= score_matches(list(comments.values()), matches)
    return scores
