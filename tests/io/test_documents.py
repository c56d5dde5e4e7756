import datetime

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from spacy_argmine._io.documents import isolation

from .files import CASES, CLEAN, odt, only, read, refusal, saved, zipped

ABOUT = {"title": "Zoos", "author": "Zoë Park", "date": "2024-03-09"}


@pytest.mark.parametrize("name", ["essay.docx", "essay.html", "double-spaced.pdf"])
def test_a_document_gives_the_clean_text(name):
    assert only(name, (CASES / name).read_bytes()).text == CLEAN


@pytest.mark.parametrize(("name", "called"), [("essay.docx", "a.txt"), ("essay.html", "page")])
def test_the_content_overrules_the_name(name, called):
    assert only(called, (CASES / name).read_bytes()).text == CLEAN


def test_paragraphs_as_lines():
    texts = read("essay.docx", (CASES / "essay.docx").read_bytes(), lines=True)
    assert [(int(text.id), text.text) for text in texts] == list(enumerate(CLEAN.split("\n\n"), 1))


def test_word_with_tracked_changes_a_header_and_a_table():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Park 1"
    about = document.core_properties
    about.title, about.author, about.created = "Zoos", "Zoë Park", datetime.datetime(2024, 3, 9)
    document.element.body.insert(
        0,
        parse_xml(
            f"""<w:sdt {nsdecls("w")}><w:sdtContent>
            <w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>
            <w:r><w:t xml:space="preserve">Zoos </w:t></w:r></w:p>
            <w:p><w:del><w:r><w:delText>may</w:delText></w:r></w:del>
            <w:ins><w:r><w:t>must</w:t></w:r></w:ins><w:r><w:tab/><w:t>close.</w:t></w:r>
            <w:r><w:instrText>CITATION</w:instrText></w:r>
            <w:r><w:rPr><w:vanish/></w:rPr><w:t>Hidden.</w:t></w:r>
            <w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>12</w:t></w:r>
            <w:r><w:pict><w:txbxContent><w:p><w:r><w:t>Boxed.</w:t></w:r></w:p></w:txbxContent>
            </w:pict></w:r></w:p></w:sdtContent></w:sdt>"""
        ),
    )
    document.add_table(1, 2).cell(0, 1).text = "Cages harm."
    text = only("a.docx", saved(document))
    assert (text.text, text.metadata) == ("Zoos must close.¹²\n\nBoxed.\n\nCages harm.", ABOUT)


def test_opendocument():
    body = """<text:tracked-changes><text:p>Deleted.</text:p></text:tracked-changes>
        <text:h>Zoos</text:h><text:p>Zoos<text:s text:c="999999999"/>must<text:note><text:p>A
        note.</text:p></text:note> <office:annotation><text:p>Good!</text:p></office:annotation>
        close.<text:span text:style-name="T1">3</text:span></text:p>
        <text:list><text:list-item><text:p>Cages harm.</text:p></text:list-item></text:list>"""
    styles = (
        '<style:style style:name="T1"><style:text-properties style:text-position="super 58%"/>'
        "</style:style>"
    )
    meta = (
        "<dc:title>Zoos</dc:title><meta:initial-creator>Zoë Park</meta:initial-creator>"
        "<meta:creation-date>2024-03-09T10:00:00</meta:creation-date>"
    )
    text = only("a.odt", odt(body, styles, meta))
    assert (text.text, text.metadata) == ("Zoos\n\nZoos must close.³\n\nCages harm.", ABOUT)


def test_rich_text():
    source = (
        r"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0\fcharset0 Arial;}{\f1\fcharset238 Arial;}}"
        r"{\info{\title Zoos}{\author Zo\'eb Park}{\creatim\yr2024\mo3\dy9\hr1}}{\header Park 1}"
        r"\f0 Zoos {\deleted may}must {\field{\*\fldinst{ HYPERLINK "
        r'"https://example.org"}}{\fldrslt{\ul close}}}.{\super 3}{\footnote A note.}\par'
        r"{\pict " + ("ab" * 64 + "\n") * 9 + r"}"
        r"{\f1 Szko\'b3y} \u-10179?\u-8565? C:\\cell\cell Cages harm.\cell\row}"
    )
    text = only("a.rtf", source)
    assert text.text == "Zoos must close.³\n\nSzkoły 🚋 C:\\cell\n\nCages harm."
    assert text.metadata == ABOUT


@pytest.mark.parametrize("encoding", ["cp1250", "utf-8"])
def test_rich_text_with_letters_that_are_not_escaped(encoding):
    assert only("a.rtf", r"{\rtf1\ansicpg1250 Szkoły}".encode(encoding)).text == "Szkoły"


PAGE = """<html><head><meta charset="windows-1250"><title>Zoos | The Paper</title>
<meta property="og:title" content="Zoos"><link rel="canonical" href="https://example.org/z">
<script type="application/ld+json">{"@graph": [{"headline": "Z", "author": [{"name": "Zoë Park"}],
"datePublished": "2024-03-09T10:00:00Z"}]}</script></head>
<body class="has-sidebar"><div id="header">The Paper</div>
<ul><li><a href="/">Home</a><li><a href="/news">News</a></ul>
<div class="page with-sidebar"><h2 id="social-media">Szkoły</h2>
<p>Zoos <b>must</b>
<a href="/c">close</a> &amp; stay closed.<sup>3</sup><!-- a comment --><br><br>Cages harm the bears.
<p style="display: none">Hidden.<div class="cookie-notice">Accept.</div></div>
</body></html><p>So say we.</p>"""


def test_a_page_of_divs():
    text = only("a.html", PAGE.encode("cp1250"))
    assert text.text == (
        "Szkoły\n\nZoos must close & stay closed.³\n\nCages harm the bears.\n\nSo say we."
    )
    assert text.metadata == {**ABOUT, "url": "https://example.org/z"}
    assert only("a.htm", PAGE.encode("utf-16"))[1::2] == only("a.html", PAGE)[1::2] == text[1::2]


def test_markdown_stays_as_it_is():
    source = (
        "---\r\ntitle: 'Zoos'\r\nauthor: [Zoë Park]\r\ndate: 2024-03-09\r\n---\r\n# **Zoos**\r\n"
    )
    assert only("a.md", source)[1::2] == (source, ABOUT)
    assert only("a.md", "---\nZoos: [must\n---\nclose").metadata == {}


OLE = b"\xd0\xcf\x11\xe0" + bytes(500)


@pytest.mark.parametrize(
    ("name", "make", "message"),
    [
        ("a.docx", lambda: OLE + "EncryptedPackage".encode("utf-16-le"), "locked with a password"),
        ("a.xlsx", lambda: OLE + "EncryptedPackage".encode("utf-16-le"), "locked with a password"),
        ("a.pdf", lambda: b"", "is empty"),
        ("a.doc", lambda: OLE, "save it as .docx"),
        ("a.docx", lambda: b"Zoos must close.", "not a Word document"),
        ("a.docx", lambda: (CASES / "essay.docx").read_bytes()[:-99], "damaged"),
        ("a.docx", lambda: saved(docx.Document()), "holds no text"),
        ("a.docx", lambda: zipped({"word/document.xml": bytes(2**25 + 1)}), "limit of 32 MiB"),
        ("a.docx", lambda: zipped({"word/document.xml": bytes(2**24 + 1)}), "zip bomb"),
        ("a.docx", lambda: zipped({"word/a.xml": '<!DOCTYPE a [<!ENTITY b "c">]>'}), "entities"),
        ("a.pptx", lambda: zipped({"ppt/a.xml": ""}), "no .docx, .odt or .xlsx"),
        ("a.odt", lambda: odt("", **{"META-INF/manifest.xml": "<m:encryption-data/>"}), "locked"),
        ("a.odt", lambda: odt(f"<text:p>{'word ' * 200_001}</text:p>"), "1,000,000 characters"),
        ("a.html", lambda: "<div>" * 5000 + "Zoos must close.", "nested too deeply"),
        ("a.html", lambda: "<p>" * 500_001, "500,000 tags"),
        ("a.rtf", lambda: "Zoos must close.", "not an RTF document"),
    ],
)
def test_refusals_name_the_cause(name, make, message):
    assert message in refusal(name, make())


def test_a_reader_that_hangs_or_crashes_costs_only_its_file(monkeypatch):
    monkeypatch.setattr(isolation, "_PROGRAM", "raise SystemExit(139)")
    assert "is damaged, or needs more than 1 GiB" in refusal("a.pdf", b"%PDF-")
    monkeypatch.setattr(isolation, "_PROGRAM", "import time; time.sleep(60)")
    monkeypatch.setattr(isolation, "MAX_SECONDS", 0.05)
    assert "takes longer to read than the limit" in refusal("a.pdf", b"%PDF-")
