"""Every text that the page can show is in its table, with an Urdu form."""

import ast
import json
import re
from html.parser import HTMLParser

from tests.support import ROOT
from urdutc.desk.sheet import REASONS
from urdutc.pages import is_urdu

TABLE = json.loads((ROOT / "resources/page/texts.json").read_text(encoding="utf-8"))
PLACEHOLDER = re.compile(r"\{\w*\}")
SENTENCE_END = re.compile(r"(?<=\.) (?=[A-Z]|urdutc)")


def texts_of_scripts():
    scripts = "".join(path.read_text(encoding="utf-8") for path in sorted((ROOT / "resources/page").glob("*.js")))
    return re.findall(r'\bt\("([^"]+)"', scripts)


def texts_of_the_template():
    class Texts(HTMLParser):
        is_fixed = False

        def handle_starttag(self, tag, attributes):
            self.is_fixed = ("translate", "no") in attributes
            wanted = ("placeholder", "aria-label", "data-drop")
            texts.extend(value for name, value in attributes if name in wanted and not self.is_fixed)

        def handle_data(self, data):
            if re.search("[a-z]", data) and not self.is_fixed:
                texts.append(data.strip())

    texts = []
    Texts().feed((ROOT / "resources/templates/serve.html").read_text(encoding="utf-8"))
    return texts


def sentences_of_the_desk():
    """The desk's error and progress messages, except the store's start-up errors, which go to the terminal."""

    def text_of(node):
        if isinstance(node, ast.JoinedStr):
            return "".join(part.value if isinstance(part, ast.Constant) else "{}" for part in node.values)
        return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""

    texts = []
    for path in [*sorted((ROOT / "urdutc/desk").glob("*.py")), ROOT / "urdutc/web/wording.py"]:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and re.search(r"(Error|advance|note)$", ast.unparse(node.func)):
                texts += map(text_of, node.args[:1])
            elif isinstance(node, ast.Assign | ast.Dict):
                values = node.values if isinstance(node, ast.Dict) else [node.value]
                texts += [text for text in map(text_of, values) if text.endswith(".") and "Excel" not in text]
    sentences = [sentence for text in texts for sentence in SENTENCE_END.split(text)]
    return [sentence for sentence in sentences if re.match("[A-Z]", sentence) and not re.search(r"\{\w", sentence)]


def test_the_table_has_every_text():
    shapes = {PLACEHOLDER.sub("{}", english) for english in TABLE}
    missing = [text for text in [*texts_of_scripts(), *texts_of_the_template(), *REASONS.values()] if text not in TABLE]
    missing += [sentence for sentence in sentences_of_the_desk() if sentence not in shapes]
    assert list(dict.fromkeys(missing)) == []


def test_each_translation_is_urdu_and_has_the_same_placeholders():
    for english, urdu in TABLE.items():
        assert sorted(PLACEHOLDER.findall(urdu)) == sorted(PLACEHOLDER.findall(english)), english
        assert re.search("[\u0600-\u06ff]", urdu) and not re.search("[\u064a\u0643]", urdu), english
    assert is_urdu(" ".join(TABLE.values()))
