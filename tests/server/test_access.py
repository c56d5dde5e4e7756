"""Who may use the server, and how the command starts and stops it."""

import os
import re
import signal
import socket
import subprocess
import sys

import httpx
import pytest
from fastapi import FastAPI

from spacy_argmine import ArgmineError
from spacy_argmine._server import serving

from ..helpers import ROOT
from .conftest import GRAPHS, running
from .test_load import metric, mine, wait_for

SITE = "https://school.example"


def test_only_its_own_names_are_answered(client, start):
    def statuses(client, *hosts):
        return [client.get("/health", headers={"Host": host}).status_code for host in hosts]

    assert statuses(client, "localhost:8000", "[::1]:8000", "LOCALHOST") == [200] * 3
    assert statuses(client, "school.example", "localhost.school.example:80", "") == [400] * 3
    named = start(allowed_hosts="*.school.example")
    assert statuses(named, "essays.school.example:443", "other.example") == [200, 400]


def test_other_sites_are_refused_unless_allowed(client, start):
    own = mine(client, "Hi.", headers={"Origin": str(client.base_url).rstrip("/")})
    assert own.status_code == 200
    for origin in (SITE, "null", "http://127.0.0.1:1"):
        refused = client.post(
            "/v1/read", files={"files": ("a.txt", "A.")}, headers={"Origin": origin}
        )
        assert (refused.status_code, refused.json()["field"]) == (403, "Origin")
        assert "access-control-allow-origin" not in refused.headers
    opened = start(allowed_origins=[f"{SITE}/"])
    asking = {
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "content-type",
    }
    for answer in (
        opened.options("/v1/mine", headers={"Origin": SITE, **asking}),
        mine(opened, "Hi.", headers={"Origin": SITE}),
    ):
        assert (answer.status_code, answer.headers["access-control-allow-origin"]) == (200, SITE)


def test_a_key_guards_all_but_the_page_and_health(start, monkeypatch):
    monkeypatch.setenv("ARGMINE_API_KEY", "open-sesame")
    client = start()
    paths = client.get("/openapi.json").json()["paths"]
    statuses = {path: client.request(next(iter(paths[path])), path).status_code for path in paths}
    assert statuses == dict.fromkeys(paths, 401) | {"/health": 200}
    assert client.get("/").status_code == 200
    keys = [b"Bearer open-sesame", b"Bearer open", b"open-sesame", "Bearer é".encode()]
    answers = [mine(client, "Hi.", headers={"Authorization": key}) for key in keys]
    assert [answer.status_code for answer in answers] == [200, 401, 401, 401]


def test_it_can_be_mounted_in_another_app(cue_model, monkeypatch):
    monkeypatch.delenv("ARGMINE_API_KEY", raising=False)
    host = FastAPI()
    host.mount("/arguments", serving.create_app(f"ours={cue_model}"))
    with running(host) as client:
        body = {"documents": [{"text": "Surely so."}], "model": "ours"}
        assert client.post("/arguments/v1/mine", json=body).json()["documents"][0]["units"]
        assert (
            client.get("/arguments/page/main.js")
            .headers["content-type"]
            .startswith("text/javascript")
        )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--host", "0.0.0.0"], "ARGMINE_API_KEY, or add --no-key"),
        (["--port", "70000"], "--port must be"),
        (["--port", "0", "--max-queue", "0"], "--max-queue must be"),
        (["--port", "0", "--model", "nonesuch"], "nonesuch: not a bundled model"),
        (["--port", "0", "-m", "a/best", "-m", "b/best"], "two models are called best"),
        (["--port", "0", "--allow-origin", "school.example"], "--allow-origin: school.example"),
    ],
)
def test_the_command_refuses_bad_settings_in_one_line(argmine, monkeypatch, arguments, message):
    monkeypatch.delenv("ARGMINE_API_KEY", raising=False)
    status, _, [line] = argmine("serve", *arguments)
    assert (status, message in line) == (1, True)


def test_a_port_in_use_is_named():
    with (
        socket.create_server(("127.0.0.1", 0)) as taken,
        pytest.raises(ArgmineError, match="in use"),
    ):
        serving.serve(port=taken.getsockname()[1])


@pytest.mark.skipif(sys.platform == "win32", reason="has no SIGTERM")
def test_sigterm_finishes_what_was_accepted():
    environment = {key: value for key, value in os.environ.items() if key != "ARGMINE_API_KEY"}
    command = [sys.executable, "-m", "spacy_argmine", "serve", "--port", "0", "--model", GRAPHS]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, env=environment, cwd=ROOT
    ) as server:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+", server.stderr.readline())[0]

            def body():
                """The signal comes when the server has accepted the request, but not all of it."""
                yield b'{"documents": '
                wait_for(lambda: metric(client, "argmine_queue") == 1)
                server.send_signal(signal.SIGTERM)
                wait_for(is_closed)
                yield b'[{"text": "Trams should run."}]}'

            def is_closed():
                with socket.socket() as probe:
                    return probe.connect_ex(("127.0.0.1", client.base_url.port)) != 0

            with httpx.Client(base_url=url, timeout=60, trust_env=False) as client:
                answer = client.post(
                    "/v1/mine", content=body(), headers={"Content-Type": "application/json"}
                )
            assert answer.json()["documents"][0]["text"] == "Trams should run."
            assert (server.wait(30), server.stderr.read()) == (128 + signal.SIGTERM, "")
        finally:
            server.kill()
