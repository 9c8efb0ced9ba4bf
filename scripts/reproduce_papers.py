"""Run the experiments behind docs/papers.md, and print its tables. Resumes, like `urdutc benchmark`."""

import argparse
import shlex
import subprocess
import sys
from pathlib import Path

import pandas as pd

from urdutc.experiments.report_tables import verdict_table
from urdutc.experiments.significance import ALPHA, corrected_t_test, holm
from urdutc.features.scorers import X_FORMS
from urdutc.model.card import markdown_table

YANG = "--preset yang --language en"
YANG_CUT = f"{YANG} --classifiers svm-rbf --features 400,2000 --folds 3"
RUNS = {
    "zia-news4": "benchmark {news4} --preset zia",
    "zia-300": "benchmark {news4} --preset zia --sample 300",
    "zia-sib200": "benchmark {sib200} --preset zia",
    "zia-sweeps": "benchmark {news4} --preset zia --scorers ig --features 1000 --classifiers knn,svm-poly,svm-rbf "
    "--neighbours 1,3,5,9,13,19,35,79 --degree 1,2,3 --gamma 0,0.01,0.1",
    "tfidf": "benchmark {news4} --scorers ig,chi --classifiers svm --features 5000",
    "shuffled": "benchmark {news4} --scorers ig --classifiers svm --features 5000 --shuffle-labels",
    "outlets": "benchmark {news4} --scorers ig --classifiers svm --features 5000 --group-by outlet",
    "steps-news4": "ablate {news4} --steps all --repeats 3",
    "steps-sib200": "ablate {sib200} --repeats 3",
    "yang-20ng-nb": f"benchmark {{newsgroups}} {YANG} --classifiers nb",
    "yang-reuters-nb": f"benchmark {{reuters}} {YANG} --classifiers nb",
    "yang-webkb-nb": f"benchmark {{webkb}} {YANG} --classifiers nb",
    "yang-20ng-svm": f"benchmark {{newsgroups}} {YANG_CUT} --sample 5000",
    "yang-reuters-svm": f"benchmark {{reuters}} {YANG_CUT} --sample 5000",
    "yang-webkb-svm": f"benchmark {{webkb}} {YANG} --classifiers svm-rbf --features 400,2000",
}


def show(title: str, frame: pd.DataFrame) -> None:
    rows = [[name, *(f"{100 * value:.1f}" for value in row)] for name, row in frame.iterrows()]
    print(f"\n{title}\n\n{markdown_table(['', *map(str, frame.columns)], rows)}")


def print_zia(folder: Path) -> None:
    for name in ("zia-news4", "zia-300", "zia-sib200"):
        summary = pd.read_csv(folder / name / "summary.csv")
        show(f"{name}, IG", summary[summary.scorer == "ig"].pivot_table("macro_f1", "classifier", "features"))
        show(f"{name}, mean over feature counts", summary.pivot_table("macro_f1", "classifier", "scorer"))
    for name in ("zia-sweeps", "tfidf", "shuffled", "outlets"):
        columns = ["scorer", "classifier", "neighbours", "degree", "gamma", "macro_f1", "pooled_macro_f1"]
        print(f"\n{name}\n{pd.read_csv(folder / name / 'summary.csv')[columns].to_string(index=False)}")
    for name in ("steps-news4", "steps-sib200"):
        print(f"\n{name} {verdict_table(pd.read_csv(folder / name / 'comparisons.csv')).markdown()}")


def print_yang(folder: Path) -> None:
    """Plain score and the X form's change, averaged over feature counts. A star marks Holm's p < 0.05."""
    names = [name for name in RUNS if name.startswith("yang")]
    for metric in ("micro_f1", "auc"):
        columns = []
        for name in names:
            scores = pd.read_csv(folder / name / "results.csv").pivot_table(metric, "fold", "scorer")
            tests = [corrected_t_test(scores[x] - scores[plain], 1 / (len(scores) - 1)) for plain, x in X_FORMS.items()]
            cells = [
                f"{100 * scores[plain].mean():.1f} {100 * test.mean:+.1f}{'*' * (p_value < ALPHA)}"
                for plain, test, p_value in zip(X_FORMS, tests, holm([test.p_value for test in tests]), strict=True)
            ]
            columns.append([*cells, f"{100 * scores['ece'].mean():.1f}"])
        print(f"\n{metric}\n\n" + markdown_table(["", *names], zip([*X_FORMS, "ece"], *columns, strict=True)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for corpus in ("news4", "sib200", "newsgroups", "reuters", "webkb"):
        parser.add_argument(f"--{corpus}", required=True, metavar="CORPUS")
    parser.add_argument("--out", type=Path, default=Path("runs/papers"))
    arguments = parser.parse_args()
    for name, template in RUNS.items():
        words = [word.format(**vars(arguments)) for word in shlex.split(template)]
        command = [sys.executable, "-m", "urdutc", *words, "--out", str(arguments.out / name)]
        subprocess.run(command, check=True, stdout=sys.stderr)
    print_zia(arguments.out)
    print_yang(arguments.out)


if __name__ == "__main__":
    main()
