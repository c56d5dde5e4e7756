"""Score a model on the same texts laid out in the ways people paste them.

Beside the scores against the annotations, each layout gets the share that it keeps of the units
and links that the model predicts for the original text.
"""

import json
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path
from typing import Annotated

import typer

import spacy_argmine
from spacy_argmine import ArgumentGraph, Unit
from spacy_argmine.tools import PERTURBATIONS, perturb


def unit_key(unit: Unit) -> Hashable:
    return unit.start, unit.end, unit.label, unit.stance


def units(graph: ArgumentGraph) -> set[Hashable]:
    return set(map(unit_key, graph.units))


def links(graph: ArgumentGraph) -> set[Hashable]:
    return {(unit_key(r.source), unit_key(r.target), r.label) for r in graph.relations}


def share_kept(
    items: Callable[[ArgumentGraph], set[Hashable]],
    expected: Sequence[ArgumentGraph],
    found: Sequence[ArgumentGraph],
) -> float:
    kept = sum(len(items(a) & items(b)) for a, b in zip(expected, found, strict=True))
    total = sum(len(items(graph)) for graph in expected)
    return kept / total if total else 1.0


def main(
    corpora: list[Path],
    model: str = "general",
    limit: Annotated[int | None, typer.Option(min=1, help="The most texts from a corpus.")] = None,
    layout: Annotated[list[str] | None, typer.Option(help="Only these layouts.")] = None,
    output: Path | None = None,
) -> None:
    nlp = spacy_argmine.load(model)

    def mine(graphs: Sequence[ArgumentGraph]) -> list[ArgumentGraph]:
        return list(spacy_argmine.mine([(str(g.id), g.text) for g in graphs], model=nlp))

    golds = [graph for corpus in corpora for graph in spacy_argmine.read_corpus(corpus)[:limit]]
    originals = mine(golds)
    results = {}
    for name in layout or PERTURBATIONS:
        # A title that holds a gold or a predicted unit stays, so the two texts may differ.
        variants = [perturb(graph, name) for graph in golds]
        expected = [perturb(graph, name) for graph in originals]
        found = originals if name == "original" else mine(variants)
        again = [
            graph if graph.text == wanted.text else mine([wanted])[0]
            for graph, wanted in zip(found, expected, strict=True)
        ]
        scores = spacy_argmine.score(variants, found, lang=nlp.lang)
        row = {key: scores[key] for key in ("rule", "documents", "c_f1_100", "r_f1_100")}
        row["units_kept"] = share_kept(units, expected, again)
        row["links_kept"] = share_kept(links, expected, again)
        results[name] = row
        print(
            f"{name:14} C-F1 {100 * row['c_f1_100']:5.1f}  R-F1 {100 * row['r_f1_100']:5.1f}  "
            f"keeps {row['units_kept']:6.1%} of units and {row['links_kept']:6.1%} of links"
        )
    if output is not None:
        output.write_text(json.dumps(results, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    typer.run(main)
