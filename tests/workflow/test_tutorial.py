import re
import shlex
import subprocess
import sys
import zipfile

import pytest

from spacy_argmine._corpus import read_corpus

from ..helpers import ROOT


def test_the_commands_of_the_tutorial_run(argmine, tiny_bert, tmp_path, in_scratch):
    """All as written, but with an encoder that needs no download."""
    for module in ("build", "cassis"):
        pytest.importorskip(module)
    page = (ROOT / "docs/own-corpus.md").read_text(encoding="utf-8")
    for line in "".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL)).splitlines():
        program, *arguments = shlex.split(line)
        if program == "argmine":
            arguments += ["--encoder", tiny_bert] * (arguments[0] == "train")
            status, _, notices = argmine(*arguments)
            assert status == 0, notices
        else:
            subprocess.run([sys.executable, "-m", program, *arguments], check=True)
    [wheel] = tmp_path.glob("my-model/*/dist/*.whl")
    assert any(name.endswith("argument_linker/model") for name in zipfile.ZipFile(wheel).namelist())
    in_brat, in_xmi = (
        list(read_corpus(tmp_path / name)) for name in ("predicted", "predicted.zip")
    )
    assert [unit.text for g in in_brat for unit in g.units] == [
        u.text for g in in_xmi for u in g.units
    ]
    assert len(in_brat) == 2
