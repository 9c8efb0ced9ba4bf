"""A model's card as Markdown, which also reads well in a terminal."""

from collections.abc import Iterable, Sequence
from typing import Any

from urdutc.text.damage import for_terminal

# The details that a card may have for each label. Urdu comes last, so that it can't disturb the other columns in a
# terminal.
LABEL_COLUMNS = {
    "codes": "IPTC code",
    "parents": "Part of",
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
    "test_items": "Test items",
    "held_out_f1": "Held-out F1",
    "meanings": "Meaning",
    "urdu_names": "In Urdu",
}


def _cell(value: object) -> object:
    return f"{value:.1%}" if isinstance(value, float) else value


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    cells = [
        [" ".join(for_terminal(str(cell)).splitlines()).replace("|", "\\|").replace("<", "&lt;") for cell in row]
        for row in [header, *rows]
    ]
    widths = [min(max(len(row[place]) for row in cells), 40) for place in range(len(header))]
    cells.insert(1, ["-" * max(width, 3) for width in widths])
    return "\n".join("| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in cells)


def describe_scores(scores: dict[str, float]) -> str:
    if "accuracy" not in scores:  # a tagger's scores
        return f"micro-F1 was {scores['micro_f1']:.1%} and macro-F1 {scores['macro_f1']:.1%}"
    main = f"macro-F1 was {scores['macro_f1']:.1%} and accuracy {scores['accuracy']:.1%}"
    if "set_micro_f1" not in scores:
        return main
    return f"{main} for the main label, and micro-F1 over sets of labels {scores['set_micro_f1']:.1%}"


def render_card(card: dict[str, Any]) -> str:
    """Return the card as Markdown. Its optional `sections` maps more headings to text from the model's author."""
    data = card["data"]
    columns = {heading: card[key] for key, heading in LABEL_COLUMNS.items() if card.get(key)}
    labels = [
        [label, f"{count:,}", *(_cell(column.get(label, "")) for column in columns.values())]
        for label, count in data["labels"].items()
    ]
    settings = ", ".join(f"{name}={value}" for name, value in card["recipe"].items() if value not in (None, {}))
    size_heading = "Examples added" if "base" in card else "Documents"
    trained = f"Trained by urdutc {card['version']} on {data['documents']:,} documents (SHA-256 {data['sha256'][:16]})."
    parts = [
        f"# {card.get('name', 'urdutc model')}",
        card["summary"],
        trained,
        "## Labels",
        markdown_table(["Label", size_heading, *columns], labels),
    ]
    for heading, text in card.get("sections", {}).items():
        parts += [f"## {heading}", text]
    parts += ["## Calibration", card["calibration"]]
    if scores := card["scores"]:
        parts[-1] += f" On those documents, {describe_scores(scores)}."
    return "\n\n".join([*parts, "## Recipe", settings]) + "\n"
