"""Keep a pipeline's commonest word vectors, as training writes them all into every checkpoint."""

from itertools import islice
from pathlib import Path

import spacy
import typer


def main(name: str, output: Path, words: int = 80_000) -> None:
    """spaCy's own pipelines list their words in order of frequency."""
    source = spacy.load(name).vocab
    nlp = spacy.blank(str(source.lang))
    nlp.vocab.vectors.resize((words, source.vectors_length))
    for key in islice(source.vectors.key2row, words):
        nlp.vocab.vectors.add(
            nlp.vocab.strings.add(source.strings[key]), vector=source.vectors[key]
        )
    output.parent.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(output)


if __name__ == "__main__":
    typer.run(main)
