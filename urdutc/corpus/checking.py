"""Checking a corpus for problems that could make its scores misleading."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from urdutc.corpus.artefacts import artefact_warnings, find_artefacts
from urdutc.corpus.boilerplate import find_boilerplate
from urdutc.corpus.duplicates import duplicate_groups, has_two_labels
from urdutc.corpus.giveaways import find_giveaways
from urdutc.documents import Document
from urdutc.errors import Message
from urdutc.text.language import bundled_check

_NO_LABEL = "(none)"
_UNBALANCED = 3  # warn if the largest class is this many times the size of the smallest
_THIN = 10
_CONFOUNDED = 0.05  # an outlet lacks a label if it has at most this share of the expected number of documents


def check_corpus(
    documents: Sequence[Document], other: Sequence[Document] | None = None, urdu: bool = True
) -> dict[str, Any]:
    """Return a report with the counts, the ids of the affected documents, and `warnings` for people to read."""
    labels = np.array([document.label or _NO_LABEL for document in documents])
    lengths = np.array([len(document.full_text.split()) for document in documents])
    language = bundled_check()
    texts = [document.full_text for document in documents]
    groups = duplicate_groups(texts)
    report: dict[str, Any] = {
        "documents": len(documents),
        "classes": {
            label: {
                "documents": len(words),
                "shortest": int(words.min()),
                "median": int(np.median(words)),
                "longest": int(words.max()),
            }
            for label in np.unique(labels).tolist()
            for words in [lengths[labels == label]]
        },
        "empty": [documents[place].id for place in np.flatnonzero(lengths == 0).tolist()],
        "not_urdu": [document.id for document in documents if urdu and language.objection(document.full_text)],
        "near_duplicates": [[documents[place].id for place in group] for group in groups],
        "two_labels": [
            [documents[place].id for place in group] for group in groups if has_two_labels(documents, group)
        ],
        "boilerplate": [asdict(phrase) for phrase in find_boilerplate(documents)],
        "giveaways": [asdict(phrase) for phrase in find_giveaways(documents)],
        "artefacts": find_artefacts(documents),
        "outlets": {},
    }
    for document, label in zip(documents, labels.tolist(), strict=True):
        if outlet := document.meta.get("outlet"):
            report["outlets"].setdefault(str(outlet), Counter())[label] += 1
    if other is not None:
        both = duplicate_groups(texts + [document.full_text for document in other])
        shared = (place for group in both if group[-1] >= len(texts) for place in group if place < len(texts))
        report["overlap"] = [documents[place].id for place in sorted(shared)]
    report["warnings"] = _class_warnings(report) + _text_warnings(report) + _outlet_warnings(report["outlets"])
    report["warnings"] += artefact_warnings(report["artefacts"])
    return report


def _class_warnings(report: dict[str, Any]) -> list[str]:
    sizes = {label: about["documents"] for label, about in report["classes"].items()}
    warnings: list[str] = []
    if unlabelled := sizes.pop(_NO_LABEL, 0):
        warnings.append(f"{unlabelled:,} document(s) have no label, and would be left out of training.")
    if sizes and max(sizes.values()) >= _UNBALANCED * min(sizes.values()):
        warnings.append(
            Message(
                f"Unbalanced: the largest class has {max(sizes.values()):,} documents and the smallest "
                f"{min(sizes.values()):,}.",
                "Compare models by macro-F1, and try {balance}.",
            )
        )
    if thin := [label for label, size in sizes.items() if size < _THIN]:
        warnings.append(f"These classes have under {_THIN} documents, too few for ten folds: {', '.join(thin)}.")
    return warnings


def _text_warnings(report: dict[str, Any]) -> list[str]:
    findings = {
        "empty": "empty text(s)",
        "not_urdu": "text(s) that aren't Urdu",
        "near_duplicates": "group(s) of near-duplicates",
        "two_labels": "group(s) of duplicates with two labels",
        "overlap": "document(s) that overlap with the second corpus",
    }
    warnings: list[str] = []
    for key, finding in findings.items():
        if found := report.get(key):
            example = " and ".join(map(str, found[0][:2])) if isinstance(found[0], list) else found[0]
            advice = "(converting with {dedupe} drops them)" if key == "near_duplicates" else ""
            warnings.append(Message(f"{len(found):,} {finding}, such as {example}", advice))
    for phrase in report["boilerplate"]:
        tells = " and ".join(f"the {name} {value!r}" for name, value in phrase["gives_away"].items())
        finding = f"Boilerplate in {phrase['documents']:,} documents" + (f" gives away {tells}" if tells else "")
        warnings.append(f"{finding}: {phrase['text']}")
    long_phrases = " ".join(phrase["text"] for phrase in report["boilerplate"]).casefold()
    for phrase in report["giveaways"]:
        if phrase["is_furniture"] and phrase["text"] not in long_phrases:
            warnings.append(
                f"Probably boilerplate, in {phrase['documents']:,} documents, {phrase['with_label']:,} of them "
                f"{phrase['label']!r} ({'; '.join(phrase['signs'])}): {phrase['text']}"
            )
    return warnings


def _outlet_warnings(outlets: dict[str, Counter[str]]) -> list[str]:
    totals = sum(outlets.values(), Counter())
    warnings: list[str] = []
    for label, size in sorted(totals.items()):
        expected = {outlet: counts.total() * size / totals.total() for outlet, counts in sorted(outlets.items())}
        lacking = [
            outlet
            for outlet, count in expected.items()
            if count >= _THIN / 2 and outlets[outlet][label] <= _CONFOUNDED * count
        ]
        if lacking:
            warnings.append(
                Message(
                    f"The label {label!r} is confounded with the outlet: few or none of its documents come from "
                    f"{', '.join(lacking)}.",
                    "Test with benchmark {group_by} outlet.",
                )
            )
    return warnings
