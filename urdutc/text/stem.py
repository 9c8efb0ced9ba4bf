"""A light, inflectional stemmer. Its rules are data: see `resources/stemmer.txt`."""

from collections.abc import Callable

from urdutc.plugins import Plugin
from urdutc.text.cache import WordCache
from urdutc.text.lexicon import Lexicon

_VOWELS = "اآو"
_SHORTEST_BASE = 2


class Stemmer:
    def __init__(self, rules: list[str], lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        lines: dict[str, list[list[str]]] = {}
        for kind, *fields in map(str.split, rules):
            lines.setdefault(kind, []).append(fields)

        def words(kind: str) -> list[str]:
            return [word for fields in lines[kind] for word in fields]

        self._stems: dict[str, str] = {}
        # Longer roots are added last, so they win. A causative is then a separate verb, not its base verb's past tense.
        for root in sorted(words("verb"), key=len):
            endings = words("after-vowel" if root[-1] in _VOWELS else "after-consonant")
            self._stems.update(dict.fromkeys([root + ending for ending in endings], root))
        self._stems.update((root, root) for root in words("verb") if not root.endswith("ا"))
        for adjective in words("adjective"):
            self._stems.update((adjective[:-1] + ending, adjective) for ending in "ایے")
        for stem, *forms in lines["irregular"]:
            self._stems.update(dict.fromkeys([stem, *forms], stem))
        self._stems.update((word, word) for word in words("keep"))
        self._suffixes: dict[str, list[tuple[str, float, list[str]]]] = {}  # by their last letter
        for suffix, share, *endings in lines["suffix"]:
            rule = suffix, float(share), [ending.strip("-") for ending in endings]
            self._suffixes.setdefault(suffix[-1], []).append(rule)
        self._endings = tuple(suffix for suffix, *_ in lines["suffix"])

    def __call__(self, words: list[str]) -> list[str]:
        listed, endings = self._stems.get, self._endings
        return [listed(word) or (self._strip(word) if word.endswith(endings) else word) for word in words]

    def _strip(self, word: str) -> str:
        for suffix, share, endings in self._suffixes[word[-1]]:
            base = word.removesuffix(suffix)
            if base == word or len(base) < _SHORTEST_BASE:
                continue
            count = self._lexicon.count
            stem = max([base + ending for ending in endings], key=count)
            # The stem must be a known word. This stops the rules from changing names and loan words.
            if count(stem) >= share * max(count(word), 1):
                return stem
        return word


def own_stemmer(plugin: Plugin) -> Callable[[list[str]], list[str]]:
    """Wrap the user's stemming function. Each word stays one token, even if the function returns spaces or nothing."""

    def stem(word: str) -> str:
        with plugin.blamed("stem"):
            found = word if word == "\n" else plugin.target(word)
            if not isinstance(found, str):
                raise TypeError(f"it gave {found!r} for {word!r}, but a stem must be a string")
        return "_".join(found.split()) or word

    stems = WordCache(stem, 200_000)
    return lambda words: list(map(stems.__getitem__, words))
