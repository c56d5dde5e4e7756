import socket
import threading
from contextlib import ExitStack, contextmanager

import httpx
import pytest
import uvicorn

from spacy_argmine._server.serving import create_app

from ..helpers import DATA
from . import cues

GRAPHS, PAIRS = DATA / "v1/pipeline", DATA / "v1/bisequence"


@contextmanager
def running(app):
    """A client of the app, which uvicorn serves on a free port of the loopback address."""
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        try:
            with httpx.Client(base_url=url, timeout=60, trust_env=False) as client:
                client.get("/health")
                yield client
        finally:
            server.should_exit = True
            thread.join(60)


@pytest.fixture(scope="session")
def cue_model(tmp_path_factory):
    return cues.save(tmp_path_factory.mktemp("models") / "cues")


@pytest.fixture(scope="module")
def client(cue_model):
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("ARGMINE_API_KEY", raising=False)
        app = create_app([cue_model, GRAPHS, PAIRS])
    with running(app) as client:
        yield client


@pytest.fixture
def start(cue_model, monkeypatch):
    """Starts a server of its own with these settings, and gives a client of it."""
    monkeypatch.delenv("ARGMINE_API_KEY", raising=False)
    with ExitStack() as stack:
        yield lambda **settings: stack.enter_context(running(create_app(cue_model, **settings)))


@pytest.fixture
def stall():
    cues.stalled.clear()
    cues.released.clear()
    yield
    cues.released.set()
