"""Learn the word vectors from the `news-text` recipe. Rebuild the ready models afterwards."""

import argparse
import sys
from functools import partial
from pathlib import Path

from urdutc.collect.download import locator
from urdutc.corpus.building import build_corpus
from urdutc.corpus.recipes import load_recipe
from urdutc.features.vector_learning import learn_vectors
from urdutc.features.word_vectors import vectors_path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--from", dest="folder", type=Path, help="take the sources from here, not from GitHub")
    parser.add_argument("--out", type=Path, default=vectors_path(), help="the file to write")
    arguments = parser.parse_args()
    say = partial(print, file=sys.stderr)
    documents, _ = build_corpus(load_recipe("news-text"), locator(arguments.folder, say), say)
    vectors = learn_vectors([document.full_text for document in documents])
    vectors.save(arguments.out)
    rows, dimensions = vectors.steps.shape
    print(f"{rows:,} stems by {dimensions} dimensions, from {len(documents):,} texts in {vectors.passages:,} passages.")
    print(f"Wrote {arguments.out}: {arguments.out.stat().st_size:,} bytes.")


if __name__ == "__main__":
    main()
