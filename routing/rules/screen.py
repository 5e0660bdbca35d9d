"""Looks in an item's own words for what is private. `screen.toml` says what that looks like.

Every kind is found in the same way: as a cluster of cues that stand near each other.
"""

import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from importlib import import_module
from typing import NamedTuple

from classify_route.routing.rules.noisy_phrases import (
    FoundPhrases,
    Hit,
    PhraseFinder,
    can_be_found,
    phrases_in,
)
from classify_route.routing.values.errors import Problem
from classify_route.routing.values.sentences import nearest
from classify_route.schemas.tables.screen import Cluster, Cue, ScreenRules

_CANCELS_WITHIN = 30_000  # characters. A file of many papers may have some that were not released.
_SETTING = 80  # characters on each side of a phrase, that `before` and `after` can see
_BLOCK, _LONGEST = 1000, 150  # characters that a pattern reads at a time, and may match
_SECTION, _OVERLAP = 1_000_000, 40_000  # characters at a time, so that memory stays level
_UNSEEN = "\0\u00ad\u200b\u2060"  # a null, a soft hyphen and spaces of no width
_HYPHENS = "\u2010\u2012\u2013\u2212"  # as a word processor may set them in a number
_BROKEN_WORD = re.compile(r"-\n(?<=[a-z]-\n)([a-z]+) ?")

_Points = Mapping[str, Sequence[int]]


class Match(NamedTuple):
    """A cluster of cues, by their places in the text that `as_screened` gives."""

    kind: str
    start: int  # of the cue that the others stand around
    cues: Sequence[tuple[int, int]]


def as_screened(pages: Sequence[str]) -> str:
    """One text, with ligatures undone and broken words joined. Pages and lines keep their count."""
    text = "\f".join(page.replace("\f", "\n") for page in pages)
    # Line by line, since a line of ASCII then costs nothing.
    lines = map(partial(unicodedata.normalize, "NFKC"), text.splitlines(keepends=True))
    text = "".join(lines).replace("\r\n", "\n")
    for unseen in _UNSEEN:
        text = text.replace(unseen, "")
    for hyphen in _HYPHENS:
        text = text.replace(hyphen, "-")
    return _BROKEN_WORD.sub(lambda broken: f"{broken[1]}\n", text)


def place_in(text: str, at: int) -> tuple[int, int]:
    """The page, or 0 in a text that has only one, and the line on that page."""
    page = text.count("\f", 0, at) + 1 if "\f" in text else 0
    return page, text.count("\n", text.rfind("\f", 0, at) + 1, at) + 1


class Screen:
    def __init__(self, rules: ScreenRules) -> None:
        self._rules = rules
        self._finder = PhraseFinder(rules.words)
        self._patterned = {name for name, cues in rules.cues.items() for c in cues if c.pattern}
        self._cues_using: dict[str | None, set[str]] = defaultdict(set)
        for name, cues in rules.cues.items():
            for cue in cues:
                self._cues_using[cue.words].add(name)

    def matches(self, text: str, most: int = 1) -> list[Match]:
        """Up to `most` of each kind, in the order of the text."""
        kinds = {name: kind for name, kind in self._rules.kinds.items() if kind.enabled}
        found: dict[str, dict[int, Match]] = {name: {} for name in kinds}
        for own_start in range(0, len(text), _SECTION):
            offset = max(0, own_start - _OVERLAP)
            section = text[offset : own_start + _SECTION + _OVERLAP]
            listed = self._finder.find(section)
            of_words = (self._cues_using[name] for name in listed.lists)
            possible = self._patterned.union(listed.lists, *of_words)  # lists that may have hits
            search = _Search(section, listed, self._rules, self._patterned)
            own = range(own_start - offset, own_start - offset + _SECTION)
            for name, kind in kinds.items():
                for cluster in kind.when:
                    is_too_long = cluster.longest and len(text) > cluster.longest
                    if is_too_long or not possible.issuperset(cluster.needs):
                        continue
                    clusters = search.clusters(cluster, kind.points, own)
                    while len(found[name]) < most and (hits := next(clusters, None)):
                        cues = [(offset + start, offset + end) for start, end, _ in hits]
                        found[name].setdefault(cues[0][0], Match(name, cues[0][0], sorted(cues)))
        every = [match for of_kind in found.values() for match in of_kind.values()]
        return sorted(every, key=lambda match: match.start)


class _Search:
    """The cues in one text. Phrases are all found at once, and patterns only where needed."""

    def __init__(
        self, text: str, listed: FoundPhrases, rules: ScreenRules, patterned: set[str]
    ) -> None:
        self._text, self._cues = text, rules.cues
        self._listed, self._patterned = listed, patterned
        self._patterns: dict[tuple[str, int], list[Hit]] = {}
        self._phrases: dict[str, list[Hit]] = {}

    def clusters(self, cluster: Cluster, points: _Points, among: range) -> Iterator[list[Hit]]:
        """The cues of each such cluster, beginning with the one that it is around."""
        first = next(iter(cluster.needs))
        looked_to = among.start
        for centre in sorted(self._between(first, 0, len(self._text))):
            start, end, _ = centre
            if not looked_to <= start < among.stop:
                continue
            # A cue just after this one has nearly the same neighbours.
            looked_to = start + cluster.within // 4
            low, high = max(0, start - cluster.within), end + cluster.within
            hits = self._needed(cluster, low, high)
            if not hits or self._is_spared(cluster, low, high):
                continue
            if cluster.score is None or self._reaches(cluster.score, points, low, high):
                yield [centre, *hits]
                looked_to = high

    def _needed(self, cluster: Cluster, low: int, high: int) -> list[Hit]:
        needed = []
        for name, least in cluster.needs.items():
            hits = self._between(name, low, high)
            if not _has_different(hits, least):
                return []
            needed += hits
        return needed

    def _reaches(self, score: int, points: _Points, low: int, high: int) -> bool:
        """It starts from the most that could be scored, so that it can give up early."""
        best = {name: sum(each for each in points[name] if each > 0) for name in points}
        possible = sum(best.values())
        for name, of_each in points.items():
            count = _count_different(self._between(name, low, high))
            possible += sum(of_each[:count]) - best[name]
            if possible < score:
                return False
        return possible >= score

    def _is_spared(self, cluster: Cluster, low: int, high: int) -> bool:
        for name, least in cluster.unless.items():
            if _has_different(self._between(name, low, high), least):
                return True
        if cluster.cancelled_by is None:
            return False
        stamps = self._phrases_of(cluster.cancelled_by)
        nearest_stamp = bisect_left(stamps, (low - _CANCELS_WITHIN,))
        return nearest_stamp < bisect_left(stamps, (high + _CANCELS_WITHIN,))

    def _between(self, name: str, low: int, high: int) -> list[Hit]:
        phrases = self._phrases_of(name)
        hits = phrases[bisect_left(phrases, (low,)) : bisect_left(phrases, (high,))]
        if name in self._patterned:
            for block in range(low // _BLOCK, high // _BLOCK + 1):
                hits += [hit for hit in self._patterns_of(name, block) if low <= hit[0] < high]
        return hits

    def _patterns_of(self, name: str, block: int) -> list[Hit]:
        """The matches that begin in a block. They are kept, since clusters overlap."""
        if (name, block) not in self._patterns:
            hits = self._patterns[name, block] = []
            low, high = block * _BLOCK, (block + 1) * _BLOCK
            for cue in self._cues[name]:
                if cue.pattern is None:
                    continue
                for match in _compiled(cue.pattern).finditer(self._text, low, high + _LONGEST):
                    if match.start() < high and _passes(cue.check, match[0]):
                        hits.append((match.start(), match.end(), match[0]))
        return self._patterns[name, block]

    def _phrases_of(self, name: str) -> list[Hit]:
        if name not in self._phrases:
            lists, hits_of = self._listed
            hits = list(hits_of(name)) if name in lists else []
            for cue in self._cues.get(name, ()):
                if cue.words and cue.words in lists:
                    hits += self._in_setting(cue, hits_of(cue.words))
            self._phrases[name] = sorted(hits)
        return self._phrases[name]

    def _in_setting(self, cue: Cue, hits: list[Hit]) -> list[Hit]:
        text = self._text
        if cue.capitals:
            hits = [hit for hit in hits if text[hit[0] : hit[1]].isupper()]
        if cue.after:
            follows = _compiled(cue.after).match
            hits = [hit for hit in hits if follows(text, hit[1], hit[1] + _SETTING)]
        if cue.before:
            precedes = _compiled(cue.before).fullmatch
            hits = [hit for hit in hits if precedes(self._line_before(hit[0]))]
        return hits

    def _line_before(self, start: int) -> str:
        before = self._text[max(0, start - _SETTING) : start]
        return before.rpartition("\n")[2].rpartition("\f")[2]


def _has_different(hits: Sequence[Hit], least: int) -> bool:
    return len(hits) >= least and (least == 1 or _count_different(hits) >= least)


def _count_different(hits: Sequence[Hit]) -> int:
    """A phrase that is repeated counts once, and so do phrases that overlap."""
    different, counted_to = set(), 0
    for start, end, phrase in sorted(hits):
        if start >= counted_to:
            different.add(phrase)
            counted_to = end
    return len(different)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern)


@cache
def _validator(check: str) -> Callable[[str], bool]:
    is_valid: Callable[[str], bool] = import_module(f"stdnum.{check}").is_valid
    return is_valid


def _passes(check: str | None, number: str) -> bool:
    return check is None or _validator(check)("".join(filter(str.isalnum, number)))


def screen_problems(file: str, layer: ScreenRules, rules: ScreenRules) -> Iterator[Problem]:
    """What one file of rules has that would silently find nothing."""
    yield from _undefined(file, layer, rules)
    yield from _idle(file, layer, rules)


def _undefined(file: str, layer: ScreenRules, rules: ScreenRules) -> Iterator[Problem]:
    lists = [*rules.words, *rules.cues]
    used: list[tuple[str, str | None, list[str]]] = []
    for name, kind in layer.kinds.items():
        if not rules.kinds[name].when:
            remedy = nearest(name, [other for other in rules.kinds if other != name])
            yield Problem(file, f"a new kind needs a `when`.{remedy}", f"screen.kinds.{name}")
        for cluster in kind.when:
            for each in (*cluster.needs, *cluster.unless, *kind.points, cluster.cancelled_by):
                used.append((f"screen.kinds.{name}", each, lists))
    for name, cues in layer.cues.items():
        for cue in cues:
            used.append((f"screen.cues.{name}", cue.words, list(rules.words)))
    for place, wanted, known in used:
        if wanted and wanted not in known:
            remedy = nearest(wanted, known) or " Add it to [screen.words]."
            yield Problem(file, f'there is no list "{wanted}".{remedy}', place)


def _idle(file: str, layer: ScreenRules, rules: ScreenRules) -> Iterator[Problem]:
    used = {cue.words for cues in rules.cues.values() for cue in cues}
    for kind in rules.kinds.values():
        for cluster in kind.when:
            used.update(cluster.needs, cluster.unless, kind.points, [cluster.cancelled_by])
    for name in (*layer.words, *layer.cues):
        if name not in used:
            remedy = nearest(name, sorted(filter(None, used))) or " Name it in a kind's `when`."
            yield Problem(file, f'no kind uses the list "{name}".{remedy}', "screen")
    for name, lines in layer.words.items():
        for phrase in phrases_in(lines):
            if not can_be_found(phrase):
                cause = f'"{phrase}" is not in Latin letters. Give it as a cue\'s pattern.'
                yield Problem(file, cause, f"screen.words.{name}")
    for name, cues in layer.cues.items():
        for check in filter(None, (cue.check for cue in cues)):
            try:
                _validator(check)
            except (ImportError, AttributeError):
                cause = f'python-stdnum has no check "{check}". Name one such as us.ssn or luhn.'
                yield Problem(file, cause, f"screen.cues.{name}")
