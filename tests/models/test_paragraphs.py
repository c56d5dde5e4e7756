import pytest
import spacy

from spacy_argmine._doc.layout import Gap, Place, get_layout

NLP = spacy.blank("en")
NLP.add_pipe("argument_paragraphs")
#: Ten tokens.
FILLER = "The trams run on time in snow and rain. "


def block(*openings, sentences=5):
    return " ".join(f"{opening} they do. {FILLER * sentences}".strip() for opening in openings)


def paragraphs(doc):
    layout = get_layout(doc)
    return [(layout.words[s].title(), layout.places[s]) for s, _ in layout.ranges(Gap.PARAGRAPH)]


@pytest.mark.parametrize("title", ["", "Night trams\n\n"])
@pytest.mark.parametrize("case", [str, str.lower])
def test_a_block_is_read_in_paragraphs_at_its_signposts(title, case):
    text = title + case(block("Well,", "Firstly,", "On the other hand,", "In conclusion,"))
    doc = NLP(text)
    words = "Well", "Firstly", "On", "In"
    places = Place.FIRST, Place.MIDDLE, Place.MIDDLE, Place.LAST
    wanted = [*[("Night", Place.TITLE)][: len(title)], *zip(words, places, strict=True)]
    assert paragraphs(doc) == paragraphs(NLP(doc)) == wanted
    assert doc.text == text and len(get_layout(doc).paragraphs.starts) == 1 + bool(title)


def test_a_weak_signpost_counts_only_after_a_long_stretch():
    doc = NLP(block("Well,", "However,", "Moreover,", "Besides,"))
    assert paragraphs(doc) == [("Well", Place.FIRST), ("Moreover", Place.LAST)]


@pytest.mark.parametrize(
    "text",
    [
        "",
        block("Well,", "Firstly,", "Secondly,"),
        block("Well,", "Last year", "Firstborns say", "They say that, finally,"),
        block("Well,", sentences=20) + " Finally, they do.",
        block("Well,", "Firstly,", "Secondly,", "Thirdly,") + "\n\n" + block("So"),
    ],
    ids=["empty", "short", "no signpost", "nothing follows", "has paragraphs"],
)
def test_other_texts_are_read_as_they_are(text):
    assert paragraphs(NLP(text)) == paragraphs(NLP.make_doc(text))
