"""No command destroys a file, however its output is named."""

import json
import os
import shutil
import signal
import threading
from pathlib import Path

import pytest

import spacy_argmine
from spacy_argmine import ArgmineError, read_corpus, write_corpus
from spacy_argmine._io.guard import check_output, guarded
from spacy_argmine._io.output import replacing, write_text_file
from spacy_argmine._jobs.shards import Worker

from ..helpers import CORPUS, DATA

MINE = ("mine", "-m", DATA / "v1" / "pipeline")


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("essays").mkdir()
    for graph in CORPUS[:2]:
        Path("essays", f"{graph.id}.txt").write_text(graph.text)
    write_corpus(CORPUS[:2], "gold", "brat")
    Path("gold/.argmine-files").unlink()  # as if annotated by hand
    for name in ("g.jsonl", "p.jsonl"):
        write_corpus(CORPUS, name)
    Path("sp").mkdir()
    pairs = [{"topic": f"Topic {n}", "text": "Tea.", "scores": {"claim": 1}} for n in range(10)]
    Path("sp/train.jsonl").write_text("\n".join(map(json.dumps, pairs)))
    Path("linked").mkdir()
    Path("linked/g.jsonl").symlink_to("../g.jsonl")


def everything():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def ids(name):
    return [graph.id for graph in read_corpus(name)]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("mine gold/bees.txt gold/trams.txt -f brat -o gold", "gold: holds the input gold/bees"),
        ("mine essays -f brat -o gold", "gold: holds other files"),
        ("mine essays -f brat -o essays", "essays: is an input too"),
        ("mine essays -o essays/bees.txt", "essays/bees.txt: is part of the input essays"),
        ("mine essays --errors essays/bees.txt", "essays/bees.txt: is part of the input essays"),
        ("mine essays -o out --errors out", "out: cannot hold two outputs"),
        ("mine gold/bees.txt -f tree -o gold/bees.ann", "gold/bees.ann: belongs with the input"),
        ("mine linked -o g.jsonl", "g.jsonl: is part of the input linked"),
        ("feedback essays -o essays/bees.txt", "is part of the input"),
        ("rank Bees essays -o essays/bees.txt", "is part of the input"),
        ("classify sp -o sp/train.jsonl", "is part of the input"),
        ("score g.jsonl p.jsonl -o g.jsonl", "g.jsonl: is an input too"),
        ("score g.jsonl p.jsonl --html linked/../p.jsonl", "p.jsonl: is an input too"),
        ("score g.jsonl g.jsonl --against p.jsonl -o p.jsonl", "p.jsonl: is an input too"),
        ("evaluate essays g.jsonl -o linked/g.jsonl", "g.jsonl: is an input too"),
        ("evaluate essays gold -o gold/bees.ann", "is part of the input gold"),
        ("split sp/train.jsonl sp --to jsonl", "sp/train.jsonl: is an input too"),
        ("convert gold gold/bees.txt --to jsonl", "is part of the input gold"),
        ("convert g.jsonl gold --to brat", "gold: holds other files"),
        ("check g.jsonl --scheme gold/annotation.conf -o gold/annotation.conf", "is an input too"),
        ("agree gold g.jsonl -o gold/bees.ann", "is part of the input gold"),
        ("vote g.jsonl p.jsonl -o p.jsonl", "p.jsonl: is an input too"),
    ],
)
def test_a_command_refuses_and_changes_nothing(command, cause, argmine):
    before = everything()
    status, _, [error] = argmine(*command.split())
    assert (status, cause in error) == (1, True), error
    assert everything() == before


def test_python_refuses_too():
    before = everything()
    with pytest.raises(ArgmineError, match="is an input too"):
        spacy_argmine.score("g.jsonl", CORPUS, html="g.jsonl")
    with pytest.raises(ArgmineError, match="is an input too"):
        spacy_argmine.evaluate("essays", "g.jsonl", html="g.jsonl")
    with pytest.raises(ArgmineError, match="holds other files"):
        write_corpus(CORPUS, "gold", "brat")
    assert everything() == before


def test_a_file_on_standard_input_is_an_input(monkeypatch):
    with Path("g.jsonl").open() as file, pytest.raises(ArgmineError, match="is an input too"):
        monkeypatch.setattr("sys.stdin", file)
        check_output("g.jsonl", ["-"])


def test_a_folders_own_outputs_are_replaced_and_never_read(argmine):
    for _ in range(2):
        assert argmine(*MINE, "essays", "-o", "essays/graphs.jsonl") == (0, "", [])
        assert ids("essays/graphs.jsonl") == ["bees", "trams"]
    for _ in range(2):
        status, _, [note] = argmine(*MINE, "essays", "-f", "brat", "-o", "essays/sub/brat")
        assert (status, ids("essays/sub/brat")) == (0, ["bees", "trams"])
        assert note == "note: essays/graphs.jsonl: is an earlier output, and is not read"
    # Whoever names an output means to read it.
    for name in ("essays/sub", "essays/graphs.jsonl"):
        assert len(argmine(*MINE, name, "-f", "jsonl")[1].splitlines()) == 2


def test_a_corpus_folders_own_output_is_not_read():
    for _ in range(2):
        spacy_argmine.convert("linked", "linked/all.jsonl")
    assert read_corpus("linked/all.jsonl") == CORPUS
    spacy_argmine.convert("gold", "gold/copy", to_format="brat")
    with pytest.raises(ArgmineError, match="would be read as part of gold"):
        spacy_argmine.convert("gold", "gold/copy", to_format="brat")


def test_a_file_that_the_shell_fills_is_not_read(argmine, monkeypatch):
    with Path("essays/out.jsonl").open("w") as file, monkeypatch.context() as patch:
        patch.setattr("sys.stdout", file)
        assert argmine(*MINE, "essays", "-f", "jsonl")[0] == 0
    assert ids("essays/out.jsonl") == ["bees", "trams"]


def test_an_output_that_was_edited_is_kept(argmine):
    assert argmine(*MINE, "essays", "-o", "essays/notes.txt")[0] == 0
    Path("essays/notes.txt").write_text("My notes.")
    assert "no earlier output" in argmine(*MINE, "essays", "-o", "essays/notes.txt")[2][0]
    write_corpus(CORPUS, "out", "brat")
    Path("out/bees.ann").write_text("")
    with pytest.raises(ArgmineError, match=r"bees\.ann: was edited"):
        write_corpus(CORPUS, "out", "brat")


def test_a_folder_is_replaced_only_if_every_file_is_accounted_for():
    def replace(*is_ours):
        with replacing(Path("run"), *is_ours) as new:
            new.mkdir()
            (new / "model").write_text("new")

    Path("run").mkdir()
    for name in ("model", ".notes", ".DS_Store"):
        Path("run", name).write_text("old")
    before = everything()
    with pytest.raises(ArgmineError, match=r"holds other files, such as \.notes"):
        replace()
    assert everything() == before
    replace(lambda name: name.name == ".notes")
    found = {path.name: path.read_text() for path in Path("run").iterdir()}
    assert found == {"model": "new", ".DS_Store": "old"}


def test_a_second_run_to_one_output_is_refused(argmine):
    started, finished = threading.Event(), threading.Event()

    def first():
        with guarded(["out.jsonl"], []):
            started.set()
            finished.wait(60)
            write_text_file(["first"], Path("out.jsonl"))

    before, run = set(everything()), threading.Thread(target=first)
    run.start()
    started.wait(60)
    try:
        write_text_file(["another"], Path("other.txt"))  # must leave the first run's lock alone
        status, _, errors = argmine(*MINE, "essays", "-o", "out.jsonl")
    finally:
        finished.set()
        run.join()
    assert (status, errors[0].split(";")[0]) == (1, "error: out.jsonl: another run is writing it")
    assert Path("out.jsonl").read_text() == "first"
    assert set(everything()) - before == {Path("out.jsonl"), Path("other.txt")}


def test_the_next_run_in_a_folder_clears_up_after_killed_ones(tmp_path_factory):
    before, killed = everything(), tmp_path_factory.mktemp("killed")
    with replacing(Path("out")) as new:
        new.mkdir()
        shutil.copytree(".", killed, symlinks=True, dirs_exist_ok=True)
    Path("out").rmdir()
    left = list(killed.glob(".out.*"))
    assert len(left) == 2
    for path in left:
        path.rename(path.name)
    # Another was killed between setting the old folder aside and putting the new one in its place.
    Path(".gold.argmine-lock").touch()
    Path(".gold.argmine-tmp/old").mkdir(parents=True)
    Path("gold").rename(".gold.argmine-tmp/old/gold")
    write_corpus(CORPUS, "g.jsonl")
    assert everything() == before


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_a_run_that_is_told_to_end_leaves_nothing(argmine, monkeypatch):
    monkeypatch.setattr(Worker, "__call__", lambda *_: signal.raise_signal(signal.SIGTERM))
    before = everything()
    assert argmine(*MINE, "essays", "-o", "new/out.jsonl")[0] == 128 + signal.SIGTERM
    assert everything() == before


@pytest.mark.parametrize("arguments", [["p.jsonl"], ["out", "--to", "brat"], ["out.spacy"]])
def test_a_file_without_room_is_named(arguments, argmine):
    resource = pytest.importorskip("resource")
    before, limits = everything(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        status, _, errors = argmine("convert", "g.jsonl", *arguments)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (status, errors) == (1, [f"error: {arguments[0]}: cannot be written (File too large)"])
    assert everything() == before


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_standard_output_is_named(argmine, monkeypatch):
    with Path("/dev/full").open("w") as file, monkeypatch.context() as patch:
        patch.setattr("sys.stdout", file)
        errors = argmine("score", "g.jsonl", "p.jsonl")[2]
    assert errors == ["error: standard output: cannot be written (No space left on device)"]
