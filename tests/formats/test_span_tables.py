"""Tables of spans, our own tables, BIO tags, and DocBins of other programs."""

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_argmine import ArgmineError, read_corpus, write_corpus

from ..helpers import CORPUS, shape
from .samples import FEES, LINKED, read


@pytest.mark.parametrize(
    "content",
    [
        f'id,text,start,end,label,target\n1,"{FEES}",0,14,Claim,\n2,"{FEES}",19,38,Premise,1\n',
        f'text, start, end, label, unit, target\n"{FEES}", 0, 14, Claim, 1,\n'
        f' "{FEES}", 19, 38, Premise, 2, 1',
        f"Marks\r\n\r\nDoc ID;Text;Begin;End;Type;Unit;Parent\r\n"
        f"a;{FEES};0,0;14,0;Claim;1;\r\n;;;\r\n;;19;38;Premise;2;1,0\r\n",
        f"text\tquote\tlabel\tunit\ttarget\n{FEES}\tFees should go\tClaim\tc\t\n"
        f"{FEES}\tthey deter the poor\tPremise\tp\tc",
    ],
)
def test_a_table_of_spans_as_people_lay_it_out(content, tmp_path):
    [graph] = read(tmp_path, "a.csv", content)
    assert (graph.text, shape(graph)) == (FEES, LINKED)


def test_the_texts_may_be_files_and_the_topic_is_kept(tmp_path):
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts/e1.txt").write_text(f" {FEES}")
    table = "id,discourse_start,discourse_end,text,discourse_type,prompt\n"
    table += "e1,1.0,15.0,Fees should go,A,Fees"
    [graph] = read(tmp_path, "a.csv", table)
    assert (graph.id, graph.units[0].start, graph.metadata) == ("e1", 1, {"topic": "Fees"})
    assert read_corpus(tmp_path) == [graph]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("text,start,end,label\nGo,0,x,A", "a.csv:2: the end 'x' is no whole number"),
        ("text,start,end,label\nGo,0,1.000,A", "is no whole number"),
        ("text,start,end,label\nGo,7,9,A", "a.csv:2: the span at 7-9 lies outside"),
        ("id,start,end,label\na,0,2,A", "the document 'a' has no text"),
        ("text,span,label\nGo Go,Go,A", "stands 2 times"),
        ('text,start,end,label\n"Go,0,2,A', "a.csv:2: unbalanced quotation marks"),
    ],
)
def test_a_faulty_table_names_its_line(content, message, tmp_path):
    with pytest.raises(ArgmineError, match=message):
        read(tmp_path, "a.csv", content)


def test_offsets_that_cut_a_word_get_a_notice(tmp_path, caplog):
    read(tmp_path, "a.csv", "text,start,end,label\nGo now,0,5,A\n论点很好,0,2,A")
    [notice] = caplog.messages
    assert notice.endswith("a.csv:2: cuts a word in two; do the offsets fit this text?")


def test_our_tables_saved_again_with_other_line_ends(tmp_path):
    write_corpus(CORPUS, tmp_path / "out", "csv")
    for path in (tmp_path / "out").iterdir():
        path.write_text(path.read_text("utf-8-sig"), "utf-16", newline="\r\n")
    graphs = read_corpus(tmp_path / "out/units.csv")
    assert [[u.text for u in g.units] for g in graphs] == [
        [u.text for u in g.units] for g in CORPUS
    ]
    assert [shape(graph)[1] for graph in graphs] == [shape(graph)[1] for graph in CORPUS]
    (tmp_path / "out/documents.csv").unlink()
    with pytest.raises(ArgmineError, match=r"needs documents\.csv beside it"):
        read_corpus(tmp_path / "out")


@pytest.mark.parametrize(
    "content",
    [
        "Fees\tB-A\ngo\tI-A\n#\tO\nnow\tB-B\n\nHi\tO\n",
        "token tag\r\nFees I-A\r\ngo I-A\r\n# O\r\nnow I-B\r\n\r\n\r\nHi O",
        "# a remark\n1 Fees B-A\n2 go L-A\n3 # O\n4 now U-B\n\n1 Hi O",
        "-DOCSTART- O\n\nFees A-B\ngo A-I\n\n# O\nnow B-B\n\n-DOCSTART- O\n\nHi O",
        "-DOCSTART- -X- O\nFees -X- _ B-A\ngo -X- _ I-A\n# -X- _ O\nnow -X- _ B-B\n\nHi -X- _ O",
    ],
)
def test_the_dialects_of_bio(content, tmp_path):
    first, second = read(tmp_path, "a.txt", content)
    assert (first.text, second.text) == ("Fees go # now", "Hi")
    assert [(unit.text, unit.label) for unit in first.units] == [("Fees go", "A"), ("now", "B")]


def test_a_line_without_a_tag(tmp_path):
    with pytest.raises(ArgmineError, match=r"a\.bio:2: expected a token and a tag"):
        read(tmp_path, "a.bio", "Fees B-A\ngo Claim")


@pytest.mark.parametrize("place", ["sc", "mine", "ents"])
def test_a_docbin_of_spans_or_entities(place, tmp_path, caplog):
    doc, bare = spacy.blank("xx").pipe([FEES, "Hi"])
    with pytest.raises(ArgmineError, match="and no entities"):
        read(tmp_path, "a.spacy", DocBin(docs=[doc]).to_bytes())
    spans = [doc.char_span(start, end, label) for start, end, label, _ in LINKED[0]]
    if place == "ents":
        doc.ents = spans
    else:
        doc.spans[place] = spans
        doc.spans[place].attrs["scores"] = [0.5, 0.25]
    empty, graph = read(tmp_path, "a.spacy", DocBin(docs=[bare, doc]).to_bytes())
    assert (len(empty), shape(graph)) == (0, (LINKED[0], []))
    assert graph.units[1].score == (1 if place == "ents" else 0.25)
    assert place in caplog.messages[0]
