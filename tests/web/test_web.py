import http.client
import re
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.support import COMMERCE, SAMPLE, SPORTS, invented, json_rows, run
from tests.web.support import Server
from urdutc.model.ready import model_hash
from urdutc.web.bodies import MAX_BODY
from urdutc.web.classifying import MAX_BATCH


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with Server("--workspace", tmp_path_factory.mktemp("workspace")) as server:
        yield server.url


def test_sixteen_clients_get_the_command_lines_results(url):
    texts = [document.text for document in invented(40, words=8)]
    expected = json_rows(run("classify", "--lines", "--format", "jsonl", stdin="\n".join(texts)).stdout)

    def client(start):
        with httpx.Client(timeout=60) as session:
            return [
                session.post(f"{url}/api/classify", json={"texts": [text]}).json()["predictions"][0]
                for text in texts[start : start + 10]
            ]

    with ThreadPoolExecutor(16) as pool:
        replies = [reply for replies in pool.map(client, range(0, 160, 10)) for reply in replies]
    for reply, row in zip(replies, expected, strict=True):
        assert (reply["label"], reply["scores"]) == (row["label"], pytest.approx(row["scores"], abs=1e-6))


def test_documents_get_the_command_lines_tags_names_and_review(url):
    options = "--model topics --also tags --also places --names urdu --precision 0.9 --format jsonl".split()
    expected = json_rows(run("classify", "--text", f"کراچی\n{SPORTS}", "--text", "", *options).stdout)
    body = {"model": "topics", "also": ["tags", "places"], "names": "urdu", "precision": 0.9}
    documents = [{"id": "a", "title": "کراچی", "text": SPORTS}, {"id": 2}]
    replies = httpx.post(f"{url}/api/classify", json=body | {"documents": documents}, timeout=60).json()["predictions"]
    assert [reply["id"] for reply in replies] == ["a", 2] and replies[0]["tags"] == ["کرکٹ"]
    for key in ("label", "labels", "reason", "review", "tags", "places"):
        assert [reply[key] for reply in replies] == [row[key] for row in expected]
    [released] = httpx.post(f"{url}/api/classify", json={"texts": [""]}).json()["predictions"]
    assert released == {"label": None, "confidence": 0, "scores": {}, "reason": "empty", "labels": []}


def test_health_and_openapi(url):
    assert httpx.get(f"{url}/health").json()["model"] == {"name": "news", "sha256": model_hash("news")}
    assert httpx.get(f"{url}/health").json()["status"] == "ok"
    schema = httpx.get(f"{url}/openapi.json").json()
    assert {"/health", "/api/classify", "/api/explain", "/api/read"} <= set(schema["paths"])
    refusal = schema["paths"]["/api/classify"]["post"]["responses"]["422"]["content"]["application/json"]["schema"]
    assert schema["components"]["schemas"][refusal["$ref"].split("/")[-1]]["properties"]["detail"]["type"] == "string"


def test_a_bad_byte_in_an_id_is_no_failure_of_the_servers(url):
    reply = httpx.post(f"{url}/api/read?name=a.jsonl", content=rb'{"id": "a\udcff", "text": "b"}')
    assert reply.json()["documents"][0]["id"] == "a?"


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ({"texts": [""] * (MAX_BATCH + 1)}, 413),
        ({"texts": SPORTS}, 422),
        ({"texts": [SPORTS], "labels": ["x"]}, 422),
        ({"texts": [], "path": "a"}, 422),
        ({}, 422),
        ({"texts": [], "documents": []}, 422),
        ({"texts": [], "model": "resources/news.urdutc"}, 422),
        ({"texts": [], "precision": 1}, 422),
        ({"documents": [{}] * (MAX_BATCH + 1)}, 413),
    ],
)
def test_bad_requests(url, body, status):
    reply = httpx.post(f"{url}/api/classify", json=body)
    assert (reply.status_code, type(reply.json()["detail"])) == (status, str)


def test_a_large_body_is_refused_before_it_is_sent_or_as_it_arrives(url):
    connection = http.client.HTTPConnection(url.removeprefix("http://"), timeout=30)
    connection.request("POST", "/api/classify", headers={"Content-Length": str(MAX_BODY + 1)})
    assert connection.getresponse().status == 413
    connection.close()
    assert httpx.post(f"{url}/api/read", content=iter([b"x" * MAX_BODY, b"x"])).status_code == 413


def test_an_uploads_name_is_never_opened(url):
    reply = httpx.post(f"{url}/api/read", params={"name": str(SAMPLE / "other/space.txt")}, content=SPORTS.encode())
    assert reply.json() == {"documents": [{"id": "space.txt", "text": SPORTS, "error": None}], "warnings": []}


@pytest.mark.parametrize(
    ("content", "remedy"),
    [(f"x,y\n{SPORTS},{COMMERCE}\n".encode(), "Name the column"), (SPORTS.encode() + b"\xff", "save it as UTF-8")],
)
def test_an_upload_is_told_a_remedy_that_a_browser_has(url, content, remedy):
    [document] = httpx.post(f"{url}/api/read", params={"name": "a.csv"}, content=content).json()["documents"]
    assert remedy in document["error"] and not re.search("--|`", document["error"])
