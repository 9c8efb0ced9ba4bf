import os
import signal

import pytest
from hypothesis import settings

import tests.guard.sitecustomize  # noqa: F401
import urdutc
from tests.support import ROOT, invented
from urdutc.files.writing import write_jsonl

pytest.register_assert_rewrite("tests.releases")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")


# Importing the guard has set it on this process, and every Python that a test starts will find it by this path.
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(ROOT / "tests" / "guard"), os.environ.get("PYTHONPATH")]))
os.environ["NO_PROXY"] = "*"
os.environ["LOKY_MAX_CPU_COUNT"] = "1"  # workers are slow to start, so only the tests that ask for some get them
# A shell's background job ignores Ctrl-C, and the commands that the tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def ready():
    return urdutc.load()


@pytest.fixture(scope="session")
def corpus_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "corpus.jsonl"
    write_jsonl(invented(), path)
    return path
