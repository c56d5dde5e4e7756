import json
import shutil

import pytest
import spacy
import torch
from spacy.cli.debug_config import debug_config
from spacy.cli.debug_data import debug_data
from spacy.util import load_config

import spacy_argmine
from spacy_argmine import ArgumentGraph
from spacy_argmine._bridge import get_shim
from spacy_argmine._corpus import read_corpus, write_corpus
from spacy_argmine._tasks.tuning import choose_threshold
from spacy_argmine._training import resumable

from ..helpers import DATA, RICH, ROOT, TRAMS, graph

LABELS = {"C": "These", "P": "Grund"}
NOUNS = [
    "Bienen",
    "Hummeln",
    "Falter",
    "Igel",
    "Amseln",
    "Spatzen",
    "Meisen",
    "Hasen",
    "Rehe",
    "Eulen",
]
GERMAN = [
    graph(f"Ja, [C lasst Klee stehen], denn [P+0 {noun} brauchen ihn].", noun, LABELS)
    for noun in NOUNS
]


@pytest.fixture
def train(argmine, tmp_path, tiny_bert):
    def run(graphs, *options, encoder=tiny_bert):
        shutil.rmtree(tmp_path / "brat", ignore_errors=True)
        write_corpus(graphs, tmp_path / "brat", "brat", "de")
        options += ("--encoder", encoder) if encoder else ()
        return argmine("train", tmp_path / "brat", "-o", tmp_path / "run", "--lang", "de", *options)

    return run


def progress(folder):
    return json.loads((folder / "meta.json").read_text())["training_progress"]


def test_from_brat_to_a_scored_pipeline(train, tmp_path):
    assert train(GERMAN, "--epochs", 8)[0] == 0
    scores = json.loads((tmp_path / "run/scores.json").read_text())
    assert (scores["c_f1_100"], scores["r_f1_100"], scores["rule"]) == (1, 1, "stored")
    nlp = spacy.load(tmp_path / "run/pipeline")
    assert (nlp.lang, nlp.meta["performance"]["r_f1_100"]) == ("de", 1)
    assert not any(noun in nlp.vocab.strings for noun in NOUNS)
    splits = [
        read_corpus(tmp_path / f"run/corpus/{name}.spacy") for name in ("train", "dev", "test")
    ]
    assert sorted(graph.id for split in splits for graph in split) == sorted(NOUNS)
    status, _, [error] = train(GERMAN)
    assert (status, "add --resume" in error) == (1, True)


def test_an_interrupted_run_keeps_its_best_model_and_goes_on(train, tmp_path, monkeypatch):
    save, steps = resumable._Run.save, []

    def save_or_stop(run, evaluation):
        steps.append(evaluation.step)
        if steps == [0, 8, 16]:
            raise KeyboardInterrupt
        save(run, evaluation)

    monkeypatch.setattr(resumable._Run, "save", save_or_stop)
    assert train(GERMAN, "--epochs", 3)[0] != 0
    assert spacy.load(tmp_path / "run/model-best").get_pipe("argument_linker").labels
    assert train(GERMAN, "--resume")[0] == train(GERMAN, "--resume")[0] == 0
    assert steps == [0, 8, 16, 16, 24]
    best, last = (progress(tmp_path / f"run/model-{name}") for name in ("best", "last"))
    assert (last["step"], best["score"] >= last["score"]) == (24, True)


def test_cross_validation_tests_each_document_once(train, tmp_path):
    assert train(GERMAN, "--folds", 2, "--epochs", 1, "--scores", tmp_path / "s.json")[0] == 0
    assert (tmp_path / "s.json").read_text() == (tmp_path / "run/scores.json").read_text()
    tested = [g.id for path in tmp_path.glob("run/fold-*/test.jsonl") for g in read_corpus(path)]
    scores = json.loads((tmp_path / "run/scores.json").read_text())
    assert (sorted(tested), scores["documents"], len(scores["runs"])) == (sorted(NOUNS), 10, 2)


def test_the_corpus_chooses_the_pipes_and_the_decoder(train, tmp_path):
    def components(graphs):
        shutil.rmtree(tmp_path / "run", ignore_errors=True)
        assert train(graphs, "--prepare-only")[0] == 0
        return load_config(tmp_path / "run/config.cfg")["components"]

    assert components(GERMAN)["argument_linker"]["decoder"] == "tree"
    copies = [ArgumentGraph(RICH.text + "!" * n, RICH.units, RICH.relations) for n in range(5)]
    assert components(copies)["argument_linker"]["decoder"] == "graph"
    assert "argument_linker" not in components([ArgumentGraph(g.text, g.units) for g in GERMAN])
    assert train(GERMAN, "--resume")[0] == 0


@pytest.mark.parametrize(("given", "chosen"), [(0.3, 0.4), (0.25, 0.25)])
def test_a_graph_decoders_threshold_is_chosen_on_dev_unless_it_was_set(given, chosen, monkeypatch):
    def predict(linker, docs):
        return [TRAMS if linker.threshold == 0.4 else ArgumentGraph(TRAMS.text) for _ in docs]

    nlp = spacy.blank("en")
    linker = nlp.add_pipe("argument_linker", config={"decoder": "graph", "threshold": given})
    monkeypatch.setattr(type(linker), "predict", predict)
    choose_threshold(nlp, [TRAMS])
    assert linker.threshold == nlp.config["components"]["argument_linker"]["threshold"] == chosen


def test_annotation_conf_adds_labels_and_links(train, tmp_path):
    conf = tmp_path / "annotation.conf"
    conf.write_text("[entities]\nThese\nGrund\nZitat\n[relations]\nbelegt Arg1:Zitat, Arg2:Grund")
    assert train(GERMAN, "--scheme", conf, "--epochs", 1)[0] == 0
    links = spacy.load(tmp_path / "run/pipeline").get_pipe("argument_linker").label_data["links"]
    assert links == [["Grund", "supports", "These"], ["Zitat", "belegt", "Grund"]]


def test_a_bundled_model_learns_new_labels_from_its_own_weights(train, tmp_path, essays):
    frozen = ["--set", "training.optimizer.learn_rate.initial_rate=0", "--epochs", 1]
    assert train(GERMAN[:3], "--start-from", "essays", *frozen, encoder=None)[0] == 0
    nlp = spacy_argmine.load(tmp_path / "run/model-best")
    assert nlp.get_pipe("argument_linker").labels == ("Grund", "These")
    for pipe in ("argument_encoder", "argument_tagger", "argument_linker"):
        new, old = (get_shim(n.get_pipe(pipe).model).module.state_dict() for n in (nlp, essays))
        largest = max(old, key=lambda name: old[name].numel())
        assert torch.equal(new[largest], old[largest])


@pytest.mark.parametrize(
    ("graphs", "options", "message"),
    [
        (GERMAN[:2], [], "2 different text(s) cannot fill train, dev, test"),
        ([ArgumentGraph(g.text) for g in GERMAN], [], "hold no units"),
        (GERMAN, ["--decoder", "forest"], "decoder cannot be 'forest'"),
        (GERMAN, ["--set", "training.nothing.here=1"], "the config cannot be used"),
    ],
)
def test_a_mistake_gives_a_message_and_no_folder(graphs, options, message, train, tmp_path):
    status, _, errors = train(graphs, *options)
    assert (status, message in errors[-1]) == (1, True)
    assert [path.name for path in tmp_path.iterdir()] == ["brat"]


def test_spacy_accepts_the_generated_config(train, tmp_path):
    # spaCy's check fails a corpus of under 100 training documents.
    many = [ArgumentGraph(f"{g.text} {n}", g.units, g.relations) for g in GERMAN for n in range(13)]
    assert train(many, "--prepare-only", "--set", "training.max_steps=7")[0] == 0
    rate = load_config(tmp_path / "run/config.cfg")["training"]["optimizer"]["learn_rate"]
    assert rate["total_steps"] == 7
    debug_config(tmp_path / "run/config.cfg")
    debug_data(tmp_path / "run/config.cfg")


@pytest.mark.parametrize(("options", "is_whole"), [([], True), (["--by", "text"], False)])
def test_whole_topics_are_held_out(options, is_whole, argmine, tmp_path, tiny_bert):
    graphs = [
        ArgumentGraph(g.text + "!" * n, g.units, g.relations, metadata={"topic": g.id})
        for g in GERMAN
        for n in range(1, 4)
    ]
    write_corpus(graphs, corpus := tmp_path / "gold.jsonl")
    options = [*options, "--encoder", tiny_bert, "--prepare-only"]
    assert argmine("train", corpus, "-o", tmp_path / "run", *options)[0] == 0
    each = [{g.text.rstrip("!") for g in read_corpus(p)} for p in tmp_path.glob("run/corpus/*")]
    assert (sum(map(len, each)) == len(GERMAN)) == is_whole


def test_the_config_pins_the_encoder(train, tmp_path, tiny_bert, monkeypatch):
    def encoder(name):
        shutil.rmtree(tmp_path / "run", ignore_errors=True)
        assert train(GERMAN, "--prepare-only", encoder=name)[0] == 0
        model = load_config(tmp_path / "run/config.cfg")["components"]["argument_encoder"]["model"]
        return model["name"], model["revision"]

    commit, cached = "c0ffee" + "0" * 34, tmp_path / "cache/models--ours--tiny"
    folder = shutil.copytree(tiny_bert, cached / "snapshots" / commit)
    (cached / "refs").mkdir()
    (cached / "refs/main").write_text(commit)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(cached.parent))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert encoder("ours/tiny") == ("ours/tiny", commit)
    monkeypatch.chdir(folder.parent)
    assert encoder(commit) == (str(folder.resolve()), None)


@pytest.fixture
def table(tmp_path):
    texts = ("Cages harm {}.,yes", "{} likes tea.,no")
    rows = [f"{noun},{text.format(n)}" for noun in NOUNS[:6] for n in "ab" for text in texts]
    (tmp_path / "pairs.csv").write_text("\n".join(["topic,text,harm", *rows]))
    return tmp_path / "pairs.csv"


def test_from_a_table_of_pairs_to_a_scored_pipeline(argmine, table, tmp_path, tiny_bert):
    options = ["--encoder", tiny_bert, "--set", "training.optimizer.learn_rate.initial_rate=0.02"]
    status, output, _ = argmine("train", table, "-o", tmp_path / "run", *options)
    assert (status, "harm" in output) == (0, True)
    scores = json.loads((tmp_path / "run/scores.json").read_text())
    assert (scores["pairs"], scores["pair_accuracy"]) == (4, 1)
    assert len({graph.topic for graph in read_corpus(tmp_path / "run/test.jsonl")}) == 1
    pair = {"topic": "Zoos", "text": "Cages harm a."}
    [found] = spacy_argmine.classify([pair], model=tmp_path / "run/pipeline")
    assert found["scores"]["harm"] > 0.5

    options = ["--start-from", tmp_path / "run/pipeline", "--folds", 2, "--epochs", 1]
    assert argmine("train", table, "-o", tmp_path / "folds", *options)[0] == 0
    scores = json.loads((tmp_path / "folds/scores.json").read_text())
    assert (scores["pairs"], len(scores["runs"]), scores["pair_auc"]) == (24, 2, 1)


@pytest.mark.parametrize("name", ["pairs.csv", "run", "run/config.cfg", "run/corpus/dev.spacy"])
def test_the_scores_replace_neither_the_corpus_nor_the_run(name, argmine, table, tmp_path):
    status, _, [error] = argmine(
        "train", table, "-o", tmp_path / "run", "--scores", tmp_path / name
    )
    assert (status, str(tmp_path / name) in error) == (1, True)
    assert list(tmp_path.iterdir()) == [table]


@pytest.mark.parametrize("name", ["", "model-best", "corpus", "../other"])
def test_calibrating_deletes_no_run(name, argmine, tmp_path):
    run = tmp_path / "run"
    for folder in (run, tmp_path / "other"):
        shutil.copytree(DATA / "v1/pipeline", folder / "model-best")
        shutil.copy(folder / "model-best/config.cfg", folder)
        write_corpus([TRAMS], folder / "corpus/dev.spacy")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    arguments = run / "model-best", run / "corpus/dev.spacy", "-o", run / name
    status, _, [error] = argmine("calibrate", *arguments)
    assert (status, str(run / name) in error) == (1, True)
    assert {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()} == before


def test_a_sweep_does_not_write_over_its_runs(argmine, table, tmp_path):
    (runs := tmp_path / "runs.json").write_text("{}")
    arguments = ROOT / "configs/laha.cfg", table, "--leave-one-out", "--runs", runs, "-o", runs
    status, _, [error] = argmine("sweep", *arguments)
    assert (status, "is an input too" in error, runs.read_text()) == (1, True, "{}")
