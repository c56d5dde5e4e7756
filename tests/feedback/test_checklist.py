import json
import re

import pytest

import spacy_argmine
from spacy_argmine import WORDING, ArgmineError, ArgumentGraph
from spacy_argmine._feedback.readings import LINES, read
from spacy_argmine._graph.rule_links import linked_by_rule
from spacy_argmine._metrics.checklist import fit_limits, score_checklist

from ..helpers import TRAMS, graph, shape
from .essays import ENDING, ONE_SIDED, OPENING, OTHER_SIDE, REASON, WHOLE, predicted, school

BARE = "[C Taxis are far too dear for most of us].\n\n"


def statuses(essay, **settings):
    return {c.code: c.status for c in spacy_argmine.feedback(essay, **settings).checklist}


def lacking(essay):
    return {line for line, status in statuses(essay).items() if status != "found"}


@pytest.mark.parametrize(
    ("essay", "missing", "step"),
    [
        (WHOLE, set(), "“Workers need a way home”"),
        (ONE_SIDED, {"counter-argument", "answer"}, "disagrees with “We need night trams”"),
        (school(OPENING, REASON, BARE, OTHER_SIDE, ENDING), {"support"}, "“Taxis are far too"),
        (school(OPENING, REASON, OTHER_SIDE), {"conclusion"}, "last paragraph"),
        (
            school(OPENING, REASON, "[X Some say that the service is too costly].\n\n", ENDING),
            {"answer"},
            "“Some say that the service is too costly”",
        ),
        (school(REASON, OTHER_SIDE, ENDING), {"position"}, "one clear sentence"),
        (school(OPENING, OTHER_SIDE, ENDING), {"reasons", "support"}, "three reasons"),
    ],
)
def test_each_line_and_its_next_step(essay, missing, step):
    assert statuses(essay) == {line: "missing" if line in missing else "found" for line in LINES}
    assert step in spacy_argmine.feedback(essay).next_step


def test_the_essay_scheme_gets_the_same_lines_in_the_writers_words():
    found = spacy_argmine.feedback(TRAMS)
    assert {check.code: [q.text for q in check.quotes] for check in found.checklist} == {
        "position": ["trams should run all night"],
        "reasons": ["Workers need them"],
        "support": ["nurses finish late"],
        "counter-argument": ["some nurses drive"],
        "answer": [],
        "conclusion": ["let the trams roll"],
    }
    assert found.strengths == [WORDING["counter-argument.strength"], WORDING["support.strength"]]


def test_reasons_that_an_introduction_lists_need_no_support_there():
    listed = "[M We need night trams], as [C workers need them] and [C taxis are dear].\n\n"
    assert statuses(school(listed, REASON, OTHER_SIDE, ENDING))["support"] == "found"


def test_an_ending_that_wanders_off_is_not_passed():
    essay = school(OPENING, REASON, OTHER_SIDE, "[Z Anyway my cat is called Biscuit and is old].")
    assert statuses(essay)["conclusion"] == "unsure"


def test_a_model_that_was_never_measured_calls_nothing_missing():
    assert set(statuses(predicted(ONE_SIDED)).values()) == {"found", "unsure"}
    assert lacking(predicted(ONE_SIDED)) == {"counter-argument", "answer"}
    assert set(statuses(predicted(ONE_SIDED, 0.3)).values()) == {"unsure"}


def test_a_models_verdicts_hold_only_where_the_graph_still_agrees():
    checks = {"position": "found", "counter_argument": "missing", "conclusion": "found"}
    assert statuses(predicted(ONE_SIDED, **checks))["counter-argument"] == "missing"
    assert statuses(predicted(WHOLE, **checks))["counter-argument"] == "unsure"
    assert statuses(predicted(WHOLE, 1.0, **checks))["counter-argument"] == "found"
    assert statuses(predicted(school(OPENING, REASON), **checks))["conclusion"] == "unsure"


@pytest.mark.parametrize("suffix", [".jsonl", ".spacy", ".parquet"])
def test_verdicts_and_roles_are_stored(tmp_path, suffix):
    essay = predicted(WHOLE, position="found").with_roles({"Lead": "other"})
    spacy_argmine.write_corpus([essay], tmp_path / f"a{suffix}")
    [stored] = spacy_argmine.read_corpus(tmp_path / f"a{suffix}")
    assert (stored.checks, stored.units[0].role) == ({"position": "found"}, "other")
    with pytest.raises(ArgmineError, match="one of found"):
        ArgumentGraph("a", checks={"position": "maybe"})


def test_words_of_concession_silence_nothing():
    essay = school(OPENING, REASON, "However, I like pizza. However, I like cats.\n\n", ENDING)
    found = spacy_argmine.feedback(predicted(essay, counter_argument="missing"))
    assert [remark.code for remark in found.findings] == ["no-counter-argument"]


def test_a_text_that_argues_nothing_is_told_just_that():
    found = spacy_argmine.feedback(ArgumentGraph("Boil the rice.", argues=0.02), prompt="Cars")
    assert (found.checklist, found.strengths, found.findings) == ([], [], [])
    assert found.next_step == WORDING["argues-nothing"]


def test_a_scheme_of_ones_own_needs_only_roles():
    labels = {"M": "These", "C": "Grund", "P": "Beleg"}
    essay = graph("[M Trams]. [C+ Clean]. [P+1 No fumes].", labels=labels)
    roles = {"These": "thesis", "Grund": "claim", "Beleg": "premise"}
    with pytest.raises(ArgmineError, match="give 'These' one"):
        spacy_argmine.feedback(essay)
    assert spacy_argmine.feedback(essay, roles=roles).position == "Trams"
    assert [(t.source.text, t.target.text) for t in essay.with_roles(roles).ties] == [
        ("Clean", "Trams")
    ]
    with pytest.raises(ArgmineError, match="choose from thesis"):
        essay.with_roles({"These": "boss"})


def test_links_by_rule():
    linked = linked_by_rule(school(OPENING, REASON, OTHER_SIDE, "[E Many workers walk home]."))
    assert shape(linked)[1] == [(3, 2, "supports"), (5, 4, "attacks"), (6, 2, "supports")]
    assert [unit.stance for unit in linked.units] == [
        None,
        None,
        "For",
        None,
        "Against",
        None,
        None,
    ]
    assert [point.unit.id for point in linked.outline()] == [1, 2, 4]


def test_wording_is_plain_and_can_be_replaced():
    found = spacy_argmine.feedback(ONE_SIDED, wording={"counter-argument.next": "{x} {quote}!"})
    assert found.next_step == "{x} “We need night trams”!"
    with pytest.raises(ArgmineError, match="no entry 'positon"):
        spacy_argmine.feedback(WHOLE, wording={"positon.next": ""})
    assert not re.search(r"(?i)claim|premise|thesis|rebut|\d", " ".join(WORDING.values()))
    assert json.loads(json.dumps(found.to_dict()))["next_step"] == found.next_step


@pytest.mark.parametrize(
    ("prompt", "status"),
    [
        ("Should trams run at night? Write an essay, with examples.", "found"),
        ("Should students design their own summer projects?", "missing"),
        ("Are nurses' shifts too long?", "unsure"),
    ],
)
def test_the_position_is_checked_against_the_task(prompt, status):
    assert statuses(WHOLE, prompt=prompt)["task"] == status
    step = spacy_argmine.feedback(WHOLE, prompt=prompt).next_step
    assert (step == WORDING["task.next"]) == (status == "missing")


def test_a_revision_names_what_the_writer_changed():
    earlier = school(OPENING, REASON, BARE, ENDING)
    later = school(OPENING, REASON.replace("at two", "at three"), OTHER_SIDE)
    revision = spacy_argmine.feedback(later, earlier=earlier).revision
    assert [q.text for q in revision.added] == [u.text for u in later.units[-2:]]
    assert [q.text for q in revision.reworded] == ["Nurses finish their shifts at three"]
    assert [q.text for q in revision.lost] == [u.text for u in earlier.units[-2:]]
    assert revision.mended == ["support", "counter-argument", "answer"]
    assert revision.slipped == ["conclusion"]


def test_another_reading_of_the_same_words_is_no_revision():
    missed = WHOLE._replace(units=WHOLE.units[:4])
    assert not any(vars(spacy_argmine.feedback(WHOLE, earlier=missed).revision).values())


def test_limits_give_a_verdict_only_where_it_is_right_often_enough():
    golds = [ONE_SIDED] * 30 + [WHOLE] * 20
    readings = [read(ONE_SIDED, {"counterclaim": n / 100}) for n in range(50)]
    limits = fit_limits(golds, readings)
    most, least = limits["counter-argument"]
    assert sum(each["counter-argument"].chance <= most for each in readings) == 30
    assert (least, limits["position"]) == (None, [None, 0.9999])


def test_each_line_is_scored_beside_the_commoner_answer():
    sure = predicted(ONE_SIDED, position="found", counter_argument="missing")
    scores = score_checklist(
        [(ONE_SIDED, sure)] * 3 + [(WHOLE, sure), (ONE_SIDED, predicted(WHOLE))]
    )
    line = scores["counter-argument"]
    assert [line[key] for key in ("found", "missing", "unsure", "lacking")] == [1, 4, 0, 4]
    assert (line["missing_precision"], line["missing_recall"], line["commoner"]) == (
        0.75,
        0.75,
        0.8,
    )
