"""How well a model learns from corrections and new sections: the figures of docs/correcting.md.

Each trial cuts the test corpus into two random halves. One is the user's batch, and the other measures the result.
"""

import argparse
import logging
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline

import urdutc
from urdutc import Document, Model
from urdutc.documents import relabelled
from urdutc.experiments.audit import audit
from urdutc.model.card import markdown_table
from urdutc.training.adapting.next_checks import distance_from_border, most_worth_checking

SECTION = "new-section"
Documents = Sequence[Document]


def halves(documents: Documents, draws: int) -> Iterator[tuple[list[Document], list[Document]]]:
    for seed in range(draws):
        shuffled = [documents[place] for place in np.random.RandomState(seed).permutation(len(documents))]
        yield shuffled[::2], shuffled[1::2]


def trained(examples: Documents, unlabelled: Documents = (), **settings: object) -> Model:
    texts = [document.full_text for document in (*examples, *unlabelled)]
    return urdutc.train(texts, [d.labels for d in examples] + [None] * len(unlabelled), **settings)


def given(model: Model, documents: Documents) -> np.ndarray:
    return np.array([prediction.label for prediction in model.predict(d.full_text for d in documents)])


def accuracy(model: Model, documents: Documents) -> float:
    return 100 * float(np.mean(given(model, documents) == [document.label for document in documents]))


def mistakes(model: Model, documents: Documents) -> list[Document]:
    return [d for d, label in zip(documents, given(model, documents), strict=True) if label not in (None, d.label)]


def without(documents: Documents, others: Documents) -> list[Document]:
    taken = set(map(id, others))
    return [document for document in documents if id(document) not in taken]


def corrections(base: Model, test: Documents, draws: int) -> str:
    """Each round corrects mistakes of the last round's model, and is given only its own corrections."""
    rows = []
    for rounds, size in ((1, 1), (1, 6), (1, 30), (1, 100), (5, 20)):
        for has_unlabelled in (True, False):
            trials = []
            for batch, others in halves(test, draws):
                model, corrected = base, []
                for _ in range(rounds):
                    examples = mistakes(model, without(batch, corrected))[:size]
                    corrected += examples
                    model = trained(examples, without(batch, corrected) if has_unlabelled else [], base=model)
                trials.append((accuracy(model, others) - accuracy(base, others), accuracy(model, corrected)))
            (change, learned), worst = np.mean(trials, axis=0), min(trials)[0]
            shown = f"{change:+.2f}", f"{worst:+.2f}", f"{learned:.1f}"
            rows.append([rounds, size, "Yes" if has_unlabelled else "No", *shown])
    header = ["Rounds", "Mistakes a round", "Unlabelled rows", "Change in accuracy", "Worst draw", "Learned (%)"]
    return markdown_table(header, rows)


def section_figures(model: Model, documents: Documents, tag: str) -> tuple[float, float]:
    """The section's F1, and the share of the other stories that it draws in."""
    truth, found = np.array([tag in d.meta["tags"] for d in documents]), given(model, documents) == SECTION
    return 200 * (truth & found).sum() / (truth.sum() + found.sum()), 100 * found[~truth].mean()


def section_trial(base: Model, batch: Documents, others: Documents, tag: str) -> list[tuple[float, float]]:
    def answered(documents: Documents) -> list[Document]:
        return [relabelled(d, [SECTION]) if tag in d.meta["tags"] else d for d in documents]

    ten = [document for document in batch if tag in document.meta["tags"]][:10]
    rest = without(batch, ten)
    first = trained(answered(ten), rest, base=base)
    distances = distance_from_border(first.predict_proba(d.full_text for d in rest), first.labels.index(SECTION))
    asked = [rest[place] for place in most_worth_checking(distances)]
    examples, rest = answered(ten + asked), without(rest, asked)
    alone = trained(answered(ten), base=base)
    models = first, alone, trained(examples, rest, base=first), trained(examples, rest, base=base)
    return [section_figures(model, others, tag) for model in models]


def sections(base: Model, test: Documents, draws: int) -> str:
    """The nine most common tags stand in for new sections."""
    tags = [tag for tag, _ in Counter(tag for d in test for tag in d.meta["tags"]).most_common(9)]
    means = np.mean([section_trial(base, *parts, tag) for tag in tags for parts in halves(test, draws)], axis=0)
    names = [
        "Ten examples",
        "Ten examples, with no unlabelled rows",
        "And 20 answers, built on the first result",
        "And 20 answers, built on the base again",
    ]
    rows = [[name, f"{f1:.1f}", f"{drawn:.2f}"] for name, (f1, drawn) in zip(names, means, strict=True)]
    return markdown_table(["New section", "F1", "Other stories drawn in (%)"], rows)


def crossing(training: Documents, test: Documents) -> str:
    """Each base is trained on other rows than the examples. Training from the start uses the examples alone."""
    shuffled = [training[place] for place in np.random.RandomState(0).permutation(len(training))]
    sizes = 100, 300, 1000, 3000, 8000
    methods = {f"From the start, with `{preset}`": {"preset": preset} for preset in ("few", "news")}
    for preset, size in (("news", 10_000), ("few", 300), ("paper", 500)):
        methods[f"On a base of {size:,} rows (`{preset}`)"] = {"base": trained(shuffled[-size:], preset=preset)}
    rows = [
        [name, *(f"{accuracy(trained(shuffled[:size], **settings), test):.1f}" for size in sizes)]
        for name, settings in methods.items()
    ]
    renamed, renamed_test = (
        [relabelled(d, [f"my-{label}" for label in d.labels]) for d in part] for part in (shuffled, test)
    )
    largest = methods["On a base of 10,000 rows (`news`)"]
    rows.append(["On that first base, but with labels that it doesn't have"])
    rows[-1] += [f"{accuracy(trained(renamed[:size], **largest), renamed_test):.1f}" for size in sizes]
    return markdown_table(["Examples", *(f"{size:,}" for size in sizes)], rows)


def wrong_labels(test: Documents, draws: int) -> str:
    """A tenth of the labels are changed at random. Each method names the tenth that it doubts most."""
    trials = []
    for seed, (half, _) in enumerate(halves(test, draws)):
        random, labels = np.random.RandomState(seed), sorted({document.label for document in half})
        is_flipped = random.permutation(len(half)) < len(half) // 10
        truth = np.array([labels.index(document.label) for document in half])
        noisy = (truth + is_flipped * random.randint(1, len(labels), len(half))) % len(labels)
        documents = [Document(place, d.text, d.title, labels[noisy[place]]) for place, d in enumerate(half)]
        peer, folds = make_pipeline(TfidfVectorizer(), LogisticRegression()), KFold(5)
        theirs = cross_val_predict(peer, [d.full_text for d in half], noisy, cv=folds, method="predict_proba")
        own = theirs[np.arange(len(half)), noisy]
        orders = (
            [suspect.document.id for suspect in audit(documents)],
            np.argsort(own),
            np.argsort(own / theirs.max(axis=1)),
        )
        trials.append([100 * is_flipped[order[: is_flipped.sum()]].mean() for order in orders])
    peer_name = "scikit-learn's TF-IDF + logistic regression"
    names = "`corpus audit`", f"{peer_name}, by the label's probability", f"{peer_name}, by its ratio to the best"
    rows = [[name, f"{share:.1f}"] for name, share in zip(names, np.mean(trials, axis=0), strict=True)]
    return markdown_table(["Method", "Changed labels in its first tenth (%)"], rows)


def rare_classes(training: Documents, draws: int) -> str:
    """Three examples each of three rare tags, 100 of `other`, and 3,000 unlabelled headlines."""
    rare = {"vaccines", "flood", "electricity"}
    headlines = [d for d in training if d.meta["source"] == "urdupoint-2021"]
    headlines = [relabelled(d, [min(rare & set(d.meta["tags"]), default="other")]) for d in headlines]
    trials = []
    for batch, others in halves(headlines, draws):
        sizes = dict.fromkeys(sorted(rare), 3) | {"other": 100}
        examples = [d for label, size in sizes.items() for d in [d for d in batch if d.label == label][:size]]
        trials.append([])
        for unlabelled in ([], without(batch, examples)[:3000]):
            model = trained(examples, unlabelled, preset="few")
            probabilities = model.predict_proba(d.full_text for d in others)
            truth = np.array([document.label for document in others])
            tops = [np.argsort(-probabilities[:, model.labels.index(label)])[:20] for label in sorted(rare)]
            trials[-1].append(sum((truth[top] == label).sum() for top, label in zip(tops, sorted(rare), strict=True)))
    alone, helped = np.mean(trials, axis=0)
    return f"Right among the 20 surest of each rare class: {alone:.1f} of 60, and {helped:.1f} with unlabelled rows."


def speed(base: Model, training: Documents, test: Documents) -> str:
    examples = mistakes(base, test)[:100]
    headlines = [document for document in training if len(document.full_text.split()) < 25][-3000:]

    def seconds(**settings: object) -> float:
        started = time.perf_counter()
        trained(examples, headlines, **settings)
        return time.perf_counter() - started

    ours, few = np.min([(seconds(base="topics"), seconds(preset="few")) for _ in range(3)], axis=0)
    return f"100 corrections and 3,000 unlabelled headlines: {ours:.2f} s, {ours / few:.2f} times `few` ({few:.2f} s)."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--test", type=Path, required=True, help="the recipe topics-test, built into a file")
    parser.add_argument("--train", type=Path, required=True, help="the recipe topics-train, built into a file")
    parser.add_argument("--base", default="topics")
    parser.add_argument("--draws", type=int, default=4)
    parser.add_argument(
        "--only", action="append", choices=["corrections", "sections", "crossing", "audit", "rare", "speed"]
    )
    arguments = parser.parse_args()
    logging.getLogger("urdutc").setLevel(logging.ERROR)
    base, draws = urdutc.load(arguments.base), arguments.draws
    training, test = urdutc.read_corpus(arguments.train), urdutc.read_corpus(arguments.test)
    parts = {
        "corrections": lambda: corrections(base, test, draws),
        "sections": lambda: sections(base, test, draws),
        "crossing": lambda: crossing(training, test),
        "audit": lambda: wrong_labels(test, draws),
        "rare": lambda: rare_classes(training, draws),
        "speed": lambda: speed(base, training, test),
    }
    for name in arguments.only or parts:
        print(parts[name](), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
