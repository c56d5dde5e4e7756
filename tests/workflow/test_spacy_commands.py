"""spaCy's own commands on the project's configs, each in a new process and without `--code`."""

import json
import shutil
import subprocess
import sys

import pytest
from spacy.cli.train import train
from spacy.util import load_config

import spacy_argmine
from spacy_argmine._bridge import get_shim
from spacy_argmine._corpus import read_corpus, write_corpus
from spacy_argmine._training.checkpoints import load_run

from ..helpers import CORPUS, ROOT, TRAMS, assert_essay_scheme


def spacy(*arguments, cwd, succeeds=True):
    command = [sys.executable, "-m", "spacy", *map(str, arguments)]
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert (done.returncode == 0) == succeeds, done.stdout + done.stderr
    return done.stdout + done.stderr


def tiny(config, bert):
    settings = {"components.argument_encoder.model.name": bert, "training.max_steps": 2}
    if config == "essays":
        for pipe in ("tagger", "linker"):
            settings[f"components.argument_{pipe}.model.tok2vec.width"] = 32
    return settings


@pytest.fixture
def project(tmp_path):
    shutil.copy(ROOT / "project.yml", tmp_path)
    for folder in ("configs", "scripts"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    (tmp_path / "spacy_argmine").symlink_to(ROOT / "spacy_argmine")
    return tmp_path


@pytest.mark.parametrize("config", ["essays", "essays-transformer"])
def test_train_evaluate_apply_and_package(config, tiny_bert, tmp_path):
    write_corpus(CORPUS, tmp_path / "gold.spacy", "docbin", "en")
    paths = ["--paths.train", "gold.spacy", "--paths.dev", "gold.spacy", "--output", "run"]
    settings = [f"--{key}={value}" for key, value in tiny(config, tiny_bert).items()]
    spacy("train", ROOT / f"configs/{config}.cfg", *paths, *settings, cwd=tmp_path)
    spacy("evaluate", "run/model-last", "gold.spacy", "--output", "scores.json", cwd=tmp_path)
    assert json.loads((tmp_path / "scores.json").read_text())["documents"] == len(CORPUS)
    if config == "essays":
        (tmp_path / "trams.txt").write_text(TRAMS.text)
        spacy("apply", "run/model-last", "trams.txt", "found.spacy", cwd=tmp_path)
        [found] = read_corpus(tmp_path / "found.spacy")
        assert_essay_scheme(found)
        spacy("package", "run/model-last", ".", "--build", "none", cwd=tmp_path)
        meta = json.loads(next(tmp_path.glob("en_pipeline*/meta.json")).read_text())
        assert any(
            name.startswith(("spacy-argmine", "spacy_argmine")) for name in meta["requirements"]
        )


@pytest.mark.parametrize("config", ["debate", "laha"])
def test_training_on_a_table_of_pairs(config, tiny_bert, tmp_path, argmine):
    rows = [f"Topic {n},{text}" for n in range(10) for text in ("Cages harm.,yes", "Tea.,no")]
    (tmp_path / "pairs.csv").write_text("\n".join(["topic,text,harm", *rows]))
    assert argmine("split", tmp_path / "pairs.csv", tmp_path, "--by", "topic")[0] == 0
    paths = ["--paths.train", "train.spacy", "--paths.dev", "dev.spacy", "--output", "run"]
    pipe = "--components.argument_pair_classifier"
    settings = {
        "debate": [f"{pipe}.model.name", tiny_bert, f"{pipe}.unit_labels", "null"],
        "laha": ["--paths.vectors", "null"],
    }
    limit = "--training.max_steps=2"
    spacy("train", ROOT / f"configs/{config}.cfg", *paths, *settings[config], limit, cwd=tmp_path)
    status, output, _ = argmine("evaluate", tmp_path / "run/model-best", tmp_path / "test.spacy")
    assert status == 0
    assert "harm" in output


def test_a_run_keeps_its_later_checkpoints_and_they_are_averaged(tiny_bert, tmp_path):
    def weights(nlp):
        return get_shim(nlp.get_pipe("argument_linker").model).module.root.weight

    write_corpus(CORPUS, gold := tmp_path / "gold.spacy", "docbin", "en")
    (tmp_path / "checkpoints/900").mkdir(parents=True)
    settings = {
        **tiny("essays", tiny_bert),
        **dict.fromkeys(("paths.train", "paths.dev"), str(gold)),
        "components.argument_encoder.model.max_pieces": 64,
        "training.eval_frequency": 1,
        "training.logger.start": 1,
    }
    train(ROOT / "configs/essays-large.cfg", tmp_path, overrides=settings)
    kept = sorted((tmp_path / "checkpoints").iterdir())
    assert [folder.name for folder in kept] == ["1", "2"]
    first, second = (weights(load_run(folder)) for folder in kept)
    assert not first.equal(second)
    assert weights(load_run(tmp_path)).equal((first + second) / 2)


def test_a_missing_asset_says_where_to_get_it_and_where_to_put_it(project):
    output = spacy("project", "run", "all", cwd=project, succeeds=False)
    assert "Download https://" in output
    assert "save it as assets/ArgumentAnnotatedEssays-2.0.zip" in output


@pytest.mark.corpus
def test_the_workflow_from_the_corpus_to_its_scores(project, corpora, tiny_bert):
    config = project / "configs/essays.cfg"
    load_config(config, tiny("essays", tiny_bert)).to_disk(config, interpolate=False)
    variables = ("--vars.essays", corpora / "aae2", "--vars.teacher", '"null"')
    for step in ("convert", "train", "export", "evaluate"):
        spacy("project", "run", step, ".", *variables, cwd=project)
    scores = json.loads((project / "metrics/essays-test.json").read_text())
    assert (scores["documents"], scores["r_tp_100"] + scores["r_fn_100"]) == (80, 1266)
    exported = spacy_argmine.load(project / "training/essays/model-export")
    assert exported.meta["performance"]["c_f1_50"] == pytest.approx(scores["c_f1_50"], abs=1e-4)
