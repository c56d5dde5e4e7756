import gzip
import io
import json
import logging
import tarfile
import zipfile

import pytest

from spacy_argmine import ArgmineError
from spacy_argmine._corpus import read_corpus
from spacy_argmine._datasets.downloads import Download
from spacy_argmine._graph.pairs import Pair, pairs_of

EXPECTED = [
    Pair("Zoos", '"Café" cages, sadly', {"positive": 1}),
    Pair("Zoos", "Tea", {"positive": 0}),
]
CSV = 'topic,text,label\nZoos,"""Café"" cages, sadly",1\nZoos,Tea,0\n'


def read(folder, name, content, format=None):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(pairs_of(read_corpus(folder / name, format)))


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", CSV),
        ("a.csv", CSV.replace("\n", "\r\n").encode("utf-16")),
        ("a.csv", CSV.replace("\n", "\r").encode("cp1252")),
        (
            "a.csv",
            "\ufeffMy pairs\n\nLabel;Motion;Sentence\n"
            'yes;Zoos;"""Café"" cages, sadly"\n;;\nNo;Zoos;Tea',
        ),
        ("a.tsv", 'topic\ttext\tlabel\nZoos\t"Café" cages, sadly\tTRUE\n\nZoos\tTea\tFALSE\n'),
        ("a.tsv", 'topic\ttext\tlabel\nZoos\t"""Café"" cages, sadly"\t1\nZoos\tTea\t0\n'),
        (
            "a.jsonl",
            "\n".join(
                json.dumps({"topic": t, "text": x, "label": s["positive"]})
                for t, x, s, _ in EXPECTED
            ),
        ),
        (
            "a.jsonl",
            "\r\n".join(
                json.dumps(dict(zip(["topic", "text", "scores"], p, strict=False)))
                for p in EXPECTED
            ).encode("utf-16"),
        ),
    ],
)
def test_a_table_as_people_save_it(tmp_path, name, content):
    assert read(tmp_path, name, content) == EXPECTED


def test_a_stray_label_does_not_turn_a_binary_task_into_classes(tmp_path):
    table = "topic,text,label\nA,b,1E+00\nA,c,0.00\n"
    assert [pair.scores for pair in read(tmp_path, "a.csv", table)] == [
        {"positive": 1},
        {"positive": 0},
    ]
    for stray in ("maybe", "inf", "#DIV/0!"):
        with pytest.raises(ArgmineError, match=f"a.csv:4: the label '{stray}' stands among"):
            read(tmp_path, "a.csv", f"{table}A,d,{stray}")


@pytest.mark.parametrize("unknown", ["n/a", "NaN"])
def test_an_unknown_label_among_numbers_is_left_out_with_a_notice(unknown, tmp_path, caplog):
    pairs = read(tmp_path, "a.csv", f"topic,text,label\nA,b,1\nA,c,0\nA,d,{unknown}")
    assert [pair.scores for pair in pairs] == [{"positive": 1}, {"positive": 0}]
    assert "1 pair(s) have no label" in caplog.text and "a.csv:4" in caplog.text


def test_classes_and_columns_of_labels(tmp_path, caplog):
    pairs = read(tmp_path, "a.csv", "topic,text,label\nZ,A,red\nZ,B,blue\nZ,C,")
    assert [pair.scores for pair in pairs] == [{"blue": 0, "red": 1}, {"blue": 1, "red": 0}]
    assert "1 pair(s) have no label, such as" in caplog.text
    pairs = read(tmp_path, "a.csv", "topic,text,claim,pro,page\nZ,A,1,,7\nZ,B,0,1,1")
    assert [pair.scores for pair in pairs] == [{"claim": 1}, {"claim": 0, "pro": 1}]
    assert "a.csv:2: 'page' is not 0 or 1" in caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b\n1,2", "cannot tell the corpus format; it fits none: .* pairs topic and text"),
        ("topic,text,label\nZ,A, or B,1", "a.csv:2: has 4 cells, not 3"),
        ('topic,text,label\nZ,A,1\nZ,"B,1\nZ,C,0', "a.csv:3: unbalanced quotation marks"),
        ("topic,text,label\nZ, ,1", "a.csv:2: the text is empty"),
        ("topic,text\nZ,A", "has no column 'label'"),
        ("topic,text,label", "holds no pairs"),
    ],
)
def test_a_faulty_table_names_its_line(tmp_path, content, message):
    with pytest.raises(ArgmineError, match=message):
        read(tmp_path, "a.csv", content)


def test_ce_2015_from_its_download(tmp_path, caplog):
    article = (
        ". \r\n\r\nZoos are old. Cages harm bears [REF]. A survey agreed[REF]. It ran for years."
    )
    files = {
        "CE/motions.txt": "Topic id\tTopic\tData-set\r\n4\tZoos\theld-out\r\n",
        "CE/articles.txt": "Topic\tTitle\tarticle Id\nZoos\tZoo\t1\nZoos\tTea\t2\n",
        "CE/claims.txt": "Topic\tClaim original text\tClaim corrected version\n"
        "Zoos\tCages are harmful\tcages harm\nZoos\tAbsent\tabsent\n",
        "CE/evidence.txt": "Zoos\tCages are harmful\t"
        "A survey agreed. It ran for years [REF\t[STUDY]\n",
        "CE/articles.zip": zipped(
            {"articles/clean_1.txt": article, "articles/clean_2.txt": "Tea."}
        ),
        "__MACOSX/CE/._claims.txt": "junk",
    }
    with caplog.at_level(logging.WARNING):
        pairs = read(tmp_path, "ce.zip", zipped(files), "ibm-ce-2015")
    assert [(pair.text, list(pair.scores.values())) for pair in pairs] == [
        ("Zoos are old.", [0, 0, 0]),
        ("Cages harm bears.", [1, 0, 0]),
        ("A survey agreed.", [0, 1, 1]),
        ("It ran for years.", [0, 1, 1]),
        ("Tea.", [0]),
    ]
    assert "claims: found 1 of 2" in caplog.text
    assert "claims.txt:3: left out" in caplog.text


def test_a_tar_in_a_zip(tmp_path):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        member = tarfile.TarInfo("./articles/Zoo")
        member.size = 5
        archive.addfile(member, io.BytesIO(b"Bears"))
    (tmp_path / "a.zip").write_bytes(zipped({"CE/articles.tar": buffer.getvalue()}))
    assert Download(tmp_path / "a.zip", "its site").require("zoo").read() == b"Bears"


def test_the_full_snli_download(tmp_path):
    rows = [
        {"sentence1": "A dog runs.", "sentence2": "It moves.", "gold_label": g}
        for g in ("-", "neutral")
    ]
    lines = "\n".join(map(json.dumps, rows)).encode()
    files = {f"snli_1.0/snli_1.0_{split}.jsonl": lines for split in ("train", "dev")}
    files["snli_1.0/snli_1.0_test.jsonl.gz"] = gzip.compress(lines)
    scores = {"contradiction": 0, "entailment": 0, "neutral": 1}
    assert (
        read(tmp_path, "s.zip", zipped(files), "snli")
        == [Pair("A dog runs.", "It moves.", scores)] * 3
    )


@pytest.mark.parametrize("format", ["ibm-ce-2014", "ibm-evidence", "ibm-stance", "argkp", "wikiqa"])
def test_a_missing_or_damaged_download_says_where_to_get_it(tmp_path, format):
    with pytest.raises(ArgmineError, match=r"not found\. Download https://.* and save it as"):
        list(read_corpus(tmp_path / "a.zip", format))
    with pytest.raises(ArgmineError, match=r"damaged one\. Download it again from https://"):
        read(tmp_path, "a.zip", "<html>", format)


@pytest.mark.corpus
@pytest.mark.parametrize(
    ("folder", "format", "counts"),
    [
        ("ibm-ce-acl-2014", "ibm-ce-2014", (33, 47388)),
        ("ibm-ce-emnlp-2015", "ibm-ce-2015", (58, 86224)),
        ("ibm-evidence-sentences", "ibm-evidence", (118, 4065 + 1718)),
        ("ibm-claim-stance", "ibm-stance", (55, 1039 + 1355)),
        ("ibm-argkp", "argkp", (31, 7238)),
        ("wikiqa", "wikiqa", (None, 20360 + 2733 + 6165)),
        ("snli", "snli", (None, 1666 + 9842 + 9824)),
    ],
)
def test_the_published_corpora_are_read_whole(corpora, folder, format, counts, caplog):
    pairs = list(pairs_of(read_corpus(corpora / folder, format)))
    assert len(pairs) == counts[1]
    assert counts[0] in (None, len({pair.topic for pair in pairs}))
    assert "no article" not in caplog.text
    assert not any("[REF" in pair.text for pair in pairs)


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (
            "T,a,Pro\nT,b,pro\nT,c,Con",
            [{"Con": 0, "pro": 1}, {"Con": 0, "pro": 1}, {"Con": 1, "pro": 0}],
        ),
        ("T,a,yes\ntopic,text,label\nT,c,no", [{"positive": 1}, {"positive": 0}]),
        ("T,a,yes\nT,b,no\nT,c,n/a", [{"positive": 1}, {"positive": 0}, {}]),
    ],
)
def test_case_a_repeated_header_and_a_missing_value_make_no_class(rows, expected, tmp_path):
    (path := tmp_path / "pairs.csv").write_text(f"topic,text,label\n{rows}\n")
    assert [graph.passages[0].scores for graph in read_corpus(path)] == expected
