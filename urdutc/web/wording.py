"""Rewording the library's advice for users of the web page, who can't pass options."""

from typing import Any

from urdutc.errors import Message
from urdutc.text.damage import printable

_FOR_UPLOADS = {
    "text_column": "Name the column that holds the stories “text”, and upload the file again.",
    "label_column": "Keep one column of labels, name it “label”, and upload the file again.",
    "encoding": "If it is text, save it as UTF-8 and upload it again.",
    "lines": "Split it into smaller files.",
    "split": "To get a label for each story, put each one in a separate file or on a separate line.",
    "sheet": "To read it, save it as a separate workbook.",
    "header_row": "If that is wrong, put the column names in the table's first row, and in no other row.",
    "delimiter": "Open it in a spreadsheet program, fix that row, and save it as .xlsx.",
}
_FOR_THE_DESK = _FOR_UPLOADS | {
    "text_column": "Choose the column of the stories when you add the file.",
    "title_column": "Choose the column of the headlines when you add the file.",
    "id_column": "Choose the column of the ids when you add the file.",
    "label_column": "Choose the column of the labels when you add the file.",
    "lines": "Tick “Each line is a story” when you add the file.",
}
_OTHERWISE = "Fix the file, or save it as a plain table with one header row, and add it again."


def for_upload(text: str, remedies: dict[str, str] = _FOR_UPLOADS) -> str:
    message = Message.of(text)
    return f"{message.fact} {remedies.get(message.setting, _OTHERWISE)}".strip() if message.setting else str(message)


def for_the_desk(value: Any) -> Any:
    """Reword every Message in a reply, however deeply it is nested in dicts and lists."""
    if isinstance(value, dict):
        return {key: for_the_desk(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(for_the_desk, value))
    return printable(for_upload(value, _FOR_THE_DESK)) if isinstance(value, Message) else value
