"""The manual's commands, on small files of the names that it uses."""

import json
import shlex
import shutil
from pathlib import Path

import pytest

from spacy_argmine._corpus import read_corpus, write_corpus

from ..helpers import CORPUS, DATA, ESSAY, ROOT
from ..pair_helpers import PAIRS
from .test_docs import code

#: Lines with these need a published corpus or minutes, or have a test of their own.
TESTED_ELSEWHERE = (".zip", "--ray", "--processes", "--start-from", "sweep", "Paragraph_Level")


@pytest.fixture
def files(in_scratch):
    Path("essay.txt").write_text(ESSAY, encoding="utf-8")
    shutil.copytree(ROOT / "examples/articles", "essays")
    for name in ("annotations", "first", "second", "gold", "brat/train", "brat/dev"):
        shutil.copytree(ROOT / "examples/comments", name)
    for name in ("predicted", "run1", "run2", "run3", "texts"):
        write_corpus(read_corpus(Path("gold")), Path(f"{name}.jsonl"), "jsonl", "en")
    write_corpus(CORPUS, Path("corpus/essays/test.spacy"), "docbin", "en")
    Path("pairs.jsonl").write_text(json.dumps({"topic": PAIRS[0].topic, "text": PAIRS[0].text}))
    rows = [f"Topic {n},{text}" for n in range(10) for text in ("Cages harm.,yes", "Tea.,no")]
    Path("pairs.csv").write_text("\n".join(["topic,text,claim", *rows]))


@pytest.mark.parametrize("page", ["start", "feedback", "commands", "scale", "training", "framings"])
def test_the_commands_run(page, files, argmine, tiny_bert):
    lines = code(f"docs/{page}.md", "sh").splitlines()
    chosen = [
        x for x in lines if x.startswith("argmine ") and not any(map(x.count, TESTED_ELSEWHERE))
    ]
    assert chosen
    quick = {
        "train": ["--encoder", tiny_bert, "--epochs", 1],
        "classify": ["-m", DATA / "v1/bisequence"],
    }
    for line in chosen:
        name, *arguments = shlex.split(line)[1:]
        status, _, notices = argmine(name, *arguments, *quick.get(name, ()))
        assert status == 0, (line, notices)
