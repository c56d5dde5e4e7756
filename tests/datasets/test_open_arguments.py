import re

import pytest

from spacy_argmine import ArgmineError, read_corpus
from spacy_argmine._datasets.open_arguments import split_of

from ..helpers import ROOT, shape

MARKED = """=== post-1 | forum post
{1 M: Fees should go}, as {2 P+1: they deter}.

Yes, {3 C-: it costs}, but {4 P-3: not much}.

=== recipe-1
Boil it.
"""


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-16", "\r\n")])
def test_marks_become_units_and_leave_the_text(encoding, line_end, tmp_path):
    (tmp_path / "a.txt").write_text(MARKED, encoding, newline=line_end)
    post, recipe = read_corpus(tmp_path, "open-arguments")
    assert post.text == "Fees should go, as they deter.\n\nYes, it costs, but not much."
    assert [(u.text, u.label, u.stance) for u in post.units] == [
        ("Fees should go", "MajorClaim", None),
        ("they deter", "Premise", None),
        ("it costs", "Claim", "Against"),
        ("not much", "Premise", None),
    ]
    assert shape(post)[1] == [(1, 0, "supports"), (3, 2, "attacks")]
    assert (post.id, recipe.id, recipe.text, len(recipe)) == ("post-1", "recipe-1", "Boil it.", 0)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("=== post-1", "post-1", "a.txt: must begin with a header"),
        ("P+1", "P+9", "a.txt: post-1: unit 2 bears on unit 9"),
        ("{4 ", "{2 ", "two units have the number 2"),
        ("C-:", "X:", "is no mark like"),
    ],
)
def test_a_faulty_mark_names_its_text(old, new, message, tmp_path):
    (tmp_path / "a.txt").write_text(MARKED.replace(old, new))
    with pytest.raises(ArgmineError, match=message):
        read_corpus(tmp_path, "open-arguments")


def test_the_projects_own_texts_are_all_read_and_one_in_twenty_is_for_dev():
    folder = ROOT / "assets/open-arguments"
    graphs = read_corpus(folder, "open-arguments")
    raw = "\n".join(path.read_text("utf-8") for path in folder.glob("*.txt"))
    assert len({graph.id for graph in graphs}) == len(re.findall(r"^=== ", raw, re.MULTILINE))
    assert sum(map(len, graphs)) == raw.count("{")
    assert 0.03 < [split_of(graph) for graph in graphs].count("dev") / len(graphs) < 0.07
