import os
import re
import signal
import socket
import sqlite3

import httpx
import pytest

from tests.desk.support import stories_csv
from tests.support import FIXTURES, SPORTS, invented, run
from tests.web.support import Server, wait_until

CSV = stories_csv(invented(10, words=10)).encode()


@pytest.fixture
def server(tmp_path):
    with Server("--workspace", tmp_path) as server:
        yield server


def test_every_new_route_needs_the_token_in_its_header(server, tmp_path):
    paths = httpx.get(f"{server.url}/openapi.json").json()["paths"]
    new = paths.keys() - {"/health", "/api/classify", "/api/explain", "/api/read"}
    assert len(new) > 15
    with httpx.Client(base_url=server.url) as client:
        for path in new:
            for method in paths[path]:
                for headers in ({}, {"Authorization": "Bearer 0"}, {"Cookie": f"token={server.token}"}):
                    assert client.request(method, re.sub(r"\{\w+\}", "1", path), headers=headers).status_code == 401, (
                        path
                    )
        page = client.get(f"/?token={server.token}")
    assert "set-cookie" not in page.headers and server.token not in page.text
    assert (tmp_path / "urdutc-token").stat().st_mode & 0o077 == 0


def test_a_kill_keeps_what_was_saved_and_leaves_no_half_batch(server, tmp_path):
    batch = server.finish(server.start_import("a.csv", CSV))["result"]
    job = server.start_import("b.csv", b"text\n" + f"{SPORTS}\n".encode() * 300_000)
    wait_until(lambda: re.match("Read [1-9]", server.desk.get(f"/jobs/{job['id']}").json()["step"]))
    assert server.desk.post(f"/batches/{batch}/labels", json={"labels": {"3": ["other"]}}).status_code == 200
    token = server.token
    server.kill()
    server.start()
    assert server.token == token and [
        b["name"] for b in server.desk.get(f"{server.url}/api/desk").json()["batches"]
    ] == ["a.csv"]
    [story] = server.desk.get(f"/batches/{batch}?checked=true").json()["stories"]
    assert (story["number"], story["labels"]) == (3, ["other"])
    server.kill()
    assert sqlite3.connect(tmp_path / "workspace.sqlite").execute("SELECT count(*) FROM stories").fetchone() == (40,)
    assert list((tmp_path / "urdutc-scratch").iterdir()) == []


def test_an_abandoned_upload_is_dropped_and_ctrl_c_doesnt_wait_for_a_stalled_one(server, tmp_path):
    def begin(path):
        connection = socket.create_connection(("127.0.0.1", int(server.port)))
        head = (
            f"POST {path} HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer {server.token}\r\nContent-Length: 9999\r\n\r\n"
        )
        connection.sendall(head.encode() + b'[["a.txt", 5000]]\nabc')
        return connection

    upload = server.desk.post("/uploads").json()["id"]
    with begin(f"/api/desk/uploads/{upload}/files"), begin("/api/read"):
        wait_until((tmp_path / "urdutc-scratch" / upload / "0").exists)
    wait_until(lambda: not (tmp_path / "urdutc-scratch" / upload).exists())
    with begin("/api/read"):
        assert httpx.get(f"{server.url}/health").status_code == 200
        server.process.send_signal(signal.SIGINT)
        server.process.wait(30)


def test_bad_requests_get_a_cause(server):
    batch = server.finish(server.start_import("a.csv", CSV))["result"]
    upload = server.desk.post("/uploads").json()["id"]
    for reply, status in (
        (server.desk.post(f"/uploads/{upload}/files", content=b'[["a", 9]]\nabc'), 422),
        (server.desk.post(f"/uploads/{upload}/preview", json={}), 404),
        (server.desk.post(f"/batches/{batch}/labels", json={"labels": {"99": ["other"]}}), 404),
        (server.desk.get(f"/batches/{2**70}"), 422),
        (server.desk.post("/sections", json={"name": "  "}), 422),
        (server.desk.post("/models?name=m", content=b"text"), 422),
        (server.desk.get("/models/news.urdutc/file"), 404),
    ):
        assert (reply.status_code, type(reply.json()["detail"])) == (status, str), reply.url
    assert "no story" in server.finish(server.start_import("a.csv", b""))["problem"]


def test_a_second_server_still_serves_the_open_routes(tmp_path):
    environment = os.environ | {"XDG_DATA_HOME": str(tmp_path)}
    with Server("--model", FIXTURES / "format-1.urdutc", env=environment) as first, Server(env=environment) as second:
        assert "No desk" in second.log() and httpx.get(f"{second.url}/health").status_code == 200
        overview = first.desk.get(f"{first.url}/api/desk").json()
        assert (overview["usual_model"], overview["models"][-1]["name"]) == ("1", "format-1.urdutc")
        assert (
            "open in another" in run("serve", "--port", 0, "--workspace", tmp_path / "urdutc/workspace", code=2).stderr
        )
