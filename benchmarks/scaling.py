"""How the time and memory of `argmine mine` grow with its input, and how soon it answers.

Each measurement is the command in a new process. Needs Linux or macOS.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import typer

from spacy_argmine import read_corpus
from spacy_argmine.tools import write_json

COMMAND = Path(sys.executable).with_name("argmine")
#: Starts the command and gives its peak memory. A child's peak begins at its parent's, and this
#: program, unlike that one, has imported torch.
_MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def run(*arguments: str | Path, program: str | Path = COMMAND) -> dict[str, Any]:
    start = time.perf_counter()
    peak = int(subprocess.check_output([sys.executable, "-c", _MEASURE, program, *arguments]))
    megabytes = peak / 1e6 if sys.platform == "darwin" else peak * 1024 / 1e6
    return {"seconds": round(time.perf_counter() - start, 2), "peak_megabytes": round(megabytes)}


def mine(model: str, texts: Iterable[str], repeats: int = 1) -> dict[str, Any]:
    texts = list(texts)
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "in.jsonl"), Path(folder, "out.jsonl")
        source.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
        runs = [run("mine", source, "-m", model, "-o", output) for _ in range(repeats)]
    size = {"documents": len(texts), "words": sum(len(text.split()) for text in texts)}
    return size | {key: statistics.median(each[key] for each in runs) for key in runs[0]}


def python(code: str, repeats: int = 5) -> float:
    runs = (run("-c", code, program=sys.executable) for _ in range(repeats))
    return float(statistics.median(each["seconds"] for each in runs))


def main(corpus: Path, model: str = "general", output: Path | None = None) -> None:
    texts = [graph.text for graph in read_corpus(corpus)]
    sentences = [sentence for text in texts for sentence in text.split(". ")]
    few = texts[:32]
    # Each ends in a word that no other has, as real texts keep bringing new ones.
    short = [f"{s}. Ref{n}." for n, s in enumerate(islice(cycle(sentences), 10_000))]
    results = {
        "cpus": os.cpu_count(),
        "help": run("--help"),
        "import_spacy": python("import spacy"),
        # This also imports spacy-transformers and this package, through their entry points.
        "blank_pipeline": python("import spacy; spacy.blank('en')"),
        "first_result": mine(model, sentences[1:2], repeats=5),
        "essays": [mine(model, few * times) for times in (1, 10)],
        "one_text": [mine(model, ["\n\n".join(few * times)]) for times in (1, 10)],
        "at_the_limit": mine(model, ["\n\n".join(few * 100)[:1_000_000]]),
        "sentences": [mine(model, short[:count]) for count in (1_000, 10_000)],
    }
    print(json.dumps(results, indent=2))
    if output is not None:
        write_json(results, output)


if __name__ == "__main__":
    typer.run(main)
