"""Finds thousands of phrases in one pass over a text, though OCR has misread some letters.

Letters that look alike are made the same. Each word then becomes a number: that of the listed word
which it is, begins with, or is one slip from. A phrase is a run of numbers, for Aho-Corasick.
"""

import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, product
from typing import Any, NamedTuple

Hit = tuple[int, int, str]  # where it starts and ends, and the phrase as its list has it
_Reading = tuple[bytes, ...]

_LOOK_ALIKE = str.maketrans("l1|05c", "iiiose")
_WORN = bytes.maketrans(b"bfua", b"htno")
_ANY_ENDING = b"*"
_OTHER_WORD = 0
_FAN = 64  # the automaton tries a node's branches one by one, so they are kept few
_SHORTEST_STEM = 4
_SHORTEST_OUTLINE = 6
_SHORTEST_MENDED_WORD = 5
_SHORTEST_MENDED_PHRASE = 11  # letters. One slip from a shorter one is often another real word.
_MOST_WORDS_KEPT = 200_000


def _shape_of(byte: int) -> int:
    letter = unicodedata.normalize("NFD", chr(byte).lower())[0].replace("ß", "s")
    shape = letter.translate(_LOOK_ALIKE)
    return ord(shape if shape.isascii() and shape.isalnum() else " ")


_SHAPES = bytes(map(_shape_of, range(256)))


def _shapes(text: str) -> bytes:
    """A byte for each character: its shape, or else a space."""
    return text.encode("latin-1", "replace").translate(_SHAPES)


def _outline(word: bytes) -> bytes:
    """A word with all that worn type confuses made the same. "ei" is the shape of "cl"."""
    return word.replace(b"rn", b"m").replace(b"ri", b"n").replace(b"ei", b"d").translate(_WORN)


def can_be_found(phrase: str) -> bool:
    """Only words in Latin letters can."""
    return bool(_shapes(phrase).split())


def phrases_in(lines: Sequence[str]) -> Iterator[str]:
    """A line of a list has several, parted by commas."""
    for line in lines:
        yield from filter(None, map(str.strip, line.split(",")))


def _words_of(option: str) -> list[bytes]:
    words = _shapes(option).split()
    if option.endswith("*") and words and len(words[-1]) >= _SHORTEST_STEM:
        words[-1] += _ANY_ENDING
    return words


def _readings(phrase: str) -> Iterator[_Reading]:
    """In a phrase, a/b is either word, a? may be left out, and abcd* has any ending."""
    choices = []
    for part in phrase.split():
        options = [_words_of(option) for option in part.split("/")]
        choices.append([*options, []] if part.endswith("?") else options)
    for chosen in product(*choices):
        if words := tuple(chain(*chosen)):
            yield words


def _meanings(lists: Mapping[str, Sequence[str]]) -> dict[_Reading, dict[str, str]]:
    """For each run of words, the phrase that it is in each list."""
    meanings: dict[_Reading, dict[str, str]] = defaultdict(dict)
    for name, lines in lists.items():
        for phrase in phrases_in(lines):
            for reading in _readings(phrase):
                meanings[reading].setdefault(name, phrase)
    # A word has one number. So a stem also stands for each listed word that begins with it.
    words = sorted(set(chain(*meanings)))
    for reading, phrases in list(meanings.items()):
        if _ANY_ENDING in b"".join(reading):
            for longer in product(*(_covered_by(word, words) for word in reading)):
                meanings[longer] = phrases | meanings[longer]
    return meanings


def _covered_by(word: bytes, words: Sequence[bytes]) -> Sequence[bytes]:
    if not word.endswith(_ANY_ENDING):
        return [word]
    return words[bisect_left(words, word[:-1]) : bisect_left(words, word[:-1] + b"~")]


def _bears_a_slip(reading: _Reading) -> bool:
    return sum(map(len, reading)) >= _SHORTEST_MENDED_PHRASE


def _less_one_letter(word: bytes) -> list[bytes]:
    return [word[:at] + word[at + 1 :] for at in range(len(word))]


class _Numbers(dict[bytes, int]):
    """Each word's number, which is negative after a slip. A new word's is worked out once."""

    def __init__(self, readings: Sequence[_Reading]) -> None:
        self._listed = {word: at for at, word in enumerate(dict.fromkeys(chain(*readings)), 1)}
        super().__init__(self._listed)
        self._outlines: dict[bytes, int] = {}
        self._stems: dict[bytes, list[tuple[bytes, int]]] = defaultdict(list)
        for word in sorted(self, key=len, reverse=True):
            if word.endswith(_ANY_ENDING):
                self._stems[word[:_SHORTEST_STEM]].append((word[:-1], self[word]))
            elif len(word) >= _SHORTEST_OUTLINE:
                self._outlines[_outline(word)] = self[word]
        self._near: dict[bytes, int] = {}
        # One slip leaves one half of a word as it was, and changes its length by at most one.
        self._halves: set[tuple[int, bytes]] = set()
        for word in dict.fromkeys(chain(*filter(_bears_a_slip, readings))):
            if len(word) >= _SHORTEST_MENDED_WORD and not word.endswith(_ANY_ENDING):
                self._allow_a_slip(word)

    def _allow_a_slip(self, word: bytes) -> None:
        self._near[word] = self[word]
        for less in _less_one_letter(word):
            self._near.setdefault(less, self[word])
        for length in range(len(word) - 1, len(word) + 2):
            half = length // 2
            self._halves |= {(length, word[: length - half]), (-length, word[-half:])}

    def __missing__(self, word: bytes) -> int:
        if len(self) > _MOST_WORDS_KEPT:
            self.clear()
            self.update(self._listed)
        number = self[word] = self._outlines.get(_outline(word)) or self._nearest(word)
        return number

    def _nearest(self, word: bytes) -> int:
        for stem, number in self._stems.get(word[:_SHORTEST_STEM], ()):
            if word.startswith(stem):
                return number
        length = len(word)
        half = length // 2
        if (length, word[:-half]) in self._halves or (-length, word[-half:]) in self._halves:
            for less in (word, *_less_one_letter(word)):
                if less in self._near:
                    return -self._near[less]
        return _OTHER_WORD


def _spelt(numbers: Any) -> str:
    """Two characters each, from ranges that do not meet, so that no match begins inside a word."""
    import numpy as np

    rest, first = np.divmod(np.abs(np.asarray(numbers)), _FAN)
    return np.column_stack((first + 1, rest + 1 + _FAN)).astype("<u2").tobytes().decode("utf-16-le")


def _edges(shapes: bytes) -> Any:
    """An array with a row for each word: where it starts and ends."""
    import numpy as np

    is_space = np.frombuffer(b" " + shapes + b" ", np.uint8) == ord(" ")
    return np.flatnonzero(is_space[1:] != is_space[:-1]).reshape(-1, 2)


class FoundPhrases(NamedTuple):
    """What was found in one text."""

    lists: set[str]  # those that have any hit
    hits_of: Callable[[str], list[Hit]]  # one of those lists, in the order in which they end


class PhraseFinder:
    """`lists` has the lines of each list of phrases, by its name."""

    def __init__(self, lists: Mapping[str, Sequence[str]]) -> None:
        import ahocorasick
        import numpy as np

        meanings = _meanings(lists)
        readings = list(meanings)
        self._numbers = _Numbers(readings)
        self._lengths = np.array([len(reading) for reading in readings], int)
        self._bears_a_slip = np.array([_bears_a_slip(reading) for reading in readings], bool)
        self._lists_with = [tuple(meanings[reading]) for reading in readings]
        # For each list, the phrase that each reading is, or else "".
        self._phrases = {name: np.full(len(readings), "", object) for name in lists}
        self._automaton = ahocorasick.Automaton()
        spelt, start = _spelt([self._numbers[word] for word in chain(*readings)]), 0
        for at, reading in enumerate(readings):
            self._automaton.add_word(spelt[start : start + 2 * len(reading)], at)
            start += 2 * len(reading)
            for name, phrase in meanings[reading].items():
                self._phrases[name][at] = phrase
        self._automaton.make_automaton()
        self._is_in = {name: phrases != "" for name, phrases in self._phrases.items()}

    def find(self, text: str) -> FoundPhrases:
        import numpy as np

        shapes = _shapes(text)
        numbers = np.fromiter(map(self._numbers.__getitem__, shapes.split()), np.int32)
        matches = self._automaton.iter(_spelt(numbers)) if len(self._automaton) else ()
        at, readings = np.fromiter(chain.from_iterable(matches), int).reshape(-1, 2).T
        last = at // 2
        first = last - self._lengths[readings] + 1
        slips_before = np.concatenate(([0], np.cumsum(numbers < 0)))
        stands = self._bears_a_slip[readings] | (slips_before[first] == slips_before[last + 1])
        edges = _edges(shapes)
        starts, ends, readings = edges[first[stands], 0], edges[last[stands], 1], readings[stands]

        @cache
        def hits_of(name: str) -> list[Hit]:
            (own,) = self._is_in[name][readings].nonzero()
            phrases = self._phrases[name][readings[own]].tolist()
            return list(zip(starts[own].tolist(), ends[own].tolist(), phrases, strict=True))

        lists = {name for at in set(readings.tolist()) for name in self._lists_with[at]}
        return FoundPhrases(lists, hits_of)
