"""`classify` on ordinary files of each format that a library reads, as a ratio to an earlier checkout.

python scripts/speed_formats.py --news4 news4.jsonl --pdf FILE --earlier FOLDER
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from email.message import EmailMessage
from html import escape
from pathlib import Path

from speed_tools import seconds

import urdutc
from urdutc import Document
from urdutc.files.writing import write_corpus

_ROUNDS = 5


def _mail(document: Document) -> bytes:
    message = EmailMessage()
    message["Subject"], message["From"] = " ".join(document.title.split()), "desk@example.org"
    message.set_content(document.text)
    return message.as_bytes()


def _rtf(document: Document) -> bytes:
    return (r"{\rtf1\ansi " + "".join(rf"\u{ord(letter)}?" for letter in document.text) + "}").encode()


def _page(document: Document) -> bytes:
    return f"<html><body><article><p>{escape(document.text)}</p></article></body></html>".encode()


def _write_inputs(documents: Sequence[Document], pdf: Path, folder: Path) -> list[Path]:
    for ending, make, count in (("eml", _mail, 1000), ("rtf", _rtf, 300), ("html", _page, 200), ("pdf", None, 40)):
        (folder / ending).mkdir()
        for number, document in enumerate(documents[:count]):
            (folder / ending / f"{number}.{ending}").write_bytes(make(document) if make else pdf.read_bytes())
    separator = b"\nFrom desk Mon Jan  1 00:00:00 2024\n"
    (folder / "a.mbox").write_bytes(b"".join(separator + _mail(document) for document in documents[:2000])[1:])
    entries = "".join(f"<item><description>{escape(document.text)}</description></item>" for document in documents)
    (folder / "a.rss").write_text(f"<rss><channel>{entries}</channel></rss>", encoding="utf-8")
    for name in ("a.xlsx", "a.parquet"):
        write_corpus([document for document in documents if len(document.text) < 30_000], folder / name)
    (folder / "control.txt").write_text(documents[0].text, encoding="utf-8")  # no library reads it
    return [*sorted(folder.iterdir()), folder / "eml/0.eml", folder / "pdf/0.pdf"]


def _classify(checkout: Path, path: Path) -> float:
    command = [sys.executable, "-m", "urdutc", "classify", str(path), "--format", "jsonl"]
    environment = os.environ | {"PYTHONPATH": str(checkout)}
    return seconds(lambda: subprocess.run(command, cwd=checkout, env=environment, capture_output=True, check=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("--news4", "--pdf", "--earlier"):
        parser.add_argument(name, type=Path, required=True)
    arguments = parser.parse_args()
    checkouts = Path(__file__).resolve().parent.parent, arguments.earlier
    with tempfile.TemporaryDirectory() as folder:
        for path in _write_inputs(urdutc.read_corpus(arguments.news4)[:4000], arguments.pdf, Path(folder)):
            rounds = [[_classify(checkout, path) for checkout in checkouts] for _ in range(_ROUNDS)]
            now, earlier = map(min, zip(*rounds, strict=True))
            print(f"{path.relative_to(folder)}: {now:.2f} s, {now / earlier:.2f} times as long as before", flush=True)


if __name__ == "__main__":
    main()
