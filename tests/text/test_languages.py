from functools import cache

import pytest
import spacy

from spacy_argmine import Text
from spacy_argmine._inference import mine_texts

from ..helpers import ESSAY

blank = cache(spacy.blank)

GERMAN = (
    "Die Straßenbahn sollte auch nachts fahren, weil viele Menschen spät arbeiten. Wer kein Auto "
    "hat, muss sonst ein teures Taxi nehmen oder in der Kälte nach Hause laufen."
)
DUTCH = (
    "De tram moet ook in de nacht rijden, want veel mensen werken laat. Wie geen auto heeft, moet "
    "anders een dure taxi nemen of naar huis lopen, en dat is niet veilig."
)


def notices(caplog, lang, text):
    [graph] = mine_texts(blank(lang), [Text("A1", text)])
    assert graph.text == text
    return [record.getMessage() for record in caplog.records if record.name == "spacy_argmine"]


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("en", GERMAN),
        ("en", DUTCH),
        ("en", "Szkoły powinny zaczynać lekcje później, bo uczniowie są zmęczeni."),
        ("en", "电车应该通宵运行，因为工人需要它们。"),
        ("en", "Трамваи должны ходить всю ночь."),
        ("de", ESSAY),
    ],
)
def test_another_language_gets_a_notice(caplog, lang, text):
    assert notices(caplog, lang, text) == [
        f"text A1 does not seem to be in the model's language ({lang}), "
        "so its results are unreliable"
    ]


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("en", ESSAY),
        ("en", ESSAY.upper()),
        ("en", ""),
        ("en", "12 + 30 🚋"),
        ("en", "Fireworks frighten pets, pollute café gardens, cause needless injuries."),
        ("en", "The sign said 电车 and nothing else."),
        ("de", GERMAN),
        ("xx", GERMAN),
    ],
)
def test_the_models_language_and_short_texts_get_none(caplog, lang, text):
    assert notices(caplog, lang, text) == []
