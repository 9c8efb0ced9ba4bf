import http.client
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import COMMAND, COMMERCE, ENGLISH, SAMPLE, SPORTS, invented, json_rows, run
from urdutc.web.app import MAX_BATCH, MAX_BODY


@pytest.fixture(scope="module")
def url():
    with subprocess.Popen([*COMMAND, "serve", "--port", "0"], stderr=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+", process.stderr.readline())[0]
        finally:
            process.kill()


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


def test_health_and_openapi(url):
    assert httpx.get(f"{url}/health").json()["status"] == "ok"
    assert set(httpx.get(f"{url}/openapi.json").json()["paths"]) == {
        "/health",
        "/api/classify",
        "/api/explain",
        "/api/read",
    }


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ({"texts": [""] * (MAX_BATCH + 1)}, 413),
        ({"texts": SPORTS}, 422),
        ({"texts": [SPORTS], "labels": ["x"]}, 422),
        ({"texts": [], "path": "a"}, 422),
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


def test_the_page_in_chromium(url):
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")):
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        flags = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-quic"]
        page, requests = playwright.chromium.launch(executable_path=chromium, args=flags).new_page(), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(url)
        pasted = f"{SPORTS} <img src=x> {SPORTS}"
        page.fill("#text", pasted)
        page.click("button[type=submit]")
        expect(page.locator("#label")).to_contain_text("sports")
        expect(page.locator("#article")).to_have_text(pasted)
        expect(page.locator("#article")).to_have_css("direction", "rtl")
        assert "کرکٹ" in page.locator("#article mark.for").all_inner_texts()
        assert page.locator("img").count() == 0

        make = "text => { const data = new DataTransfer(); data.items.add(new File([text], 'a.csv')); return data; }"
        page.dispatch_event(
            "body", "drop", {"dataTransfer": page.evaluate_handle(make, f"id,text\n1,{COMMERCE}\n2,{ENGLISH}")}
        )
        expect(page.locator("#documents b")).to_have_text(["commerce", "not_urdu"])
        expect(page.locator("#label")).to_contain_text("commerce")
        page.set_input_files("#file", {"name": "a.pdf", "mimeType": "application/pdf", "buffer": b"%PDF-1.4"})
        expect(page.locator("#error")).to_contain_text("it is a PDF")
        assert all(request.startswith(url) for request in requests)


@pytest.mark.parametrize(
    ("content", "remedy"),
    [(f"x,y\n{SPORTS},{COMMERCE}\n".encode(), "Name the column"), (SPORTS.encode() + b"\xff", "save it as UTF-8")],
)
def test_an_upload_is_told_a_remedy_that_a_browser_has(url, content, remedy):
    [document] = httpx.post(f"{url}/api/read", params={"name": "a.csv"}, content=content).json()["documents"]
    assert remedy in document["error"] and not re.search("--|`", document["error"])
