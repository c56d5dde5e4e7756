import json

import pytest

from spacy_argmine import ArgmineError, read_corpus

from ..helpers import shape

RECORD = {
    "id": "a",
    "text": "Go now. It costs.",
    "judged": ["thesis", "links"],
    "units": [
        {"start": 0, "end": 6, "role": "thesis"},
        {"start": 8, "end": 16, "role": "opposing"},
    ],
    "relations": [{"source": 1, "target": 0}],
}


def test_roles_are_labels_and_each_file_is_a_genre_and_a_split(tmp_path):
    for genre in ("press", "web"):
        (tmp_path / f"{genre}.jsonl").write_text(json.dumps(RECORD))
    [graph] = read_corpus(tmp_path, split="web")
    assert shape(graph) == ([(0, 6, "thesis", None), (8, 16, "opposing", None)], [(1, 0, "")])
    assert graph.metadata == {"genre": "web", "judged": ["thesis", "links"]}
    assert read_corpus(tmp_path / "web.jsonl") == [graph]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"units": [{"start": 0, "end": 6}]}, "the field 'role' is missing"),
        ({"relations": [[1, 0]]}, "a relation must be an object"),
        ({"judged": None}, "the field 'judged' is missing"),
    ],
)
def test_a_faulty_record_names_its_line(change, message, tmp_path):
    (tmp_path / "web.jsonl").write_text(json.dumps(RECORD | change))
    with pytest.raises(ArgmineError, match=f"web.jsonl:1: {message}"):
        read_corpus(tmp_path, "genres")
