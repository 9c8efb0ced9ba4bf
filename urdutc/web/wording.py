"""The library's advice, for someone who has a browser and no options to give."""

from typing import Any

from urdutc.errors import Message
from urdutc.text.damage import printable

_FOR_UPLOADS = {
    "text_column": "Name the column that holds the stories “text”, and upload the file again.",
    "label_column": "Keep one column of labels, name it “label”, and upload the file again.",
    "encoding": "If it is text, save it as UTF-8 and upload it again.",
    "lines": "Split it into smaller files.",
    "split": "To have a label for each, put each story in a file, or on a line, of its own.",
    "sheet": "To read it, save it as a workbook of its own.",
    "header_row": "If that is wrong, make the columns' names the table's first row, and its only such row.",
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
    """A reply of any shape, with every message in it worded."""
    if isinstance(value, dict):
        return {key: for_the_desk(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(for_the_desk, value))
    return printable(for_upload(value, _FOR_THE_DESK)) if isinstance(value, Message) else value
