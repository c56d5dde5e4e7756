import re
import runpy

import pytest

from ..helpers import ROOT


def test_the_results_page_shows_the_committed_metrics():
    script = runpy.run_path(str(ROOT / "scripts/write_results.py"))
    page = script["PAGE"].read_text(encoding="utf-8")
    assert script["render"](page) == page


@pytest.mark.parametrize("page", ["README.md", "docs/api.md", "docs/topics.md"])
def test_the_python_examples_run(page, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    blocks = re.findall(
        r"```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL
    )
    exec("\n".join(blocks), {})
    assert capsys.readouterr().out
