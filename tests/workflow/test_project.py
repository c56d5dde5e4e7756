import shlex
import subprocess
import sys

import srsly

from spacy_argmine._startup import without_quotes

from ..helpers import ROOT

COMMANDS = srsly.read_yaml(ROOT / "project.yml")["commands"]


def test_each_step_that_gets_a_quoted_path_takes_the_quotes_off():
    for line in (line for command in COMMANDS for line in command["script"] if "'" in line):
        program = shlex.split(line)[1]
        assert "-m spacy_argmine " in line or "run_script(" in (ROOT / program).read_text(), line


def test_a_path_as_windows_passes_it_is_read(tmp_path):
    (tmp_path / "my corpus").symlink_to(ROOT / "examples/comments")
    arguments = shlex.split("convert 'my corpus' out.jsonl", posix=False)
    command = [sys.executable, "-m", "spacy_argmine", *arguments]
    assert subprocess.run(command, cwd=tmp_path).returncode == 0
    assert without_quotes(["Tis 'so'", "'"]) == ["Tis 'so'", "'"]


def test_what_steps_depend_on_in_the_checkout_exists():
    paths = (path for command in COMMANDS for path in command.get("deps", ()))
    own = [
        path for path in paths if path.startswith(("spacy_argmine", "configs")) and "$" not in path
    ]
    assert [path for path in own if not (ROOT / path).exists()] == []
