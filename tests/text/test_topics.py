import pytest

from spacy_argmine._text.sentences import find_sentences
from spacy_argmine._text.similarity import are_near_duplicates, word_set
from spacy_argmine._text.topics import restate


@pytest.mark.parametrize(
    ("topic", "negated"),
    [
        ("This house would ban fireworks", False),
        ("THW ban fireworks.", False),
        ("This House believes that fireworks should be banned", False),
        ("Should fireworks be banned?", False),
        ("should we ban fireworks", False),
        ("Shouldn't we ban fireworks?", False),
        ("Fireworks must be banned!", False),
        ("Ban fireworks", False),
        ("We should not ban fireworks", True),
        ("We shouldn’t ban fireworks", True),
        ("This house would never ban fireworks", True),
        ("Should fireworks not be banned?", True),
        ("Don't ban fireworks", True),
        ("This house does not believe that fireworks should be banned", True),
        ("It is not true that we should not ban fireworks", False),
    ],
)
def test_wordings_of_one_topic(topic, negated):
    assert restate(topic) == ("We should ban fireworks", negated)


@pytest.mark.parametrize(
    "topic",
    [
        "Tax cuts create jobs",
        "Trams are not only quiet but cheap",
        "We should fine drivers who do not stop",
        "Drivers who do not stop should pay",
        "?",
    ],
)
def test_topics_that_stay_as_typed(topic):
    assert restate(topic) == (topic, False)


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Lee met J. Roe in the U.S. last May.", "It cost 3.5 million, e.g. for rails."],
        ['She said "Go."', "(He went.)", "Why?", "Nobody knows.", "1999 was wet…"],
        ["A heading\n\n", "A line that\nwas wrapped. 🚋"],
    ],
)
def test_sentences(sentences):
    text = "\ufeff " + " ".join(sentences) + "\r\n"
    expected = [sentence.strip() for sentence in sentences]
    assert [text[start:end] for start, end in find_sentences(text)] == expected


@pytest.mark.parametrize(
    ("other", "alike"),
    [
        ("Night trams do make the streets much safer for tired workers!", True),
        ("Indeed, night trams do make the streets much safer for tired workers.", True),
        ("Night trams don’t make the streets much safer for tired workers.", False),
        ("Night trams cost money.", False),
    ],
)
def test_near_duplicates(other, alike):
    first = word_set("Night trams do make the streets much safer for tired workers.")
    assert are_near_duplicates(first, word_set(other)) == alike
