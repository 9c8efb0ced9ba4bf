"""Every text that the page can show is in its table, with an Urdu form. The table has no unused entries."""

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


def text_of(node):
    """The text of a string literal, with {} for each value in an f-string. It is empty for any other node."""
    if isinstance(node, ast.JoinedStr):
        return "".join(part.value if isinstance(part, ast.Constant) else "{}" for part in node.values)
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""


def sentences_of_the_desk():
    """The desk's error and progress messages, except the store's start-up errors, which go to the terminal."""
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


def sentences_of_the_package():
    """Every sentence of every string in the Python source, except docstrings."""
    texts = []
    for path in sorted((ROOT / "urdutc").rglob("*.py")):
        nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        fragments = {part for node in nodes if isinstance(node, ast.JoinedStr) for part in node.values}
        texts += [text_of(node) for node in nodes if node not in docstrings and node not in fragments]
    return {sentence for text in texts for sentence in re.split(r"(?<=\.) (?=[A-Z{]|urdutc)", text)}


def pattern_for_source(english):
    """Matches the entry as the source writes it. The place and the final full stop may be added by other code."""
    sentence = english.removeprefix("{place}: ").removesuffix(".")
    place = "(.+: )?" if english.startswith("{place}: ") else ""
    return re.compile(place + ".+".join(map(re.escape, PLACEHOLDER.split(sentence))) + r"\.?")


def test_the_table_has_every_text():
    shapes = {PLACEHOLDER.sub("{}", english) for english in TABLE}
    missing = [text for text in [*texts_of_scripts(), *texts_of_the_template(), *REASONS.values()] if text not in TABLE]
    missing += [sentence for sentence in sentences_of_the_desk() if sentence not in shapes]
    assert list(dict.fromkeys(missing)) == []


def test_every_entry_still_matches_a_text_in_the_source():
    """If a message is reworded and its entry is not, the Urdu page shows that message in English."""
    step_of_a_job = re.findall(r'step: "([^"]+)"', (ROOT / "resources/page/jobs.js").read_text(encoding="utf-8"))
    from_the_server = TABLE.keys() - {*texts_of_scripts(), *texts_of_the_template(), *step_of_a_job}
    sentences = sentences_of_the_package()
    stale = [english for english in from_the_server if not any(map(pattern_for_source(english).fullmatch, sentences))]
    assert sorted(stale) == []


def test_each_translation_is_urdu_and_has_the_same_placeholders():
    for english, urdu in TABLE.items():
        assert sorted(PLACEHOLDER.findall(urdu)) == sorted(PLACEHOLDER.findall(english)), english
        assert re.search("[\u0600-\u06ff]", urdu) and not re.search("[\u064a\u0643]", urdu), english
    assert is_urdu(" ".join(TABLE.values()))
