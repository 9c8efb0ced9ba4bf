"""Rebuild resources/lexicon.txt from the Makhzan corpus's word counts (a TSV of word and count)."""

import argparse
import math
import re
from collections import Counter, defaultdict
from pathlib import Path

from urdutc.atomic import write_text
from urdutc.bundled import bundled
from urdutc.text.normalize import ARABIC_HEH, normalize, strip_diacritics

LEAST_COUNT = 3
HEADER = """\
# Lines of `count word word ...`, with counts rounded to the nearest half power of two.
# Derived by scripts/build_lexicon.py from the word counts of the Makhzan corpus (MIT licence).
"""
# Spellings that the lexicon is there to correct mustn't be in it.
MISSPELLED = re.compile(f"{ARABIC_HEH}|[ےں].|^[ھںے]|ئ$|ء[یے]|[^ء-ے]")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", type=Path)
    counts: Counter[str] = Counter()
    for line in parser.parse_args().counts.read_text(encoding="utf-8").splitlines()[1:]:
        word, count = line.split("\t")
        counts[strip_diacritics(normalize(word))] += int(count)
    groups = defaultdict(list)
    for word, total in sorted(counts.items()):
        if total >= LEAST_COUNT and (len(word) > 1 or word in ("و", "آ")) and not MISSPELLED.search(word):
            groups[round(2 ** (round(2 * math.log2(total)) / 2))].append(word)
    lines = [f"{count} {' '.join(groups[count])}\n" for count in sorted(groups, reverse=True)]
    write_text(bundled("resources", "lexicon.txt"), HEADER + "".join(lines))


if __name__ == "__main__":
    main()
