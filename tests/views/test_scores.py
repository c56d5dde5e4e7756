import pytest

import spacy_argmine
from spacy_argmine._views.scores import render_scores

from ..helpers import TRAMS


@pytest.mark.parametrize("rule", ["eger", "genres"])
def test_the_calibration_of_argues_is_shown_where_it_was_measured(rule):
    scores = spacy_argmine.score([TRAMS], [TRAMS], rule=rule)
    plain = render_scores(scores)
    assert "argues" not in plain
    assert render_scores(scores | {"argues_ece": None}) == plain
    assert render_scores(scores | {"argues_ece": 0.0312}) == (
        f"{plain}\nWhether a text argues: expected calibration error 0.031\n"
    )
