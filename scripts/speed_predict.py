"""The parts of scripts/speed.py that time prediction: in Python, and as a whole command."""

import filecmp
import json
import os
import shlex
import sys
import tempfile
from argparse import Namespace
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import speed_peers
from speed_tools import URDUTC, alternating, fresh, in_checkout, run, seconds

import urdutc
from urdutc.model.card import markdown_table
from urdutc.model.ready import READY_CLASSIFIERS

# What `urdutc classify IN -o OUT` does, for a sound file.
_FASTTEXT_COMMAND = """
import itertools, json, sys, fasttext
model = fasttext.load_model(sys.argv[1])
with open(sys.argv[2], encoding="utf-8") as lines, open(sys.argv[3], "w", encoding="utf-8") as output:
    while records := list(map(json.loads, itertools.islice(lines, 2000))):
        labels, scores = model.predict([record["text"].replace("\\n", " ") for record in records])
        for record, label, score in zip(records, labels, scores):
            row = {"id": record["id"], "label": label[0][9:], "confidence": round(float(score[0]), 4)}
            output.write(json.dumps(row) + "\\n")
"""


def _articles(arguments: Namespace) -> list[str]:
    """Read anew each time, so that no pass finds the strings' UTF-8 form already made."""
    paths = arguments.news4, arguments.transfer
    return list(dict.fromkeys(document.full_text for path in paths for document in urdutc.read_corpus(path)))


def _headlines(arguments: Namespace) -> list[str]:
    return list(dict.fromkeys(document.title for document in urdutc.read_corpus(arguments.pool) if document.title))


def _training(model: str, arguments: Namespace) -> list[urdutc.Document]:
    return urdutc.read_corpus({"news": arguments.pool, "topics": arguments.topics}[model])


def _write(texts: Iterable[str], path: Path) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps({"id": n, "text": text}, ensure_ascii=False) + "\n" for n, text in enumerate(texts))
    return path


def _on_one_core() -> None:
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])


def _peer(name: str, arguments: Namespace) -> list[float]:
    from sklearn.metrics import f1_score

    _on_one_core()
    label = speed_peers.PEERS[name](_training("news", arguments))
    rates = [len(texts) / seconds(partial(label, texts)) for texts in (_articles(arguments) for _ in range(2))]
    test = [document for document in urdutc.read_corpus(arguments.transfer) if document.label in speed_peers.FOUR]
    for pairs in ([(d.full_text, d.label) for d in test], [(d.title, d.label) for d in test if d.title]):
        texts, truth = map(list, zip(*pairs, strict=True))
        rates.append(100 * f1_score(truth, list(map(str, label(texts))), labels=speed_peers.FOUR, average="macro"))
    return rates


def predict(arguments: Namespace) -> None:
    results = np.median([[fresh(_peer, name, arguments) for name in speed_peers.PEERS] for _ in range(3)], axis=0)
    first_cold, first_warm = results[0, :2]
    rows = [
        [name, f"{cold:,.0f}", f"{cold / first_cold:.2f}", f"{warm / first_warm:.2f}", f"{f1:.1f}", f"{titles:.1f}"]
        for name, (cold, warm, f1, titles) in zip(speed_peers.PEERS, results, strict=True)
    ]
    print(markdown_table(["Pipeline", "Articles/s", "Ratio, cold", "Ratio, warm", "F1, articles", "F1, titles"], rows))


def _cold_and_warm(model: str | Path, texts: list[str]) -> list[float]:
    """Texts a second, for a ready model's name or a fastText file."""
    _on_one_core()
    label = urdutc.load(model).predict if isinstance(model, str) else speed_peers.load_fasttext(model)
    copies = [json.loads(json.dumps(texts)) for _ in range(2)]
    return [len(texts) / seconds(partial(label, copy)) for copy in copies]


def fasttext(arguments: Namespace) -> None:
    """Each ready model's `predict`, beside fastText trained on the same corpus."""
    rows = []
    for model, peer, kind, texts in _contests(arguments):
        rounds = np.array([[fresh(_cold_and_warm, each, texts) for each in (model, peer)] for _ in range(21)])
        cold, warm = np.median(rounds[:, 0] / rounds[:, 1], axis=0)
        rows.append([model, f"{len(texts):,} {kind}", f"{cold:.2f}", f"{warm:.2f}"])
    print(markdown_table(["Model", "Texts", "Ratio, cold", "Ratio, warm"], rows))


def command(arguments: Namespace) -> None:
    """The whole command, beside fastText and the earlier checkout. A ratio is the median over 21 rounds."""
    rows = []
    for model, peer, kind, texts in _contests(arguments):
        source, output = _write(texts, peer.with_name("in.jsonl")), peer.with_name("out.jsonl")
        options = ["classify", source, "--model", model, "-o", output]
        commands: list[list[Any]] = [
            [*URDUTC, *options],
            [sys.executable, "-c", _FASTTEXT_COMMAND, peer, source, output],
            [*in_checkout(arguments.earlier), *options],
        ]
        rounds = np.array([alternating(commands, 1) for _ in range(21)])
        ratios = np.median(rounds[:, 1:] / rounds[:, :1], axis=0)
        rows.append([model, f"{len(texts):,} {kind}", f"{np.median(rounds[:, 0]):.2f}", *map("{:.2f}".format, ratios)])
    print(markdown_table(["Model", "Texts", "Seconds", "Times fastText's speed", "Times the earlier speed"], rows))


def _contests(arguments: Namespace) -> Iterator[tuple[str, Path, str, list[str]]]:
    """A ready model, the file of its fastText peer, a kind of text, and the texts."""
    for model in READY_CLASSIFIERS:
        with tempfile.TemporaryDirectory() as folder:
            peer = Path(folder, "peer.bin")
            speed_peers.train_fasttext(_training(model, arguments), speed_peers.on_one_line).save_model(str(peer))
            yield model, peer, "articles", _articles(arguments)
            yield model, peer, "headlines", _headlines(arguments)


def startup(arguments: Namespace) -> None:
    commands = [
        [*URDUTC, "classify", "--model", model, "--text", "قومی ٹیم نےمیچ جیت لیا"] for model in READY_CLASSIFIERS
    ]
    *ours, peer = alternating([*commands, [sys.executable, "-c", "import numpy, click"]], 31)
    for model, took in zip(READY_CLASSIFIERS, ours, strict=True):
        print(f"Start-up, {model}: {1000 * took:.0f} ms, {took / peer:.2f} times importing numpy and click")


def _numbered(texts: list[str], count: int) -> Iterable[str]:
    """The number makes each text distinct, and keeps the cache filling."""
    return (f"{texts[number % len(texts)]} {number}" for number in range(count))


def _two_jobs(source: Path) -> str:
    """Two unrelated runs at once show what the machine's second core is worth."""
    outputs = [source.with_name(f"out-{jobs}.jsonl") for jobs in (1, 2)]
    commands = [[*URDUTC, "classify", source, "-o", out, "--jobs", str(jobs)] for jobs, out in enumerate(outputs, 1)]
    both = f"{shlex.join(map(str, commands[0]))} & {shlex.join(map(str, commands[0][:3]))} -o {source}.out.jsonl; wait"
    one, two, unrelated = alternating([*commands, ["sh", "-c", both]], 5)
    same = filecmp.cmp(outputs[0], outputs[1], shallow=False)
    ratios = f"--jobs 2 is {one / two:.2f} times as fast, and two unrelated runs {2 * one / unrelated:.2f}"
    return f"{one:.1f} s; {ratios}; same output: {same}"


def stream(arguments: Namespace) -> None:
    headlines = _headlines(arguments)
    with tempfile.TemporaryDirectory() as folder:
        sources = [_write(_numbered(headlines, count), Path(folder, f"{count}.jsonl")) for count in (10**5, 10**6)]
        for model in READY_CLASSIFIERS:
            start = [*URDUTC, "classify", "--model", model, "-o", Path(folder, "out.jsonl")]
            tenth, whole = (run([*start, source])[1] for source in sources)
            print(f"A million headlines, {model}: peak {whole:.0f} MB, {whole / tenth:.2f} times a tenth's")
        print(f"A million headlines: {_two_jobs(sources[1])}")


def taggers(arguments: Namespace) -> None:
    """`topics` with both taggers, beside `topics` alone."""
    headlines, also = _headlines(arguments), ["--also", "tags", "--also", "places"]
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "in.jsonl")
        alone = [*URDUTC, "classify", source, "--model", "topics", "-o", Path(folder, "out.jsonl")]
        for kind, texts in (("articles", _numbered(_articles(arguments), 30_000)), ("headlines", headlines)):
            _write(texts, source)
            without, with_both = alternating([alone, alone + also], 7)
            print(f"With both taggers, {kind}: {with_both:.2f} s, {with_both / without:.2f} times topics alone")
        _write(_numbered(headlines, 10**6), source)
        print(f"With both taggers, a million headlines: peak {run(alone + also)[1]:.0f} MB")


def jobs(arguments: Namespace) -> None:
    with tempfile.TemporaryDirectory() as folder:
        source = _write(_numbered(_articles(arguments), 225_000), Path(folder, "in.jsonl"))
        print(f"{source.stat().st_size / 10**6:.0f} MB of articles: {_two_jobs(source)}")


def long_text(arguments: Namespace) -> None:
    text = " ".join(_articles(arguments) * 3)
    with tempfile.TemporaryDirectory() as folder:
        for name, whole in (("with spaces", text), ("without a space", "".join(text.split()))):
            for model in READY_CLASSIFIERS:
                results = []
                for size in (3_100_000, 31_000_000):
                    Path(folder, "in.txt").write_text(whole.encode()[:size].decode(errors="ignore"), encoding="utf-8")
                    results.append(run([*URDUTC, "classify", Path(folder, "in.txt"), "--model", model]))
                (tenth, _), (took, peak) = results
                print(f"31 MB {name}, {model}: {took:.1f} s, {took / tenth:.1f} times a tenth; peak {peak:.0f} MB")
