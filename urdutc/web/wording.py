"""The library's advice, for someone who has a browser and no options to give."""

from urdutc.errors import Message

_REMEDIES = {
    "text_column": "Name the column that holds the stories “text”, and upload the file again.",
    "label_column": "Keep one column of labels, name it “label”, and upload the file again.",
    "encoding": "If it is text, save it as UTF-8 and upload it again.",
    "lines": "Split it into smaller files.",
}


def for_upload(text: str) -> str:
    message = Message.of(text)
    return f"{message.fact} {_REMEDIES[message.setting]}" if message.setting in _REMEDIES else str(message)
