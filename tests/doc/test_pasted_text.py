"""`nlp(text)` of the bundled pipelines, on text with markup."""

from pathlib import Path

import pytest

import spacy_argmine

SAME = Path(__file__).parent.parent / "text/same"


@pytest.mark.parametrize("name", ["pasted-tags.txt", "footnotes.txt", "superscripts.txt"])
def test_spans_end_where_their_units_do(essays, name):
    clean, doc = (essays((SAME / n).read_text(encoding="utf-8")) for n in ("clean.txt", name))
    assert [(span.text, span.label_) for span in doc.spans["arguments"]] == [
        (unit.text, unit.label) for unit in clean._.arguments.units
    ]


def test_a_sentence_with_markup_has_the_scores_of_its_prose():
    nlp = spacy_argmine.load("debate", exclude=["argument_stance"])

    def scores(text):
        doc = nlp.make_doc(text)
        doc._.topic = "We should ban fireworks"
        return [sentence._.argument_scores["claim"] for sentence in nlp(doc).sents]

    clean = scores("Fireworks cause injuries. Parking is free.")
    assert scores("Fireworks **cause** injuries.[3]<br/>Parking is free.²") == clean
