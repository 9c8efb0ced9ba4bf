"""Which of the given documents can be learned from, and their fields."""

from collections.abc import Callable, Iterable, Sequence

from urdutc.documents import Document, label_key, with_usual_spellings
from urdutc.errors import InputError, Message, SettingError
from urdutc.validation import check_text

_LEAST_DOCUMENTS = 4


def usable(documents: Iterable[Document], note: Callable[[str], None], for_training: bool = True) -> list[Document]:
    """Those with a label and a text. Says how many lack one, and stops if too little is left to learn from."""
    documents = with_usual_spellings(documents)
    labelled = [document for document in documents if document.label]
    if not labelled:
        advice = "Give a table with a label column (see {label_column}), or a folder per class."
        raise InputError(Message("No document has a label.", advice))
    kept = [document for document in labelled if document.full_text.strip()]
    for lack, left in (
        ("label", [document for document in documents if not document.label]),
        ("text", [document for document in labelled if not document.full_text.strip()]),
    ):
        if left:
            note(f"Left out {len(left):,} document(s) with no {lack}, such as {left[0].id}.")
    if for_training and len({document.label for document in kept}) == 1:
        raise InputError(f"There is a single class, {kept[0].label!r}. Add documents of at least one more class.")
    if len(kept) < (_LEAST_DOCUMENTS if for_training else 1):
        raise InputError(f"Too few documents: {len(kept)}. Give at least {_LEAST_DOCUMENTS}, and better 50 per class.")
    return kept


def field_values(documents: Sequence[Document], field: str, setting: str) -> list[str]:
    """Each document's value of the field that `setting` names."""
    names = sorted({name for document in documents for name in document.meta})
    matches = [name for name in names if label_key(name) == label_key(check_text(setting, field))]
    if not matches:
        fact = f"The corpus has no field {field!r}. It has: {', '.join(names) or 'none'}."
        raise SettingError(Message(fact, f"Change {{{setting}}}."))
    return [str(document.meta.get(matches[0]) or "(none)") for document in documents]
