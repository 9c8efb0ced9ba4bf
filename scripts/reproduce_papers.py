"""Run the experiments behind docs/papers.md, and write its tables. Resumes, like `urdutc benchmark`."""

import argparse
import logging
import re
from pathlib import Path

from papers_claims import Found
from papers_runs import RUNS, perform
from papers_tables import TABLES

PAGE = Path(__file__).parent.parent / "docs" / "papers.md"
_PLACE_OF_A_TABLE = re.compile(r"(<!-- table (\w+) -->\n).*?(<!-- end -->)", re.S)


def write_page(found: Found) -> None:
    def filled(place: re.Match[str]) -> str:
        return f"{place[1]}\n{TABLES[place[2]](found)}\n\n{place[3]}"

    PAGE.write_text(_PLACE_OF_A_TABLE.sub(filled, PAGE.read_text(encoding="utf-8")), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for corpus in ("news4", "news4-clean", "sib200", "newsgroups", "reuters", "webkb"):
        parser.add_argument(f"--{corpus}", required=True, metavar="CORPUS")
    parser.add_argument("--out", type=Path, default=Path("runs/papers"))
    arguments = parser.parse_args()
    logging.getLogger("urdutc").setLevel(logging.ERROR)  # each run's report has its warnings
    found = {}
    for name in RUNS:
        print(name, flush=True)
        found[name] = perform(name, arguments)
    write_page(found)


if __name__ == "__main__":
    main()
