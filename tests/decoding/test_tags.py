from itertools import pairwise, product

from spacy_argmine._decoding.tags import TagSet, resolve_targets
from spacy_argmine._decoding.trees import ROOT
from spacy_argmine._graph.runs import Role, Run

from .test_structure import is_forest

CLAIM, PREMISE = Role("Claim", "For"), Role("Premise", None, -1, "supports")
TAGS = TagSet([CLAIM, PREMISE])


def is_valid(tags):
    return all(TAGS.allowed[step] for step in pairwise([0, *tags]))


def test_every_sequence_decodes_and_exactly_the_valid_ones_round_trip():
    for tags in product(range(len(TAGS)), repeat=5):
        repaired = tuple(TAGS.encode(5, TAGS.decode(tags)))
        assert is_valid(repaired)
        assert (repaired == tags) == is_valid(tags)
        assert [tag == 0 for tag in repaired] == [tag == 0 for tag in tags]


def test_inside_after_outside_begins_a_unit_and_the_majority_names_it():
    assert TAGS.decode([0, 2, 4, 4, 0, 1]) == [Run(1, 4, PREMISE), Run(5, 6, CLAIM)]


def test_any_distances_give_a_forest_and_sound_ones_are_kept():
    for distances in product(range(-4, 5), repeat=3):
        targets = resolve_targets(distances)
        assert is_forest(targets)
        literal = [i + d if d else ROOT for i, d in enumerate(distances)]
        if all(0 <= i + d < 3 for i, d in enumerate(distances)) and is_forest(literal):
            assert targets == literal


def test_distances_outside_the_text_go_to_the_nearest_other_unit():
    assert resolve_targets([0, 7, 0]) == [ROOT, 2, ROOT]
    assert resolve_targets([0, 0, 1]) == [ROOT, ROOT, 1]
    assert resolve_targets([-3]) == [ROOT]
