import subprocess
import sys
from pathlib import Path

import pytest

from spacy_argmine._cli.app import COMMANDS

HEAVY = {"torch", "spacy", "thinc"}


def run(*arguments):
    """What Python prints, and the packages that it imports."""
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *arguments], capture_output=True, text=True, check=True
    )
    return done.stdout, {line.split("|")[-1].strip() for line in done.stderr.splitlines()}


@pytest.mark.parametrize(
    "start", [["-m", "spacy_argmine"], [str(Path(sys.executable).with_name("argmine"))]]
)
def test_help_and_version_import_no_torch(start):
    (usage, first), (version, second) = (run(*start, option) for option in ("--help", "--version"))
    assert "calibrate" in usage
    assert version.startswith("spacy-argmine 0.")
    assert "typer" in first
    assert not HEAVY & (first | second)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_subcommands_help_imports_no_spacy(command):
    usage, imported = run("-m", "spacy_argmine", command, "--help")
    assert f"argmine {command}" in usage
    assert not HEAVY & imported


def test_a_plain_import_registers_the_extensions():
    program = "import spacy_argmine, spacy; print(spacy.tokens.Doc.has_extension('arguments'))"
    assert run("-c", program)[0] == "True\n"
