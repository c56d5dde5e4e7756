import random
import re

import numpy as np
from scipy.sparse.csgraph import shortest_path

from spacy_argmine._decoding.dependencies import Arc, from_tree, to_tree
from spacy_argmine._decoding.paths import ancestry, branches
from spacy_argmine._decoding.trees import ROOT, find_cycles
from spacy_argmine._graph.runs import Role, Tag, graph_of_runs, locator, runs_of

from ..helpers import graph, random_forest, shape

CLAIM, PREMISE = Role("Claim", "For"), Role("Premise", None, 0, "supports")


def words_of(text):
    return [match.span() for match in re.finditer(r"\w+|\S", text)]


def tree_of(gold):
    words = words_of(gold.text)
    return to_tree(runs_of(gold, locator(words)), len(words))


def graph_of(text, arcs):
    return graph_of_runs(text, words_of(text), *from_tree(arcs), None)


def test_the_papers_figure():
    gold = graph("Since [P+1 it killed lives], [C+ tourism harms nature].")
    assert [arc.head for arc in tree_of(gold)] == [8, 5, 5, 5, 8, 8, 8, 8, ROOT]


def test_every_forest_is_a_tree_and_comes_back_whole():
    rng = random.Random(0)
    for gold in (random_forest(rng) for _ in range(300)):
        arcs = tree_of(gold)
        assert not find_cycles([arc.head for arc in arcs])
        assert shape(graph_of(gold.text, arcs)) == shape(gold)


def test_any_arcs_give_a_forest():
    rng = random.Random(0)
    tags = [None, *(Tag(begins, role) for begins in (True, False) for role in (CLAIM, PREMISE))]
    for length in rng.choices(range(1, 12), k=300):
        arcs = [Arc(rng.randrange(ROOT, length), rng.choice(tags)) for _ in range(length)]
        found = graph_of("w " * length, arcs)
        targets = {r.source.id: r.target.id for r in found.relations}
        assert not find_cycles([targets.get(unit.id, ROOT) for unit in found.units])
        assert sum(len(unit.text.split()) for unit in found.units) == sum(
            arc.tag is not None for arc in arcs
        )


def test_a_head_outside_every_unit_means_the_nearest_one():
    claim, premise, outside = Arc(ROOT, Tag(True, CLAIM)), Tag(True, PREMISE), Arc(ROOT, None)
    for head, target in ((1, 0), (4, 2)):
        arcs = [claim, outside, Arc(head, premise), outside, outside, claim]
        [relation] = graph_of("w " * 6, arcs).relations
        assert relation.target.id == target


def test_two_branches_are_the_shortest_path_between_their_words():
    rng = random.Random(0)
    for size in rng.choices(range(1, 9), k=100):
        order = rng.sample(range(size), size)
        heads = [rng.choice([ROOT, *order[: order.index(word)]]) for word in range(size)]
        edges = np.zeros((size + 1, size + 1))
        edges[range(size), heads] = 1
        a, b = rng.randrange(size), rng.randrange(size)
        first, second = branches(ancestry(heads, a), ancestry(heads, b))
        path = [*reversed(first), *second[1:]]
        assert (path[0], path[-1], first[0]) == (a, b, second[0])
        assert (edges + edges.T)[path[:-1], path[1:]].all()
        assert len(path) - 1 == shortest_path(edges, directed=False)[a, b]
