import json
from dataclasses import replace

import pytest

import spacy_argmine
from spacy_argmine import ArgmineError, ArgumentGraph
from spacy_argmine._feedback.remarks import DEFAULT_CODES, MESSAGES
from spacy_argmine._metrics.feedback import score_feedback

from ..helpers import ESSAY, RICH, ROOT, TRAMS, graph

SOUND = "[M We need trams]. [C+ Workers use them], as [P+1 nurses say]. "
STORY = "One morning last spring I went down to the old depot and looked at the rusty rails."


def findings(essay):
    found = spacy_argmine.feedback(essay, MESSAGES).findings
    return [(f.code, None if f.is_about_all else essay.text[f.start : f.end]) for f in found]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        (SOUND + "[C- They cost], but [P-3 fares pay].", []),
        (SOUND + "[P-1 Some drive], but [P-3 few do].", []),
        (SOUND, [("no-counter-argument", None)]),
        (SOUND + "[C- They cost], as [P+3 steel is dear].", [("unanswered-attack", "They cost")]),
        (SOUND + "[P-1 Some drive].", [("unanswered-attack", "Some drive")]),
        (
            "[C+ Trams help]. [P-0 Some drive], [P-1 few do].",
            [("no-thesis", None), ("unsupported-claim", "Trams help")],
        ),
        (
            f"Trams\n\n{SOUND}[C- No], [P-3 yes].\n\n{STORY}\n\nYours, a reader.",
            [("no-argument", STORY)],
        ),
        (" ", []),
    ],
)
def test_each_finding(markup, expected):
    assert findings(graph(markup)) == expected


def test_findings_that_a_model_often_gets_wrong_are_withheld_from_predictions_only():
    gold = graph(
        "[M Get trams], though dear.\n\n[C+ They are clean].\n\nHowever, [C+ they are fast]."
    )
    predicted = ArgumentGraph(gold.text, [replace(unit, score=0.9) for unit in gold.units])
    assert [text for _, text in findings(gold)] == [None, "They are clean", "they are fast"]
    assert [text for _, text in findings(predicted)] == [None, "They are clean"]
    doubted = predicted._replace(checks={"counter-argument": "unsure"})
    assert findings(doubted) == [("unsupported-claim", "They are clean")]


def test_counts_and_other_schemes():
    counts = spacy_argmine.feedback(TRAMS).counts
    assert list(counts.values()) == [2, 2, 2, 2, 3, 1.0]
    with pytest.raises(ArgmineError, match="needs the labels"):
        spacy_argmine.feedback(RICH)


def test_precision_and_recall_are_against_the_gold_findings():
    gold = graph("[M We need trams]. [C+ They are clean]. [C+ They are fast], [P+2 we hear].")
    found = graph("[M We need trams]. [C+ They are clean]. [C+ They are fast], we hear.")
    scores = score_feedback([(gold, found, ())])
    assert list(scores["unsupported-claim"].values()) == [1, 2, 1, 0.5, 1]
    assert scores["no-thesis"]["precision"] is None


def test_the_defaults_are_those_that_were_precise_on_dev():
    dev = json.loads((ROOT / "metrics/general-feedback.json").read_text())["dev"]["findings"]
    precise = {code for code, s in dev.items() if s["predicted"] >= 10 and s["precision"] >= 0.7}
    assert precise == DEFAULT_CODES


def test_the_extension_and_the_command_agree(essays, argmine, tmp_path):
    text = "🚋 " + "\n\n".join(ESSAY.split("\n\n")[:4])
    (tmp_path / "a.txt").write_text(text, "utf-8")
    doc = essays(text)
    assert {finding.code for finding in doc._.argument_feedback.findings} <= DEFAULT_CODES
    expected = spacy_argmine.feedback(doc, MESSAGES).findings
    record = json.loads(
        argmine("feedback", tmp_path, "-m", "essays", "--all", "-f", "jsonl", "--utf16")[1]
    )
    assert [f["code"] for f in record["findings"]] == [f.span.label_ for f in expected] != []
    assert all(f["end_utf16"] == f["end"] + 1 for f in record["findings"])
    assert (
        doc._.argument_feedback.next_step
        in argmine("feedback", tmp_path, "-m", "essays", "--all")[1]
    )
