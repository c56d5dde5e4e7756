import re
import runpy
import shlex

import pytest

from spacy_argmine._cli.commands import load_command

from ..helpers import ROOT

PAGES = ["README.md", *(f"docs/{path.name}" for path in sorted(ROOT.glob("docs/*.md")))]
PYTHON_PAGES = [page for page in PAGES if "```python" in (ROOT / page).read_text(encoding="utf-8")]


def code(page, language):
    text = (ROOT / page).read_text(encoding="utf-8")
    return "".join(re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL))


def test_the_tables_show_the_committed_metrics(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts")
    script = runpy.run_path(str(ROOT / "scripts/write_results.py"))
    for path in script["PAGES"]:
        page = path.read_text(encoding="utf-8")
        assert script["render"](page) == page


@pytest.mark.parametrize("page", PYTHON_PAGES)
def test_the_python_examples_run(page, in_scratch, capsys):
    exec(code(page, "python"), {})
    assert capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES)
def test_every_command_that_is_shown_parses(page):
    for line in re.findall(r"argmine (\w+ .*)", code(page, "sh").replace("\\\n", " ")):
        name, *arguments = shlex.split(line)
        assert load_command(name).make_context(name, arguments).params


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", (ROOT / page).read_text(encoding="utf-8"))
    assert [name for name in targets if not (ROOT / page).parent.joinpath(name).exists()] == []
