import ipaddress
import socket

import pytest
from hypothesis import settings

import urdutc
from tests.support import invented
from urdutc.corpus.writing import write_jsonl

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    resolve = socket.getaddrinfo

    def guarded(host, *arguments, **options):
        assert host in (None, "localhost") or ipaddress.ip_address(host).is_loopback, f"a test asked for {host}"
        return resolve(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)
    monkeypatch.setenv("NO_PROXY", "*")


@pytest.fixture(scope="session")
def ready():
    return urdutc.load()


@pytest.fixture(scope="session")
def corpus_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "corpus.jsonl"
    write_jsonl(invented(), path)
    return path
