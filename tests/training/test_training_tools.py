import random

import numpy as np
import pytest
import spacy
import torch

from spacy_argmine._bridge import get_shim
from spacy_argmine._graph.editing import apply_edits, compose
from spacy_argmine._training import excerpts, perturbations
from spacy_argmine._training.batcher import make_layout_batcher
from spacy_argmine._training.export import average, compact
from spacy_argmine._training.optimizer import make_adamw

from ..helpers import CORPUS, TRAMS, assert_essay_scheme, examples, graph, shape, train
from ..models.pipelines import build

TEMPLATES = {"supports": ["Since {source}, {target}."]}


def content(graph):
    return [(unit.text.split(), unit.label, unit.stance) for unit in graph.units], shape(graph)[1]


@pytest.mark.parametrize(
    ("edit", "start"),
    [
        (perturbations.without_title, "I think"),
        (perturbations.as_one_block, "Night trams I think"),
        (perturbations.with_crlf_and_bom, "\ufeffNight trams\r\n\r\nI"),
        (
            lambda graph: perturbations.wrapped(graph, 15),
            "Night trams\n\nI think trams\nshould run all\n",
        ),
    ],
)
def test_layouts_move_the_units_along(edit, start):
    changed = apply_edits(TRAMS, edit(TRAMS))
    assert changed.text.startswith(start)
    assert content(changed) == content(TRAMS)


def test_the_batcher_varies_each_epoch_and_keeps_graphs_whole():
    batch = examples(spacy.blank("en"))
    rates = {"one_block": 0.3, "wrapped": 0.3, "extra_breaks": 0.3}
    batcher = make_layout_batcher(1, templates=TEMPLATES, **rates)
    seen = set()
    for _ in range(20):
        varied = list(batcher(batch))
        assert [content(egs[0].reference._.arguments) for egs in varied] == [*map(content, CORPUS)]
        for example in (example for egs in varied for example in egs):
            assert example.predicted.text == example.reference.text
            assert "arguments" not in example.predicted.spans
            assert_essay_scheme(example.reference._.arguments)
            seen.add(example.text)
    assert len(seen) > 3 * len(CORPUS)


def test_a_comment_never_cuts_a_premise_off_from_its_target():
    rng = random.Random(0)
    found = [compose(TRAMS, excerpts.comment(TRAMS, rng)) for _ in range(50)]
    assert all("Workers" in graph.text and "\n" not in graph.text for graph in found)
    assert {len(graph.theses) for graph in found} == {0, 1}


def test_a_lone_sentence_is_a_template_or_stands_alone():
    rng = random.Random(0)
    pieces = (excerpts.lone_sentence(TRAMS, TEMPLATES, rng) for _ in range(100))
    found = {graph.text: graph for graph in (compose(TRAMS, p) for p in pieces)}
    expected = graph("Since [P+1 nurses finish late], [C+ Workers need them].")
    assert shape(found[expected.text]) == shape(expected)
    assert "the service is costly." in found
    assert not any("drive" in text for text in found)


def test_a_template_needs_both_slots():
    with pytest.raises(ValueError, match="once each"):
        make_layout_batcher(2, templates={"supports": ["Since {source}."]})


@pytest.mark.parametrize(("name", "rate"), [("output.weight", 0.01), ("transformer.w", 0.001)])
def test_the_optimizer_is_adamw_at_the_rate_of_the_parameter(name, rate):
    rng = np.random.default_rng(0)
    weights = rng.normal(size=(3, 4)).astype("f")
    expected = torch.nn.Parameter(torch.tensor(weights))
    ours, theirs = make_adamw(0.01, grad_clip=0.0), torch.optim.AdamW([expected], lr=rate)
    for _ in range(3):
        gradient = rng.normal(size=(3, 4)).astype("f")
        expected.grad = torch.tensor(gradient)
        theirs.step()
        weights, gradient = ours((0, name), weights, gradient)
        assert not gradient.any()
    np.testing.assert_allclose(weights, expected.detach(), atol=1e-6)


def test_an_export_holds_no_corpus_words_or_paths(tiny_bert, tmp_path):
    nlp = train(build("paragraphs", tiny_bert), steps=3)
    nlp.config["paths"]["train"] = "somewhere/private.spacy"
    compact(nlp, {"license": "Mine"}).to_disk(tmp_path)
    stored = b"".join(file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
    assert b"clover" not in stored
    assert b"private.spacy" not in stored
    loaded = spacy.load(tmp_path)
    assert loaded.meta["license"] == "Mine"
    assert shape(loaded(TRAMS.text)._.arguments) == shape(nlp(TRAMS.text)._.arguments)


def test_stored_copies_of_an_encoder_average_to_itself(tiny_bert, tmp_path):
    def vectors(nlp):
        return nlp.get_pipe("encoder")(nlp.make_doc(TRAMS.text)).tensor

    (nlp := train(build("paragraphs", tiny_bert), steps=1)).to_disk(tmp_path)
    assert np.allclose(vectors(average([spacy.load(tmp_path) for _ in range(2)])), vectors(nlp))


def test_an_average_has_the_mean_weights():
    runs = [train(build("tok2vec"), steps=steps) for steps in (0, 2)]
    first, second = (get_shim(nlp.get_pipe("argument_linker").model).module for nlp in runs)
    expected = (first.root.weight + second.root.weight) / 2
    assert not torch.equal(expected, first.root.weight)
    assert average(runs) is runs[0]
    assert torch.equal(first.root.weight, expected)
