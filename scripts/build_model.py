"""Rebuild the ready models and their cards from the recipes. The corpora that measure them are never trained on."""

import argparse
import sys
from functools import cache, partial
from pathlib import Path

import ready_news
import ready_tags
import ready_topics
from ready_cards import Corpus

import urdutc
from urdutc.atomic import write_text
from urdutc.bundled import bundled
from urdutc.collect.download import locator
from urdutc.corpus.building import build_corpus
from urdutc.corpus.recipes import load_recipe
from urdutc.model.card import render_card
from urdutc.model.common_chunks import analyze_common_chunks
from urdutc.model.model import parameters_of
from urdutc.model.ready import common_chunks_path

MODELS = {
    "topics": (ready_topics.build, "topics-card.md"),
    "tags": (partial(ready_tags.build, "tags"), "tags-card.md"),
    "places": (partial(ready_tags.build, "places"), "places-card.md"),
    "news": (ready_news.build, "model-card.md"),
}


def say(message: str) -> None:
    print(message, file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=MODELS, default=list(MODELS), help="build only these")
    parser.add_argument("--from", dest="folder", type=Path, help="take the sources from here, not from GitHub")
    parser.add_argument("--transfer", type=Path, help="measure news on this corpus, not on the transfer recipe's")
    parser.add_argument("--out", type=Path, default=bundled("resources"), help="the folder to write to")
    arguments = parser.parse_args()

    @cache
    def corpus(recipe: str) -> Corpus:
        if recipe == "transfer" and arguments.transfer:
            return Corpus(urdutc.read_corpus(arguments.transfer), {})
        return Corpus(*build_corpus(load_recipe(recipe), locator(arguments.folder, say), say))

    for name in arguments.only:
        build, card_file = MODELS[name]
        model = build(corpus, say)
        model.save(arguments.out / f"{name}.urdutc")
        if name == "news":  # the other models analyze text in the same way, and share these
            texts = (document.full_text for document in corpus("news-text").documents)
            common_chunks = analyze_common_chunks(parameters_of(model), texts)
            (arguments.out / common_chunks_path().name).write_bytes(common_chunks)
        write_text(arguments.out / card_file, render_card(model.card))
        print(render_card(model.card))


if __name__ == "__main__":
    main()
