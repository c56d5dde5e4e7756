import pytest

import spacy_argmine
from spacy_argmine._server.serving import create_app

from ..helpers import ROOT
from .conftest import running


@pytest.fixture(scope="module")
def client():
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("ARGMINE_API_KEY", raising=False)
        app = create_app(["points", "debate"])
    with running(app) as client:
        yield client


def posted(client, route, path, **settings):
    texts = [(text.id, text.text) for text in spacy_argmine.read_texts(ROOT / "examples" / path)]
    documents = [{"id": name, "text": text} for name, text in texts]
    answer = client.post(route, json={"documents": documents, **settings})
    assert answer.status_code == 200, answer.text
    return texts, [point["text"] for point in answer.json()["points"]]


def test_points_are_those_of_the_function(client):
    texts, found = posted(client, "/v1/points", "consultation.csv")
    assert len(found) > 2
    assert found == [point.text for point in spacy_argmine.points(texts)]


def test_a_brief_is_that_of_the_function(client):
    topic = "We should ban fireworks"
    texts, found = posted(client, "/v1/brief", "articles", topic=topic, top=1)
    assert len(found) == 2
    assert found == [point.claim.text for point in spacy_argmine.brief(topic, texts, top=1)]


@pytest.mark.parametrize("route", ["/v1/points", "/v1/brief"])
def test_the_example_in_the_openapi_document_is_answered(client, route):
    document = client.get("/openapi.json").json()
    schema = document["paths"][route]["post"]["requestBody"]["content"]["application/json"][
        "schema"
    ]
    [example] = document["components"]["schemas"][schema["$ref"].rpartition("/")[2]]["examples"]
    assert client.post(route, json=example).status_code == 200
