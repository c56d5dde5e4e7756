"""Draw the training texts of `school`: PERSUADE's essays, and texts that do not argue."""

import random
from pathlib import Path
from typing import Annotated

import typer

from spacy_argmine import read_corpus, tools, write_corpus

ASSETS = Path(__file__).parents[1] / "assets"
#: Counterclaims and rebuttals are rare, so their essays make up this share, where there are enough.
TWO_SIDED = 0.55
#: Texts that do not argue, for each essay.
PLAIN = 0.1


def main(
    persuade: Annotated[Path, typer.Argument(help="The folder that convert wrote.")],
    output: Path,
    essays: Annotated[int, typer.Option(help="How many essays to train on.")] = 7000,
) -> None:
    rng = random.Random(0)
    train = read_corpus(persuade / "train.jsonl")
    rng.shuffle(train)
    is_two_sided = {g.id: any(unit.label == "Counterclaim" for unit in g.units) for g in train}
    drawn = [graph for graph in train if is_two_sided[graph.id]][: int(TWO_SIDED * essays)]
    drawn += [graph for graph in train if not is_two_sided[graph.id]][: essays - len(drawn)]
    for name, own in (("train", drawn), ("dev", read_corpus(persuade / "dev.jsonl"))):
        written = read_corpus(ASSETS / "open-arguments", "open-arguments", split=name)
        plain = [graph for graph in written if not graph.units]
        own += rng.sample(plain, min(len(plain), int(PLAIN * len(own))))
        # The training reader takes JSONL, which spares tokenising it twice.
        write_corpus(own, output / ("train.jsonl" if name == "train" else "dev.spacy"))
        print(f"{name}: {len(own):,} texts, {sum(len(g.text.split()) for g in own):,} words")


if __name__ == "__main__":
    tools.run_script(main)
