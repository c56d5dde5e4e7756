import shutil

import pytest
import spacy

from spacy_argmine import ArgmineError
from spacy_argmine._bridge import get_shim, store_as_int8
from spacy_argmine._nn import shared

from ..helpers import DATA, TRAMS, train
from ..models.pipelines import build

#: Of the encoder's tensors, only the position embeddings, of 512 x 32, are this large.
LIMIT = 16000


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setattr(shared, "STORE", tmp_path / "store")
    return shared.STORE


@pytest.fixture
def whole(tiny_bert, tmp_path):
    nlp = train(build("paragraphs", tiny_bert), steps=0)
    store_as_int8(nlp.get_pipe("encoder").model)
    nlp.to_disk(tmp_path / "whole")
    return tmp_path / "whole"


def share(whole, name, store):
    folder = shutil.copytree(whole, whole.with_name(name))
    return folder, shared.share_tensors(folder, store, min_bytes=LIMIT)


def encoder_bytes(nlp):
    return nlp.get_pipe("encoder").model.to_bytes()


def test_two_pipelines_store_it_once_and_load_as_they_were(whole, store):
    (first, files), (_, again) = share(whole, "a", store), share(whole, "b", store)
    assert files == again == sorted(store.iterdir())
    sizes = [(folder / "encoder" / "model").stat().st_size for folder in (whole, first)]
    assert sizes[0] - sizes[1] > 512 * 32
    assert sum(file.suffix == ".msgpack" for file in files) == 1  # the tokenizer
    assert shared.share_tensors(first, store, min_bytes=LIMIT) == files
    found, wanted = spacy.load(first), spacy.load(whole)
    assert encoder_bytes(found) == encoder_bytes(wanted)
    assert found(TRAMS.text)._.arguments == wanted(TRAMS.text)._.arguments


@pytest.mark.parametrize(("changed", "new"), [(3, 0), (300, 1)])
def test_a_few_other_values_need_no_second_file(changed, new, whole, store, tmp_path):
    _, before = share(whole, "a", store)
    nlp = spacy.load(whole)
    weights = get_shim(nlp.get_pipe("encoder").model).module.state_dict()
    weights["transformer.embeddings.position_embeddings.weight"][1 : 1 + changed, 0] *= -1
    nlp.to_disk(tmp_path / "other")
    folder, _ = share(tmp_path / "other", "b", store)
    assert len(list(store.iterdir())) == len(before) + new
    assert encoder_bytes(spacy.load(folder)) == encoder_bytes(spacy.load(tmp_path / "other"))
    assert encoder_bytes(spacy.load(folder)) != encoder_bytes(spacy.load(whole))


def test_a_pipeline_that_is_saved_again_needs_no_store(whole, store, tmp_path):
    nlp = spacy.load(share(whole, "a", store)[0])
    shutil.rmtree(store)
    nlp.to_disk(tmp_path / "saved")
    assert spacy.load(tmp_path / "saved")(TRAMS.text)._.arguments == nlp(TRAMS.text)._.arguments


def test_a_damaged_or_missing_file_is_named(whole, store):
    folder, [file, *_] = share(whole, "a", store)
    file.write_bytes(file.read_bytes()[:-1])
    with pytest.raises(ArgmineError, match=f"{file.name}: this file is damaged"):
        spacy.load(folder)
    file.unlink()
    with pytest.raises(ArgmineError, match=f"{file.name}: .* is missing; reinstall"):
        spacy.load(folder)


def test_a_reference_cannot_leave_the_store(store):
    with pytest.raises(ArgmineError, match="not the name of a shared file"):
        shared.shared_tensors({"tensors": {"weight": {"file": "../config.cfg"}}})


def test_other_pipes_and_folders_are_left_alone(store, tmp_path):
    folder = shutil.copytree(DATA / "v1" / "framings" / "transition-parser", tmp_path / "parser")
    assert shared.share_tensors(folder, store, min_bytes=1) == []
    with pytest.raises(ArgmineError, match="not a pipeline's folder"):
        shared.share_tensors(tmp_path, store)
