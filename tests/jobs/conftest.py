import json

import pytest

from ..helpers import CORPUS, DATA

MODEL = DATA / "v1" / "pipeline"
COUNT = 1100  # three shards


@pytest.fixture
def texts(tmp_path):
    """A JSONL file whose third line is bad."""
    lines = [json.dumps({"id": n, "text": f"{CORPUS[1].text[: n % 50]} {n}"}) for n in range(COUNT)]
    lines.insert(2, "{broken")
    (tmp_path / "texts.jsonl").write_text("\n".join(lines))
    return tmp_path / "texts.jsonl"


@pytest.fixture
def expected(texts, argmine):
    """What one process gives."""
    status, out, [error] = argmine("mine", texts, "-m", MODEL, "-f", "jsonl")
    assert (status, "texts.jsonl:3: not JSON" in error) == (1, True)
    assert [json.loads(line)["id"] for line in out.splitlines()] == list(map(str, range(COUNT)))
    assert '"label": "Premise"' in out
    return out
