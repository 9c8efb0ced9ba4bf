"""The tables of docs/papers.md. Each is written from its runs, with their settings under it."""

from collections.abc import Iterable, Sequence

from papers_claims import (
    CLASSIFIERS,
    CORPORA,
    NO_DIFFERENCE,
    YANG_SCORERS,
    Claim,
    Found,
    signed,
    x_form,
    yang_claims,
    zia_claims,
)
from papers_runs import ENGLISH, ZIA_CLASSIFIERS, by_fold, paired, settings_of


def _table(header: Sequence[str], rows: Iterable[Sequence[str]], *runs: str) -> str:
    lines = [f"| {' | '.join(row)} |" for row in [header, *rows]]
    lines.insert(1, "|---" * len(header) + "|")
    return "\n".join(lines) + (f"\n\n{settings_of(*runs)}" if runs else "")


def _percent(value: float) -> str:
    return f"{100 * value:.1f}"


def _name(classifier: str) -> str:
    return (
        CLASSIFIERS[classifier]
        if classifier == "knn"
        else CLASSIFIERS[classifier][0].upper() + CLASSIFIERS[classifier][1:]
    )


def _claims(claims: Iterable[Claim], *runs: str) -> str:
    return _table(["Claim", "Verdict", "What we measure"], ([c.text, c.verdict(), c.figures()] for c in claims), *runs)


def zia_best(found: Found) -> str:
    def best(run: str, classifier: str) -> str:
        rows = found[run].summary.query("scorer == 'ig' and classifier == @classifier")
        row = rows.loc[rows.score.idxmax()]
        return f"{_percent(row.score)} ({row.features:,})"

    runs = "zia", "zia-300", "zia-sib200"
    rows = ([_name(name), *(best(run, name) for run in runs)] for name in ZIA_CLASSIFIERS)
    return _table(["Classifier", "`news4`", "Sample of 300", "SIB-200"], rows, *runs)


def zia_scorers(found: Found) -> str:
    def mean(run: str, scorer: str, classifier: str) -> str:
        scores = found[run].summary.query("scorer == @scorer and classifier == @classifier").score
        return _percent(scores.mean()) if len(scores) else ""

    columns = {scorer.upper(): ("zia", scorer) for scorer in ("ig", "chi", "su", "gr")}
    columns |= {"OneR": ("zia", "oner"), "CFS": ("zia-cfs", "cfs")}
    columns |= {"IG, floor": ("zia-floor", "ig"), "GR, floor": ("zia-floor", "gr")}
    rows = ([_name(name), *(mean(*column, name) for column in columns.values())] for name in ZIA_CLASSIFIERS)
    return _table(["Classifier", *columns], rows, "zia", "zia-cfs", "zia-floor")


def zia_verdicts(found: Found) -> str:
    return _claims(zia_claims(found), "zia", "zia-k", "zia-kernels")


def train_small(found: Found) -> str:
    runs = "train-300", "train-sib200"
    rows = [
        [
            _name(row.classifier),
            row.weighting,
            f"{row.features:,}",
            *(_percent(found[run].summary.score[n]) for run in runs),
        ]
        for n, row in found[runs[0]].summary.iterrows()
    ]
    return _table(["Classifier", "Weighting", "Features", "Sample of 300", "SIB-200"], rows, *runs)


def boilerplate(found: Found) -> str:
    """The clean corpus's own folds differ from those of news4, so that change has no paired test."""
    clean, rows = found["tfidf-clean"], []
    for run, corpus in {
        "tfidf": "`news4`",
        "tfidf-clean": "`news4-clean`: no captions or links",
        "tfidf-no-repeats": "That, with each opening only once",
        "tfidf-no-bylines": "That, with no Latin bylines",
    }.items():
        cells = []
        for row in found[run].summary.itertuples():
            cell = f"{_percent(row.score)} ± {_percent(row.ci_high - row.score)}"
            if run != "tfidf-clean" and found[run].folds[["fold", "part", "id"]].equals(
                clean.folds[["fold", "part", "id"]]
            ):
                test = paired(by_fold(found[run], features=row.features), by_fold(clean, features=row.features))
                cell += f"; {signed(test.mean)} ± {_percent(test.high - test.mean)}"
            cells.append(cell)
        rows.append([corpus, *cells])
    shuffled = _percent(found["shuffled"].summary.score[0])
    table = _table(["Corpus", *(f"{count:,} features" for count in clean.summary.features)], rows, "tfidf")
    return f"{table} With shuffled labels and 5,000 features, `news4` gives {shuffled}."


def steps(found: Found) -> str:
    runs = "steps-news4", "steps-sib200"

    def change(run: str, number: int) -> str:
        row = found[run].comparisons.loc[number]
        return signed(row.difference) if row.verdict == NO_DIFFERENCE else f"**{signed(row.difference)}**"

    summary, rows = found[runs[0]].summary.drop_duplicates("classifier").set_index("classifier"), []
    for number, row in found[runs[0]].comparisons.sort_values("change", kind="stable").iterrows():
        own = summary.loc[row.classifier]
        about = [row.change.capitalize(), _name(row.classifier), f"{own.features:,}", own.weighting]
        rows.append([*about, *(change(run, number) for run in runs)])
    return _table(["Change", "Classifier", "Features", "Weighting", "`news4`", "SIB-200"], rows, *runs)


def yang_scores(found: Found) -> str:
    def cell(run: str, scorer: str) -> str:
        if scorer == "ece":
            return _percent(found[run].summary.query("scorer == 'ece'").score.mean())
        row = found[run].comparisons.set_index("change").loc[f"{x_form(scorer)} for {scorer}"]
        change = signed(row.difference)
        return f"{_percent(row.before)} {change if row.verdict == NO_DIFFERENCE else f'**{change}**'}"

    runs = {
        f"{name.upper()}, {CORPORA[corpus]}": f"yang-{name}-{corpus}" for name in ("nb", "svm") for corpus in ENGLISH
    }
    runs["NB, 20-Newsgroups, prior by frequency"] = "yang-frequency"
    rows = ([scorer, *(cell(run, scorer) for run in runs.values())] for scorer in ["ece", *YANG_SCORERS])
    return _table(["Scorer", *runs], rows, "yang-nb-newsgroups", "yang-svm-newsgroups", "yang-frequency")


def yang_verdicts(found: Found) -> str:
    return _claims(yang_claims(found))


TABLES = {
    table.__name__: table
    for table in (zia_best, zia_scorers, zia_verdicts, train_small, boilerplate, steps, yang_scores, yang_verdicts)
}
