import json
import shutil

import numpy as np
import pytest
import spacy

import spacy_argmine
from spacy_argmine import ArgmineError, tools
from spacy_argmine._graph.pairs import graph_of

from ..helpers import CORPUS, ROOT
from ..pair_helpers import PAIRS

STORED = ROOT / "tests/data/v1"


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_an_export_has_the_scores_of_its_stored_weights(tmp_path):
    shutil.copytree(STORED / "pipeline", tmp_path / "run/model-best")
    output, found = tmp_path / "new", tmp_path / "found.jsonl"
    settings = {"meta": {"license": "Mine"}, "dev": CORPUS, "test": CORPUS, "predictions": found}
    scores = tools.export(tmp_path / "run", output, **settings)
    assert scores == spacy_argmine.evaluate(output, CORPUS)
    assert scores["c_f1_100"] == spacy_argmine.score(CORPUS, found)["c_f1_100"] > 0
    nlp = spacy.load(output)
    assert (nlp.meta["license"], nlp.pipe_names[-1]) == ("Mine", "argument_calibrator")
    assert nlp.meta["performance"]["r_f1_100"] == round(scores["r_f1_100"], 4)


def test_a_loaded_pipeline_keeps_its_vectors_and_replaces_an_earlier_export(tmp_path):
    nlp = spacy.load(STORED / "pipeline")
    assert tools.export(nlp, tmp_path, meta={"performance": {"mine": 1}}) == {}
    assert json.loads((tmp_path / "meta.json").read_text())["performance"] == {"mine": 1}
    nlp.vocab.set_vector("tram", np.ones(3, "f"))
    tools.export(nlp, tmp_path, meta={})
    assert spacy.load(tmp_path).vocab["tram"].vector.tolist() == [1, 1, 1]


def test_pairs_are_scored_too(tmp_path):
    golds = list(map(graph_of, PAIRS))
    scores = tools.export(STORED / "bisequence", tmp_path, meta={}, test=golds)
    assert scores == spacy_argmine.evaluate(tmp_path, golds)
    assert spacy.load(tmp_path).meta["performance"]["pair_auc"] == round(scores["pair_auc"], 4)


@pytest.mark.parametrize("name", ["notes.txt", "model-best/meta.json", "vocab/notes.txt"])
def test_a_folder_that_holds_more_than_a_pipeline_is_not_replaced(name, tmp_path):
    output = shutil.copytree(STORED / "pipeline", tmp_path / "old")
    (output / name).parent.mkdir(exist_ok=True)
    (output / name).write_text("mine")
    before = files(tmp_path)
    with pytest.raises(ArgmineError, match="holds other files, such as"):
        tools.export(STORED / "pipeline", output, meta={})
    assert files(tmp_path) == before
