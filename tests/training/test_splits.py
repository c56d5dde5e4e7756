import pytest

from spacy_argmine import ArgmineError, ArgumentGraph
from spacy_argmine._training import splits

GRAPHS = [
    ArgumentGraph(f"Text {n} on {topic}.", id=f"{topic}{n}", metadata={"topic": topic})
    for topic in ("bees", "trams", "tea", "zoos", "fees", "wind")
    for n in range(4)
]


def topics(graphs):
    return {graph.metadata["topic"] for graph in graphs}


def test_whole_topics_are_held_out():
    assert splits.choose_grouping(GRAPHS, None) == "topic"
    drawn = splits.complete({"all": GRAPHS}, 0, "topic")
    assert [(len(own), len(topics(own))) for own in drawn.values()] == [(16, 4), (4, 1), (4, 1)]
    folds = list(splits.folds(GRAPHS, 3, 0, "topic"))
    assert sorted(g.id for fold in folds for g in fold["test"]) == sorted(g.id for g in GRAPHS)
    assert [sum(len(topics(own)) for own in fold.values()) for fold in folds] == [6, 6, 6]


def test_copies_of_a_text_join_their_topics_and_a_text_without_one_stands_alone():
    copy = ArgumentGraph(GRAPHS[0].text, metadata={"topic": "Trams"})
    graphs = [*GRAPHS[:12:4], copy, ArgumentGraph("One."), ArgumentGraph("Two.")]
    groups = splits.groups_of(graphs, "topic")
    assert [groups.index(group) for group in groups] == [0, 0, 2, 0, 4, 5]


def test_too_few_topics_are_not_held_out(caplog):
    assert splits.choose_grouping(GRAPHS[:8], None) == splits.choose_grouping(GRAPHS, 7) == "text"
    assert "2 topics are too few" in caplog.text
    with pytest.raises(ArgmineError, match=r"2 different topic\(s\) cannot fill train, dev, test"):
        splits.complete({"all": GRAPHS[:8]}, 0, "topic")
