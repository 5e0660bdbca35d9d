"""The restriction gate: finds wording that restricts access or marks cultural sensitivity."""

import html
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from enum import Enum, IntEnum, auto
from functools import lru_cache
from typing import NamedTuple

from classify_route.routing.rules.fields import FieldNames, Path, Role, Values
from classify_route.routing.rules.words import (
    MARKUP,
    URL,
    Phrases,
    Words,
    fold,
    spelt,
    uncamel,
    words,
)
from classify_route.routing.wording import quoted
from classify_route.schemas.overrides import Restrictions

_CLAUSE = re.compile(r"[;|]|(?<=[^\W\d]{3})[.!](?:\s|$)|(?<=\d)\.(?:\s|$)|\n\s*\n")
_LONG_CLAUSE = 160
_NOT_OPEN = frozenset({"not", "never", "but", "only", "after", "from", "when", "once", "if"})


class Sense(Enum):
    STOP = auto()
    CULTURAL = auto()
    OPEN = auto()
    PASS = auto()
    EXCEPTION = auto()


class Strictness(IntEnum):
    OTHER = auto()  # only an unmistakable phrase stops
    RIGHTS = auto()  # any listed phrase stops
    RESTRICTIONS = auto()  # unlisted wording stops too, and "no" is open
    ACCESS = auto()  # the same, but "yes" is open


class Clause(NamedTuple):
    field: str
    text: str
    cultural: bool = False
    trigger: str = ""  # the first word of the phrase that stops it

    @property
    def key(self) -> str:
        """What a release lifts: this wording in this field, however it is spaced or cased."""
        return f"{' '.join(spelt(self.field))}: {' '.join(spelt(self.text)) or self.text}"

    def __str__(self) -> str:
        mark = ", a mark of cultural sensitivity" if self.cultural else ""
        start = max(0, fold(self.text).find(self.trigger) - 40) * (len(self.text) > _LONG_CLAUSE)
        excerpt = f"…{self.text[start:]}" if start else self.text
        return f"{self.field} says {quoted(excerpt, _LONG_CLAUSE)}{mark}"


def senses_of(rules: Restrictions, reuse_stops: bool) -> dict[Words, Sense]:
    """The meanings that one file of rules gives to phrases. A stop is listed last, so it wins."""
    return {
        words(phrase): sense
        for sense, phrases in (
            (Sense.EXCEPTION, rules.exceptions),
            (Sense.PASS, rules.passes),
            (Sense.OPEN, rules.open),
            (Sense.STOP if reuse_stops else Sense.PASS, rules.reuse),
            (Sense.STOP, [*rules.unmistakable, *rules.stop]),
            (Sense.CULTURAL, rules.cultural),
        )
        for phrase in phrases
    }


class Gate:
    def __init__(
        self, senses: Mapping[Words, Sense], rules: Restrictions, names: FieldNames
    ) -> None:
        self._rules, self._names = rules, names
        self._phrases = Phrases(senses)
        self._unmistakable = set(map(words, rules.unmistakable))
        # Most text holds none of these, and one search says so sooner than parsing it.
        tells = {max(phrase, key=len)[:-1] for phrase in self._unmistakable if phrase}
        self._tell = re.compile("|".join(map(re.escape, sorted(tells | set(rules.links)))))
        self._fields = {
            **dict.fromkeys(map(names.key, rules.restriction_fields), Strictness.RESTRICTIONS),
            **dict.fromkeys(map(names.key, rules.access_fields), Strictness.ACCESS),
        }
        self._yes, self._no, self._blank = (
            set(map(words, answers)) for answers in (rules.yes, rules.no, rules.blank)
        )
        self._markers = set(map(fold, rules.markers))
        self.strictness = lru_cache(maxsize=4096)(self._strictness)
        self._judged = lru_cache(maxsize=32768)(self._judge)
        self.in_place = lru_cache(maxsize=32768)(self._in_place)

    def in_fields(self, values: Values) -> list[Clause]:
        found: list[Clause] = []
        for path, value in values:
            strictness = self.strictness(path)
            if strictness is not Strictness.OTHER or self._tell.search(fold(value)):
                found += self._judged(self._names.describe(path).label, value, strictness)
            if self._names.describe(path).role is Role.FOLDER:
                found += self._in_stated_folder(value)
        return found

    def in_filename(self, name: str) -> list[Clause]:
        folded = fold(name)
        for marker in self._markers:
            if marker in folded and spelt(name.rpartition(".")[0] or name)[-1:] == [marker]:
                return list(self._judged("the file name", name, Strictness.RIGHTS))
        return []

    def _in_place(self, below_root: tuple[str, ...], above: tuple[str, ...]) -> tuple[Clause, ...]:
        named = [Clause("the folder", name) for name in above if fold(name) in self._markers]
        worded = [
            clause._replace(text=name)
            for name in below_root
            for clause in self._judged("the folder", uncamel(name), Strictness.RIGHTS)[:1]
        ]
        return (*named, *worded)

    def _in_stated_folder(self, value: str) -> Sequence[Clause]:
        folders = tuple(filter(None, re.split(r"[/\\]", value)))
        if re.match(r"[/\\]|[A-Za-z]:", value):
            return self.in_place(folders[-1:], folders[:-1])
        return self.in_place(folders, ())

    def _strictness(self, path: Path) -> Strictness:
        field = self._names.describe(path)
        # "access": {"status": …} is about access alone; "access": {"file": …} is not.
        keys = field.keys[-2:] if field.keys[-1] in ("status", "level", "statement") else ()
        for key in (field.keys[-1].rstrip("0123456789"), *keys):
            if key.startswith(("accession", "accessed", "accessib", "accessor")):
                continue
            if key in self._fields:
                return self._fields[key]
            for name, strictness in self._fields.items():
                if _is_misspelling(key, name):
                    return strictness
        for word in spelt(uncamel(" ".join(path))):
            if any(word == name or _is_misspelling(word, name) for name in self._rules.rights_words):
                return Strictness.RIGHTS
        return Strictness.OTHER

    def _judge(self, field: str, value: str, strictness: Strictness) -> tuple[Clause, ...]:
        found = []
        stands_alone = strictness > Strictness.RIGHTS and URL.fullmatch(value.strip())
        for link in URL.findall(value):
            if any(part in link.lower() for part in self._rules.links):
                found.append(Clause(field, link, cultural="localcontexts" in link.lower()))
            elif stands_alone and not any(part in link.lower() for part in self._rules.open_links):
                found.append(Clause(field, link))
        # Tags are dropped, but not their words: "<restricted>" may be a cataloguer's brackets.
        text = URL.sub(" ", html.unescape(value))
        if "</" in text or "/>" in text or "<br>" in text:
            text = MARKUP.sub(" ", text)
        for clause in filter(None, map(str.strip, _CLAUSE.split(text))):
            if stop := self._stop_in(words(clause), strictness):
                found.append(Clause(field, clause, stop[1] is Sense.CULTURAL, stop[0]))
        return tuple(found)

    def _stop_in(self, text: Words, strictness: Strictness) -> tuple[str, Sense] | None:
        matches = list(self._phrases.every(text))
        harmless = [(at, end) for at, end, sense in matches if sense in (Sense.OPEN, Sense.PASS)]
        covered: dict[int, int] = {}  # for each word, the end of the harmless phrase over it
        for at, end in harmless:
            for position in range(at, end):
                covered[position] = max(end, covered.get(position, 0))
        left = [(text[at:end], sense) for at, end, sense in matches if covered.get(at, 0) < end]
        if strictness is Strictness.OTHER:
            left = [match for match in left if match[0] in self._unmistakable]
        senses = {sense: phrase[0] for phrase, sense in left}
        for sense in (Sense.CULTURAL, Sense.STOP):
            if sense in senses:
                return senses[sense], sense
        if strictness is Strictness.OTHER:
            return None
        if strictness is Strictness.RIGHTS:
            says_open = any(s is Sense.OPEN and end - at > 1 for at, end, s in matches)
            return ("", Sense.STOP) if says_open and Sense.EXCEPTION in senses else None
        open_answers = self._yes if strictness is Strictness.ACCESS else self._no
        if not text or text in open_answers or text in self._blank:
            return None
        rest = {word for position, word in enumerate(text) if position not in covered}
        qualified = Sense.EXCEPTION in senses or not _NOT_OPEN.isdisjoint(rest)
        return ("", Sense.STOP) if qualified or not harmless else None


def _is_misspelling(typed: str, name: str) -> bool:
    """A short word with one letter changed is often another word: content, consent."""
    if min(len(typed), len(name)) < 5 or abs(len(typed) - len(name)) > 2 or typed[0] != name[0]:
        return False
    changes = Counter(typed) - Counter(name), Counter(name) - Counter(typed)
    is_slip = len(name) > 9 or sum(change.total() for change in changes) <= 1
    return is_slip and SequenceMatcher(None, typed, name).ratio() >= (0.85 if any(changes) else 0.8)
