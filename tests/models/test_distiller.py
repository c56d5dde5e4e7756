import numpy as np
import pytest
import spacy
from thinc.api import fix_random_seed

from spacy_argmine import ArgmineError
from spacy_argmine._graph.editing import apply_edits
from spacy_argmine._training import perturbations
from spacy_argmine._training.export import compact

from ..helpers import CORPUS, TRAMS, examples, graph, shape, train
from .pipelines import build
from .test_devices import graphs, on_gpu

NAME = "argument_distiller"


def student(teacher):
    fix_random_seed(0)
    nlp = build("tok2vec", sides=True)
    listener = {"@architectures": "spacy.Tok2VecListener.v1", "width": 32}
    nlp.add_pipe(NAME, before="argument_cleaner", config={"model": {"tok2vec": listener}})
    nlp.config["initialize"]["components"][NAME] = {"teacher": teacher}
    return nlp


def loss(nlp, gold):
    return nlp.update(examples(nlp, [gold]), sgd=False)[NAME]


@pytest.fixture(scope="module")
def teacher(tiny_bert, tmp_path_factory):
    folder = tmp_path_factory.mktemp("teacher")
    train(build("paragraphs", tiny_bert), steps=5).to_disk(folder)
    return str(folder)


def test_learns_the_teachers_vectors_beside_the_task_saves_and_reloads(teacher, tmp_path):
    before = loss(train(student(teacher), steps=0), TRAMS)
    nlp = train(student(teacher), steps=100)
    assert loss(nlp, TRAMS) < before / 4
    nlp.to_disk(tmp_path)
    for pipeline in (nlp, spacy.load(tmp_path), spacy.load(tmp_path, exclude=[NAME])):
        assert graphs(pipeline) == list(map(shape, CORPUS))
    assert on_gpu(nlp, examples(nlp), graphs) == graphs(spacy.load(tmp_path))


def test_export_leaves_it_out(teacher):
    exported = compact(train(student(teacher), steps=1), {})
    assert NAME not in exported.component_names
    assert teacher not in exported.config.to_str()


def test_a_text_keeps_its_targets_in_another_layout(teacher):
    nlp = train(student(teacher), steps=0)
    for edit in (perturbations.without_title, perturbations.as_one_block):
        assert 0 < loss(nlp, apply_edits(TRAMS, edit(TRAMS))) < np.inf
    assert loss(nlp, graph("[C+ Workers need them].")) == 0


def test_without_a_teacher_it_changes_nothing():
    nlp = train(student(None), steps=60)
    assert (loss(nlp, TRAMS), graphs(nlp)) == (0, list(map(shape, CORPUS)))


def test_a_teacher_needs_an_encoder(tmp_path):
    spacy.blank("en").to_disk(tmp_path)
    with pytest.raises(ArgmineError, match="no tok2vec"):
        train(student(str(tmp_path)))
