"""Word-level normalization: the two hehs, letters that can only end a word, and spelling variants."""

import itertools
import re

from urdutc.text.cache import WordCache
from urdutc.text.lexicon import Lexicon
from urdutc.text.normalize import ARABIC_HEH, ASPIRATE, HEH, MARKS, YEH

_STOPS = "بپتٹجچدڈڑکگ"  # often aspirated
_SONORANTS = "رلمن"  # rarely aspirated, and writers disagree about when
_INNER_FORM = {"ے": YEH, "ں": "ن"}
_MOST_CHOICES = 4
_MOST_PIECES = 4

_DOUBTFUL = re.compile(f"{ARABIC_HEH}|{ASPIRATE}(?<![{_STOPS}].)|ے.|ں.|ء[{YEH}ے]|ئ$")
_PIECE = re.compile(f"[^ےں]*[ےں][{MARKS}]*|[^ےں]+")
_HEH_AFTER = re.compile(f"(?:([{_STOPS}{_SONORANTS}])[{MARKS}]{{0,4}})?([{ARABIC_HEH}{ASPIRATE}])")


class Speller:
    """Gives each token its usual spelling, as one word or, where a space was missing, several."""

    def __init__(self, lexicon: Lexicon, variants: list[str]) -> None:
        self._lexicon = lexicon
        self._readings = WordCache(self._split, 10_000)
        self._variants = {other: usual for usual, *others in map(str.split, variants) for other in others}

    def __call__(self, tokens: list[str]) -> list[str]:
        words: list[str] = []
        done = 0
        for place in itertools.compress(itertools.count(), map(_DOUBTFUL.search, tokens)):
            words += tokens[done:place] + self._readings[tokens[place]]
            done = place + 1
        words += tokens[done:]
        return list(map(self._variants.get, words, words))

    def _split(self, token: str) -> list[str]:
        """Return the token as one or more words.

        Bari ye or nun ghunna inside a token means either that a space is missing, or that the writer meant yeh or nun.
        The token is cut after each such letter, and dynamic programming finds the most likely way to join the pieces.
        """
        pieces = _PIECE.findall(token)
        if len(pieces) == 1:
            return [self._respell(token)]
        best: list[tuple[float, int, str]] = [(0.0, 0, "")]
        for end in range(1, len(pieces) + 1):
            readings = []
            word = pieces[end - 1]
            for start in range(end - 1, max(end - 1 - _MOST_PIECES, -1), -1):
                if start < end - 1:
                    word = pieces[start].replace("ے", _INNER_FORM["ے"]).replace("ں", _INNER_FORM["ں"]) + word
                spelled = self._respell(word)
                readings.append((best[start][0] + self._lexicon.log_probability(spelled), start, spelled))
            best.append(max(readings))
        words, end = [], len(pieces)
        while end:
            _, end, word = best[end]
            words.append(word)
        return words[::-1]

    def _respell(self, word: str) -> str:
        if ARABIC_HEH in word or ASPIRATE in word:
            word = self._choose_hehs(word)
        if word.endswith("ئ"):  # either the final yeh is missing, or this is the izafat on a word that ends in yeh
            return max([word + YEH, word[:-1] + YEH], key=self._lexicon.count)
        if "ء" in word:
            return max([word, re.sub(f"ء(?=[{YEH}ے])", "ئ", word)], key=self._lexicon.count)
        return word

    def _choose_hehs(self, word: str) -> str:
        """Choose between the two hehs. Return the most common spelling or, for an unknown word, the default one."""
        letters = list(word)
        choices: dict[int, str] = {}
        for match in _HEH_AFTER.finditer(word):
            before, heh = match.groups()
            place = match.end() - 1
            if before is None:
                letters[place] = HEH
            elif heh == ARABIC_HEH or before in _SONORANTS:
                aspirated = heh == ASPIRATE or (before in _STOPS and place < len(word) - 1)
                order = ASPIRATE + HEH if aspirated else HEH + ASPIRATE
                letters[place] = order[0]
                if len(choices) < _MOST_CHOICES:
                    choices[place] = order
        spellings = []
        for chosen in itertools.product(*choices.values()):
            for place, letter in zip(choices, chosen, strict=True):
                letters[place] = letter
            spellings.append("".join(letters))
        return max(spellings, key=self._lexicon.count)
