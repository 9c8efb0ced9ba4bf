"""A real `urdutc serve` on loopback."""

import json
import os
import re
import subprocess
import tempfile
import time

import httpx

from tests.support import COMMAND


class Server:
    def __init__(self, *options, port=0, **popen):
        self._options, self._popen = options, popen
        self.start(port)

    def start(self, port=None):
        command = [*COMMAND, "serve", "--port", str(self.port if port is None else port), *map(str, self._options)]
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 - read after the process ends
        self.process = subprocess.Popen(command, stderr=self._log, **self._popen)
        wait_until(lambda: re.search("kept in|No desk|Error", self.log()))
        self.url, self.port = re.search(r"(http://127\.0\.0\.1:(\d+))/ ", self.log()).groups()
        self.token = (re.findall(r"token=(\w+)", self.log()) or [""])[0]
        self.desk = httpx.Client(
            base_url=f"{self.url}/api/desk", headers={"Authorization": f"Bearer {self.token or None}"}, timeout=60
        )

    def log(self):
        return os.pread(self._log.fileno(), 1 << 20, 0).decode()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.kill()
        assert "Traceback" not in self.log()

    def start_import(self, name, content):
        upload = self.desk.post("/uploads").json()["id"]
        self.desk.post(
            f"/uploads/{upload}/files", content=json.dumps([[name, len(content)]]).encode() + b"\n" + content
        )
        return self.desk.post(f"/uploads/{upload}/import", json={"name": name, "model": "news"}).json()

    def finish(self, job):
        wait_until(lambda: self.desk.get(f"/jobs/{job['id']}").json()["status"] not in ("waiting", "running"))
        return self.desk.get(f"/jobs/{job['id']}").json()


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
