import textwrap

import pytest

from spacy_argmine import ArgmineError
from spacy_argmine._io.documents import read_here

from .files import CLEAN, column, only, pdf, shown

PICTURE = "q 100 0 0 100 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q\n"


def body(*pages):
    return read_here(".pdf", pdf(*pages)).text


def wrapped(style, width):
    lines = []
    for paragraph in CLEAN.split("\n\n"):
        own = textwrap.wrap(paragraph, width, initial_indent="~~~" if style == "indent" else "")
        lines += [line.replace("~~~", "\t") for line in own]
        if style == "gap":
            lines.append("")
    return lines


@pytest.mark.parametrize("leading", [14, 28])
@pytest.mark.parametrize("style", ["gap", "indent", "flush"])
def test_paragraphs_across_pages_with_headers(style, leading):
    # At this width, no paragraph ends on a full line and so hides its end.
    lines = wrapped(style, 52)
    pages = [
        shown("Morning matters", y=750)
        + column(lines[i : i + 7], leading=leading)
        + shown(f"- {i // 7 + 1} -", 300, 80)
        for i in range(0, len(lines), 7)
    ]
    document = read_here(".pdf", pdf(*pages))
    assert document.text == CLEAN
    firsts = [next(filter(None, lines[i:]), "").strip() for i in range(0, len(lines), 7)]
    for first, start in zip(firsts, document.metadata["pages"], strict=True):
        assert CLEAN[start:].startswith(first)


def test_two_columns_and_a_page_on_its_side():
    lines = wrapped("gap", 34)
    page = column(lines[:16], x=40) + column(lines[16:], x=320)
    assert body(page) == CLEAN
    assert body(f"0 1 -1 0 760 0 cm {column(wrapped('gap', 60))}") == CLEAN


def test_hyphens():
    lines = [
        "Zoos that are day-care centres are a well-",
        "known cause of harm, and their keep-",
        "ers know it. Even a zoo that offers day-",
        "care is bad, as the recent great Anglo-",
        "French study of the year has found.",
    ]
    assert body(column(lines)) == (
        "Zoos that are day-care centres are a well-known cause of harm, and their keepers know it. "
        "Even a zoo that offers day-care is bad, as the recent great Anglo-French study of the "
        "year has found."
    )


def test_notes_captions_watermarks_and_the_header_of_a_single_page():
    first = (
        shown("Park 1", 500, 750)
        + "BT /F 12 Tf 72 700 Td (Cages harm bears.) Tj /F 8 Tf 4 Ts (1) Tj /F 12 Tf 0 Ts "
        "( So all of our zoos) Tj ET\n"
        + shown("1 As a survey found in 2020.", y=90, size=9)
        + "BT /F 60 Tf .7 .7 -.7 .7 200 300 Tm (DRAFT) Tj ET\n"
    )
    assert (
        body(first, shown("Figure 1: A cage") + shown("must close.", y=600))
        == "Cages harm bears.¹ So all of our zoos must close."
    )


def test_metadata_and_a_scanned_page(caplog):
    about = "/Title(Zoos)/Author(anonymous)/CreationDate(D:20240309100000Z)"
    data = pdf(shown("Zoos must"), PICTURE, shown("close."), about=about)
    text = only("a.pdf", data)
    assert text.text == "Zoos must close."
    assert text.metadata == {"title": "Zoos", "date": "2024-03-09", "pages": [0, 10, 10]}
    assert "a.pdf: 1 page(s) hold a picture and no text, such as page 2" in caplog.text


LOCK = f"/ID[(a)(a)]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>>"


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: pdf(PICTURE), "if it is a scan, run OCR"),
        (lambda: pdf(shown("Zoos"), trailer=LOCK), "locked with a password"),
        (lambda: pdf(shown("Zoos"))[:60], "not a PDF, or a damaged one"),
        (lambda: pdf(*[""] * 2001), "limit of 2,000"),
    ],
)
def test_refusals_name_the_cause(make, message):
    with pytest.raises(ArgmineError, match=message):
        read_here(".pdf", make())
