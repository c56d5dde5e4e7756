import os
import string
from pathlib import Path

import pytest
import torch

import spacy_argmine
from spacy_argmine._cli.app import main


@pytest.fixture(scope="session")
def corpora():
    """The folder that holds `aae2/` and `eger-conll/`."""
    folder = os.environ.get("ARGMINE_DATA")
    if not folder:
        pytest.skip("set ARGMINE_DATA to the folder of the corpora")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def essays():
    return spacy_argmine.load("essays")


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    """The folder of an untrained one-layer BERT whose wordpieces are single characters."""
    from transformers import BertConfig, BertModel, BertTokenizer

    folder = tmp_path_factory.mktemp("bert")
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *string.punctuation]
    pieces += [prefix + letter for prefix in ("", "##") for letter in string.ascii_lowercase]
    vocab = {piece: i for i, piece in enumerate(pieces)}
    BertTokenizer(vocab=vocab, model_max_length=512).save_pretrained(folder)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}
    torch.manual_seed(0)
    config = BertConfig(vocab_size=len(pieces), num_hidden_layers=1, **sizes)
    BertModel(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture
def argmine(capsys):
    """Runs the command, and returns its exit status, output and error lines."""

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        return stop.value.code, out, err.splitlines()

    return run


@pytest.fixture
def in_scratch(tmp_path, monkeypatch):
    """An empty current folder but for the project's examples and configs."""
    for name in ("examples", "configs"):
        (tmp_path / name).symlink_to(Path(__file__).parent.parent / name)
    monkeypatch.chdir(tmp_path)
