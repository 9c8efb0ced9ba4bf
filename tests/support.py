"""Paths, invented texts and a way to run the command. All the Urdu in the tests is model-written."""

import json
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest

from tests.warm import TIMEOUT, run_warm
from urdutc import Document, read_corpus

ROOT = Path(__file__).parent.parent
SAMPLE = ROOT / "corpora" / "sample"
FIXTURES = ROOT / "tests" / "fixtures"
FOUR = ["politics", "commerce", "sports", "entertainment"]
SPORTS = "قومی کرکٹ ٹیم نے میچ تین وکٹوں سے جیت لیا"
COMMERCE = "اسٹاک مارکیٹ میں تیزی، ڈالر کی قیمت میں کمی"
ENGLISH = "The national team won the match by three wickets"
COMMAND = [sys.executable, "-m", "urdutc"]
_FITTING = [[name] for name in "train evaluate compare benchmark ablate features corpus".split()]


def shared(name):
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip(f"needs ../shared/data/{name}, which can't be redistributed")
    return path


def run(*arguments, code=0, stdin=b"", **options):
    stdin = stdin.encode() if isinstance(stdin, str) else stdin
    arguments = list(map(str, arguments))
    if arguments[:1] in _FITTING and not stdin and options.keys() <= {"cwd"} and hasattr(os, "fork"):
        done = run_warm(arguments, **options)
    else:
        done = subprocess.run([*COMMAND, *arguments], input=stdin, capture_output=True, timeout=TIMEOUT, **options)
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == code, done.stderr
    return done


def json_rows(text):
    return [json.loads(line) for line in text.split("\n") if line]


def invented(per_class=30, seed=0, labels=FOUR, words=40):
    """Documents drawn from the sample's words: half from their class, half from any."""
    rng = random.Random(seed)
    pools = {label: [w for d in read_corpus(SAMPLE / label) for w in d.text.split()] for label in labels}
    anything = [word for pool in pools.values() for word in pool]
    documents = []
    for number in range(per_class * len(labels)):
        label = labels[number % len(labels)]
        text = " ".join(rng.choice(rng.choice([pools[label], anything])) for _ in range(words))
        title = " ".join(rng.choices(pools[label], k=4))
        documents.append(Document(f"d{number}", text, title, label, {"outlet": "abc"[number % 3]}))
    return documents
