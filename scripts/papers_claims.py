"""Each claim of the two papers as paired tests. Its verdict is worded from their results, and from nothing else."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import pandas as pd
from papers_runs import ENGLISH, UNKERNELLED, ZIA_CLASSIFIERS, by_fold, paired
from sklearn.metrics import precision_recall_fscore_support

import urdutc
from urdutc.experiments.significance import ALPHA, Difference, holm

Found = Mapping[str, urdutc.Experiment]
CLASSIFIERS = {
    "svm": "linear SVM",
    "nb": "multinomial NB",
    "nb-bernoulli": "Bernoulli NB",
    "svm-rbf": "RBF SVM",
    "svm-poly": "polynomial SVM",
    "c45": "C4.5",
    "knn": "kNN",
}
CORPORA = {"newsgroups": "20-Newsgroups", "reuters": "Reuters", "webkb": "WebKB"}
YANG_SCORERS = ["ig-ovr", "chi-ovr", "mi", "df", "gini", "dia", "cmfs", "ocfs", "dfpfs"]
NO_DIFFERENCE = "no measurable difference"


def signed(value: float) -> str:
    points = round(100 * value, 1)
    return f"{points:+.1f}".replace("-", "\N{MINUS SIGN}") if points else "0.0"


@dataclass(frozen=True)
class Claim:
    """Each test is a lead that the claim says is positive or, if it `says_alike`, nothing."""

    text: str
    what: str
    tests: dict[str, Difference]
    says_alike: bool = False

    def _outcomes(self) -> dict[str, str]:
        outcomes = {}
        for (name, test), p_value in zip(
            self.tests.items(), holm([t.p_value for t in self.tests.values()]), strict=True
        ):
            if p_value >= ALPHA:
                outcomes[name] = NO_DIFFERENCE
            else:
                outcomes[name] = "holds" if test.mean > 0 and not self.says_alike else "doesn't hold"
        return outcomes

    def verdict(self) -> str:
        groups: dict[str, list[str]] = {}
        for name, outcome in self._outcomes().items():
            groups.setdefault(outcome, []).append(name)
        *few, (most_common, _) = sorted(groups.items(), key=lambda group: len(group[1]))
        text = "; ".join([*(f"{outcome} for {', '.join(names)}" for outcome, names in few), most_common])
        return text[0].upper() + text[1:] + (" for the rest" if few else "")

    def figures(self) -> str:
        outcomes, parts = self._outcomes(), []
        for name, test in self.tests.items():
            figure = f"{signed(test.mean)} ± {100 * (test.high - test.mean):.1f}"
            parts.append(f"{name} {figure if outcomes[name] == NO_DIFFERENCE else f'**{figure}**'}".strip())
        return f"{self.what}: {'; '.join(parts)}"


def _scorer_leads(run: urdutc.Experiment, first: str, second: str, classifiers: list[str]) -> dict[str, Difference]:
    return {
        CLASSIFIERS[name]: paired(*(by_fold(run, classifier=name, scorer=scorer) for scorer in (first, second)))
        for name in classifiers
    }


def _knn_by_fold(run: urdutc.Experiment, k: int, measure: str) -> pd.Series:
    [setting] = run.summary.setting[run.summary.neighbours == str(k)]
    place = ["precision", "recall", "F1"].index(measure)
    scores = {
        fold: precision_recall_fscore_support(rows.label, rows[setting].astype(str), average="macro", zero_division=0)
        for fold, rows in run.predictions.groupby("fold", sort=False)
    }
    return pd.Series({fold: figures[place] for fold, figures in scores.items()})


def zia_claims(found: Found) -> Iterator[Claim]:
    zia, floor, kernels = found["zia"], found["zia-floor"], found["zia-kernels"]

    def with_ig(classifier: str, run: urdutc.Experiment = zia, **more: object) -> pd.Series:
        return by_fold(run, classifier=classifier, scorer="ig", **more)

    def over(first: str, others: list[str]) -> dict[str, Difference]:
        return {CLASSIFIERS[name]: paired(with_ig(first), with_ig(name)) for name in others}

    yield Claim("The linear SVM is the best classifier", "Its lead with IG over", over("svm", ZIA_CLASSIFIERS[1:]))
    yield Claim("NB is the second best", "Bernoulli NB's lead with IG over", over("nb-bernoulli", ZIA_CLASSIFIERS[3:]))
    yield Claim("IG and CHI perform alike", "IG's lead", _scorer_leads(zia, "ig", "chi", ZIA_CLASSIFIERS), True)
    yield Claim(
        "IG and SC perform alike, if SC scores single terms",
        "IG's lead over `su`",
        _scorer_leads(zia, "ig", "su", ZIA_CLASSIFIERS),
        True,
    )
    size = found["zia-cfs"].summary.selected.mean()
    subsets = {
        CLASSIFIERS[name]: paired(with_ig(name, features=100), by_fold(found["zia-cfs"], classifier=name))
        for name in ZIA_CLASSIFIERS
    }
    what = f"The lead of IG's 100 best terms over `cfs`, which keeps about {size:.0f}"
    yield Claim("IG and SC perform alike, with SC as the paper defines it: a merit of subsets", what, subsets, True)
    yield Claim("OneR is consistently poor", "IG's lead over it", _scorer_leads(zia, "ig", "oner", ZIA_CLASSIFIERS))
    what = "GR's lead over IG, both with the floor"
    yield Claim("GR is the best scorer for NB and C4.5", what, _scorer_leads(floor, "gr", "ig", UNKERNELLED[1:4]))
    yield Claim(
        "IG is better than GR for the kernel SVMs", "IG's lead", _scorer_leads(zia, "ig", "gr", ["svm-rbf", "svm-poly"])
    )
    knn = {
        name: _scorer_leads(run, "ig", "gr", ["knn"])["kNN"]
        for name, run in (("GR with the floor", floor), ("plain GR", zia))
    }
    yield Claim("IG is better than GR for kNN", "IG's lead over", knn)
    cuts = {
        f"{count:,} terms": paired(with_ig("svm", features=count), with_ig("svm", features=5000))
        for count in (100, 500, 2000)
    }
    yield Claim("The linear SVM hardly depends on selection", "The change from 5,000 terms to", cuts, True)

    def spread(classifier: str) -> pd.Series:
        return (with_ig(classifier, features=100) - with_ig(classifier, features=5000)).abs()

    spreads = {CLASSIFIERS[name]: paired(spread("knn"), spread(name)) for name in ZIA_CLASSIFIERS[:-1]}
    yield Claim(
        "kNN depends most on the number of features", "Its change from 100 to 5,000 terms, less that of", spreads
    )
    degrees = {
        f"degree {d}": paired(*(by_fold(kernels, classifier="svm-poly", gamma=0, degree=n) for n in (1, d)))
        for d in (2, 3)
    }
    yield Claim("The polynomial kernel is best at degree 1", "Its lead at the default gamma over", degrees)
    gamma = {"": paired(*(by_fold(kernels, classifier="svm-rbf", gamma=value) for value in (0, 0.01)))}
    yield Claim("The RBF kernel is best at the default gamma", "Its lead over gamma 0.01", gamma)

    def k_leads(best: int, others: tuple[int, ...], measure: str) -> dict[str, Difference]:
        return {
            f"k = {k}": paired(*(_knn_by_fold(found["zia-k"], each, measure) for each in (best, k))) for k in others
        }

    yield Claim("kNN's precision rises until k = 19", "The lead of k = 19 over", k_leads(19, (1, 5, 13), "precision"))
    yield Claim("After that it stays level", "The lead of k = 19 over", k_leads(19, (35, 70), "precision"), True)
    for measure in ("recall", "F1"):
        yield Claim(f"kNN's {measure} peaks at k = 13", "The lead of k = 13 over", k_leads(13, (1, 5, 19, 70), measure))

    small = {"the sample": found["zia-300"], "SIB-200": found["zia-sib200"]}
    for name in ("nb", "nb-bernoulli"):
        leads = {corpus: paired(with_ig(name, run), with_ig("svm", run)) for corpus, run in small.items()}
        yield Claim(f"On a small corpus, NB is best ({CLASSIFIERS[name]})", "Its lead over the linear SVM on", leads)
    for name in ("nb", "nb-bernoulli"):
        leads = {
            corpus: paired(*(with_ig(name, run, features=n) for n in (500, 5000))) for corpus, run in small.items()
        }
        yield Claim(
            f"There, NB should have at most 500 features ({CLASSIFIERS[name]})", "The lead of 500 over 5,000 on", leads
        )


def x_form(scorer: str) -> str:
    return scorer.removesuffix("-ovr") + "x"


def yang_claims(found: Found) -> Iterator[Claim]:
    def gains(run: str, scorers: list[str], sign: int = 1, metric: str = "micro_f1") -> dict[str, Difference]:
        pairs = {x_form(name).upper(): (x_form(name), name)[::sign] for name in scorers}
        return {name: paired(*(by_fold(found[run], metric, scorer=s) for s in pair)) for name, pair in pairs.items()}

    def but(*names: str) -> list[str]:
        return [scorer for scorer in YANG_SCORERS if scorer not in names]

    gain, loss = "The X form's gain", "The plain form's lead over"
    yield Claim(
        "On 20-Newsgroups with NB, X improves all but IG and DFPFS",
        gain,
        gains("yang-nb-newsgroups", but("ig-ovr", "dfpfs")),
    )
    yield Claim(
        "There, IGX is below IG, and DFPFSX below DFPFS", loss, gains("yang-nb-newsgroups", ["ig-ovr", "dfpfs"], -1)
    )
    yield Claim(
        "On 20-Newsgroups with the SVM, X improves all but DFPFS", gain, gains("yang-svm-newsgroups", but("dfpfs"))
    )
    yield Claim("There, DFPFSX is below DFPFS", loss, gains("yang-svm-newsgroups", ["dfpfs"], -1))
    yield Claim(
        "On Reuters with NB, X improves CHI, DF, DIA, OCFS and DFPFS",
        gain,
        gains("yang-nb-reuters", ["chi-ovr", "df", "dia", "ocfs", "dfpfs"]),
    )
    yield Claim("On Reuters with the SVM, X improves all but MI", gain, gains("yang-svm-reuters", but("mi")))
    yield Claim("On WebKB with NB, X improves all but IG and MI", gain, gains("yang-nb-webkb", but("ig-ovr", "mi")))
    yield Claim("On WebKB with the SVM, X improves all but MI and DIA", gain, gains("yang-svm-webkb", but("mi", "dia")))
    yield Claim("There, MIX is below MI, and DIAX below DIA", loss, gains("yang-svm-webkb", ["mi", "dia"], -1))
    curves = {CORPORA[corpus]: gains(f"yang-nb-{corpus}", ["ig-ovr"])["IGX"] for corpus in ENGLISH}
    yield Claim("With NB, the curves of IGX and IG coincide", "IGX's gain on", curves, True)
    auc = gains("yang-nb-newsgroups", but("ig-ovr", "dfpfs"), metric="auc")
    yield Claim("On 20-Newsgroups with NB, X raises AUC for all but IG and DFPFS", f"{gain} in AUC", auc)

    def ece_leads(scorers: list[str], sign: int) -> dict[str, Difference]:
        run = found["yang-nb-newsgroups"]
        pairs = {name.removesuffix("-ovr").upper(): ("ece", name)[::sign] for name in scorers}
        return {name: paired(*(by_fold(run, "micro_f1", scorer=s) for s in pair)) for name, pair in pairs.items()}

    yield Claim(
        "On 20-Newsgroups with NB, ECE beats all but GINI and CMFS",
        "ECE's lead over",
        ece_leads(but("gini", "cmfs"), 1),
    )
    yield Claim("There, GINI and CMFS beat ECE", "The lead over ECE of", ece_leads(["gini", "cmfs"], -1))
