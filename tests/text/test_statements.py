import random

import pytest

from spacy_argmine._text.statements import claim_clause, find_statements, is_heading, stands_alone


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Buses are late. Fares are too high.", ["Buses are late.", "Fares are too high."]),
        ("Buses are late. This is because of the bridge.", None),
        ("No way! Fares are too high.", None),
        (
            "We need more buses on Sundays; the park should stay open later.",
            ["We need more buses on Sundays", "the park should stay open later."],
        ),
        ("We need trams; buses; and bikes for all of us.", None),
        (
            "My wishes are these:\n- more buses\n- cheaper fares",
            ["My wishes are these:", "more buses", "cheaper fares"],
        ),
        (
            "Do these things:\n1. Mend the road.\n2. Plant trees.",
            ["Do these things:", "Mend the road.", "Plant trees."],
        ),
        (" 42 ", []),
    ],
)
def test_statements(text, wanted):
    found = [text[start:end] for start, end in find_statements(text)]
    assert found == ([text] if wanted is None else wanted)


@pytest.mark.parametrize(
    ("sentence", "clause"),
    [
        ("However, critics argue that cages make bears ill.", "cages make bears ill"),
        (
            "According to a keeper, pens are too small for bears, but few care.",
            "pens are too small for bears",
        ),
        ('One vet said, "zoos are prisons for apes".', "zoos are prisons for apes"),
        ("Nobody believes that cages make bears ill.", "Nobody believes that cages make bears ill"),
        (
            "Vets reject the idea that zoos save rare frogs.",
            "Vets reject the idea that zoos save rare frogs",
        ),
        ("Zoos that breed frogs save species.", "Zoos that breed frogs save species"),
    ],
)
def test_the_clause_of_a_claim(sentence, clause):
    assert sentence[slice(*claim_clause(sentence))] == clause


def test_what_cannot_stand_alone_and_headings():
    alone = [
        "Cages make bears ill",
        "It is cruel to cage bears",
        "Because pens are small, apes pace",
    ]
    leaning = [
        "This is because pens are small",
        "It makes them ill",
        "Are zoos cruel to apes?",
        "Yes",
    ]
    assert list(filter(stands_alone, alone + leaning)) == alone
    headings = [
        "Zoos and public safety",
        "Why Zoos Are Bad for Bears, Apes, Frogs and All Other Animals",
    ]
    assert list(filter(is_heading, [*headings, "Zoos are cruel."])) == headings


@pytest.mark.parametrize("seed", range(5))
def test_any_text_gives_ordered_extents_that_lose_no_word(seed):
    rng = random.Random(seed)
    words = [
        "Zoos",
        "harm",
        "bears",
        "This is",
        "said",
        "that",
        "However,",
        '"',
        ".",
        ";",
        "\n- ",
        "\n2.",
    ]
    for _ in range(100):
        text = " ".join(rng.choices(words, k=rng.randint(1, 30)))
        extents = find_statements(text)
        edges = [edge for extent in extents for edge in extent]
        assert edges == sorted(edges)
        assert sum(text[start:end].count("bears") for start, end in extents) == text.count("bears")
        start, end = claim_clause(text)
        assert 0 <= start < end <= len(text)
