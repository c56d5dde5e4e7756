"""Batching, limits and fairness, with a model that is stalled at will."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import httpx
import pytest
import spacy
from prometheus_client.parser import text_string_to_metric_families
from starlette.requests import ClientDisconnect

from spacy_argmine import ArgmineError
from spacy_argmine._jobs import shards
from spacy_argmine._server.lanes import Lane, Order
from spacy_argmine._server.models import LONG, _sample
from spacy_argmine._server.refusals import Refusal
from spacy_argmine._server.routing import _unless_abandoned
from spacy_argmine._tasks.mining import Mining

from . import cues


def mine(client, *texts, **options):
    return client.post("/v1/mine", json={"documents": [{"text": t} for t in texts]}, **options)


def metric(client, name, **labels):
    families = text_string_to_metric_families(client.get("/metrics").text)
    samples = [sample for family in families for sample in family.samples]
    return sum(s.value for s in samples if s.name == name and labels.items() <= s.labels.items())


def wait_for(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture
def pool(stall):
    with ThreadPoolExecutor(10) as threads:
        yield threads
        cues.released.set()


@pytest.fixture
def lane(cue_model, stall):
    """One that is busy until `cues.released` is set."""
    lane = Lane(lambda: spacy.load(cue_model), _sample)
    lane.submit(orders("STALL"))
    assert cues.stalled.wait(30)
    return lane


def orders(*texts, task=None):
    task = task or Mining("cues")
    return [Order(task, task.sample._replace(text=text), f"field {text}") for text in texts]


def test_waiting_requests_share_a_batch_and_a_bad_text_fails_only_its_own(lane):
    sizes = []
    lane.on_batch = sizes.append
    good, bad, other = orders("Surely a.", "CRASH", "Surely b.")
    [stricter] = orders("Surely c.", task=Mining("cues", min_score=0.9))
    for order in (good, stricter, bad, other):
        lane.submit([order])
    cues.released.set()
    assert [[u.text for u in o.future.result(30).units] for o in (good, other, stricter)] == [
        ["a"],
        ["b"],
        [],
    ]
    with pytest.raises(Refusal, match=r"^field CRASH: RuntimeError"):
        bad.future.result()
    assert sizes == [3, 1]


def test_a_request_of_many_texts_takes_turns_with_a_later_one(lane):
    many, [one], done = orders(*["word " * 2000] * 12), orders("Surely so."), []
    for order in (*many, one):
        order.future.add_done_callback(done.append)
    lane.submit(many)
    lane.submit([one])
    cues.released.set()
    wait_for(lambda: len(done) == 13)
    assert done.index(one.future) == 1


def test_a_model_that_cannot_start_is_tried_again(cue_model):
    attempts = []

    def load():
        attempts.append(None)
        if len(attempts) == 1:
            raise ArgmineError("no network")
        return spacy.load(cue_model)

    lane, (first, second) = Lane(load, _sample), orders("Surely a.", "Surely b.")
    lane.submit([first])
    assert (first.future.exception(30).status, str(first.future.exception())) == (
        503,
        "model: no network",
    )
    lane.submit([second])
    assert second.future.result(30).units[0].text == "b"


def test_the_vocabulary_stops_growing(lane, monkeypatch):
    cues.released.set()
    strings = lane.load().vocab.strings
    monkeypatch.setattr(shards, "_KEPT_STRINGS", size := len(strings) - 1)
    lane.submit(fresh := orders(*(f"Surely word{n}" for n in range(300))))
    assert [o.future.result(30).units[0].text for o in fresh] == [f"word{n}" for n in range(300)]
    assert len(lane.load().vocab.strings) == size + 1


def test_a_huge_text_holds_up_neither_short_ones_nor_health(start, pool):
    client = start()
    huge = pool.submit(mine, client, "STALL " + "word " * (LONG // 5))
    assert cues.stalled.wait(30)
    assert mine(client, "Surely so.").json()["documents"][0]["units"][0]["text"] == "so"
    assert (client.get("/health").json(), huge.done()) == ({"status": "ok"}, False)
    cues.released.set()
    assert huge.result().status_code == 200


def test_a_notice_goes_only_to_the_client_whose_text_it_is_about(start, pool, caplog):
    client = start()
    pool.submit(mine, client, "STALL")
    assert cues.stalled.wait(30)
    german = "Die Bahnen sollten nachts fahren, weil viele Menschen erst spät nach Hause kommen. "
    answers = [pool.submit(mine, client, text) for text in (german * 4, "Surely so.")]
    wait_for(lambda: metric(client, "argmine_queue") == 3)
    cues.released.set()
    foreign, english = (answer.result().json() for answer in answers)
    assert [notice.split(" does not seem")[0] for notice in foreign["notices"]] == ["text 0"]
    assert ("notices" in english, caplog.text) == (False, "")


def test_a_full_queue_refuses_at_once_and_recovers(start, pool):
    client = start(max_queue=2)
    accepted = [pool.submit(mine, client, "STALL") for _ in range(2)]
    wait_for(lambda: metric(client, "argmine_queue") == 2)
    refused = mine(client, "Hello.")
    assert (refused.status_code, refused.headers["Retry-After"]) == (429, "1")
    assert client.get("/health").status_code == 200
    cues.released.set()
    assert [each.result().status_code for each in accepted] == [200, 200]
    assert mine(client, "Hello.").status_code == 200
    counts = [
        metric(client, "argmine_requests_total", route="/v1/mine", status=s) for s in ("200", "429")
    ]
    assert counts == [3, 1]


def test_the_work_of_a_client_that_left_is_dropped(start, pool):
    client = start()
    first = pool.submit(mine, client, "STALL")
    assert cues.stalled.wait(30)
    with pytest.raises(httpx.ReadTimeout):
        mine(client, "Hello.", timeout=0.3)
    wait_for(lambda: metric(client, "argmine_requests_total", status="499") == 1)
    cues.released.set()
    assert (first.result().status_code, mine(client, "Bye.").status_code) == (200, 200)
    assert metric(client, "argmine_batch_size_sum", model="cues") == 2


def test_work_is_withdrawn_before_its_request_counts_as_abandoned():
    events = []

    async def work():
        try:
            await asyncio.Event().wait()
        finally:
            events.append("withdrawn")

    async def request():
        with pytest.raises(ClientDisconnect):
            await _unless_abandoned(SimpleNamespace(receive=lambda: asyncio.sleep(0)), work())
        events.append("abandoned")

    asyncio.run(request())
    assert events == ["withdrawn", "abandoned"]


def test_bodies_and_files_past_the_limits_get_413(start):
    client = start(max_megabytes=1, max_documents=2)
    streamed = iter([b" " * 600_000] * 2)  # has no Content-Length
    answers = [
        mine(client, "a " * 300_000, "a " * 300_000),
        client.post("/v1/mine", content=streamed, headers={"Content-Type": "application/json"}),
        mine(client, "a", "b", "c"),
        client.post("/v1/read", files=[("files", (f"{n}.txt", "A.")) for n in range(3)]),
        client.post("/v1/mine", files={"files": ("a.txt", "A.\nB.\nC.")}, data={"lines": "true"}),
    ]
    assert [(answer.status_code, answer.json()["field"]) for answer in answers] == [
        (413, field) for field in ("body", "body", "documents", "files", "files")
    ]
    assert "1 MB" in answers[0].json()["detail"]
