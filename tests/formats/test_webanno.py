import pytest

from spacy_argmine import ArgmineError, read_corpus, write_corpus

from ..helpers import DATA, graph, shape, zipped
from .samples import read

#: With a built-in layer, a feature of links, a chain, a part of a token and stacked spans.
TSV = """#FORMAT=WebAnno TSV 3.2
#T_SP=de.tudarmstadt.ukp.dkpro.core.api.lexmorph.type.pos.POS|PosValue
#T_SP=webanno.custom.Unit|ROLE_webanno.custom.Unit:parts_webanno.custom.UnitPartsLink|webanno.custom.Unit|comment|kind|sure
#T_SP=webanno.custom.Cue|
#T_CH=webanno.custom.ChainLink|referenceType|referenceRelation
#T_RL=webanno.custom.Link|label|BT_webanno.custom.Unit


#Text=🐝 Mow less
1-1 0-2 🐝 _ _ _ _ _ _ _ _ _ _ _
1-2 3-6 Mow VB *[1] *[1] a\\|b[1] Main\\_claim[1] true[1] _ _ _ supports|attacks 2-2[2_1]|2-4.1[0_1]
1-3 7-11 less RB *[1] *[1] a\\|b[1] Main\\_claim[1] true[1] _ _ _ _ _

#Sentence.id=s2
#Text=As bees
#Text=hum unloved
2-1 13-15 As IN _ _ _ _ _ * _ _ _ _
2-2 16-20 bees NN *[2]|*[3] *[2]|*[3] *[2]|*[3] Premise[2]|Term[3] *[2]|*[3] _ n[1] *->1-1 _ _
2-3 21-24 hum VB *[2] *[2] *[2] Premise[2] false[2] _ _ _ _ _
2-4 25-32 unloved JJ _ _ _ _ _ _ _ _ _ _
2-4.1 27-32 loved _ * * * Term false _ _ _ _ _
"""
TSV = "\n".join(x if x.startswith("#") else x.replace(" ", "\t") for x in TSV.split("\n"))


def test_a_small_export():
    assert shape(*read_corpus(DATA / "annotations/webanno-tsv")) == ([(0, 14, "Claim", None)], [])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_all_that_the_format_has(encoding, tmp_path):
    [found] = read(tmp_path, "a.tsv", TSV.replace("\n", "\r\n").encode(encoding))
    assert found.text == "🐝 Mow less\n\nAs bees\nhum unloved"
    assert [(unit.text, unit.label, unit.attributes) for unit in found.units] == [
        ("Mow less", "Main_claim", {"comment": "a|b", "sure": True}),
        ("As", "Cue", {}),
        ("bees", "Term", {}),
        ("bees\nhum", "Premise", {}),
        ("loved", "Term", {}),
    ]
    assert shape(found)[1] == [(3, 0, "supports"), (4, 0, "attacks")]


def test_a_projects_export(tmp_path):
    files = {"annotation/a.txt/ada.tsv": TSV, "source/a.tsv": TSV, "exportedproject.json": "{}"}
    files["annotation_ser/a.txt/ada.ser"] = ""
    assert [found.id for found in read(tmp_path, "p.zip", zipped(files))] == ["ada/a"]


def test_what_is_written(tmp_path):
    write_corpus([graph("[C+ Go_on]. [P+0 We can]")], tmp_path / "a.tsv", "webanno", "xx")
    assert (tmp_path / "a.tsv").read_text().split("\n") == [
        "#FORMAT=WebAnno TSV 3.3",
        "#T_SP=custom.Span|label",
        "#T_RL=custom.Relation|label|BT_custom.Span",
        "",
        "",
        "#Text=Go_on.",
        "1-1\t0-5\tGo\\_on\tClaim:For[1]\tsupports\t2-1[2_1]\t",
        "1-2\t5-6\t.\t_\t_\t_\t",
        "",
        "#Text=We can",
        "2-1\t7-9\tWe\tPremise[2]\t_\t_\t",
        "2-2\t10-13\tcan\tPremise[2]\t_\t_\t",
        "",
    ]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("TSV 3.2", "TSV 2.0", "does not begin with #FORMAT=WebAnno TSV 3"),
        ("7-11", "6-10", "a.tsv:12: the token is 'less', but #Text has ' les'"),
        ("13-15", "999999999-999999999", "a.tsv:17: a sentence cannot begin at"),
        ("\tRB\t", "\t", "a.tsv:12: has 13 columns, not 14"),
        ("2-2[2_1]", "here", "a.tsv:11: 'here' is no token"),
    ],
)
def test_a_faulty_file_names_its_line(old, new, message, tmp_path):
    with pytest.raises(ArgmineError, match=message):
        read(tmp_path, "a.tsv", TSV.replace(old, new))
