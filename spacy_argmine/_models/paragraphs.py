"""`argument_paragraphs`: lets the models read an essay that came as one block in paragraphs."""

from spacy.language import Language
from spacy.tokens import Doc

from .._doc.layout import Gap, Place, break_paragraphs, get_layout
from .._text.signposts import paragraph_starts

#: In tokens. A shorter text is likely to have been written as one paragraph.
_SHORTEST_BLOCK = 200


@Language.component("argument_paragraphs")
def restore_paragraphs(doc: Doc) -> Doc:
    """Have the later pipes see a break before "Secondly" or "In conclusion" in a long text of one
    paragraph. The Doc's text stays as it is."""
    layout = get_layout(doc)
    if (layout.places == Place.ONLY).sum() >= _SHORTEST_BLOCK:
        starts = [s for s, _ in layout.ranges(Gap.SENTENCE) if layout.places[s] == Place.ONLY]
        break_paragraphs(doc, list(paragraph_starts(layout.words, starts)))
    return doc
