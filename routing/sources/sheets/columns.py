"""Says what each column of a sheet is for."""

import re
from collections import defaultdict
from collections.abc import Sequence
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from classify_route.routing.files.grid import Cells
from classify_route.routing.rules.gate import Strictness
from classify_route.routing.rules.rulebook import Rulebook
from classify_route.routing.rules.words import singular, uncamel, words
from classify_route.routing.sources.records.levels import RecordWords

_BUNDLE = re.compile(r"(?:^|__)bundle:(\w+?)(?:__|$)", re.IGNORECASE)
_LONGEST_NAME = 60
_MOST_COLUMNS = 500


class Purpose(StrEnum):
    """The keys of the [sheet] table."""

    ID = "id"
    SPARE_ID = "spare_id"
    FILE = "file"
    ALIAS = "alias"
    WORK = "work"
    PART = "part"
    FOLDER = "folder"
    MASTER = "master"
    DERIVATIVE = "derivative"
    THUMBNAIL = "thumbnail"
    TEXT = "text"
    PARENT = "parent"
    CHILDREN = "children"
    COLLECTION = "collection"
    ORDER = "order"
    LABEL = "label"
    LEVEL = "level"
    SPARE_LEVEL = "spare_level"
    FORMAT = "format"


NAMING = (Purpose.FILE, Purpose.ID, Purpose.SPARE_ID)
COMPANIONS = (Purpose.MASTER, Purpose.DERIVATIVE, Purpose.THUMBNAIL, Purpose.TEXT)
# What a column is for when a number follows its name, as in Bulkrax's file_1 and parents_2.
_NUMBERED = {
    Purpose.FILE: Purpose.PART,
    **{each: each for each in (*COMPANIONS, Purpose.PARENT, Purpose.CHILDREN, Purpose.COLLECTION)},
}

# The positions of a table's columns for each purpose, in order of preference.
Layout = dict[Purpose, list[int]]


class _Meaning(NamedTuple):
    purpose: Purpose
    rank: int


class Columns:
    def __init__(self, rules: Rulebook) -> None:
        self.rules, self.key = rules, rules.names.key
        self.words = rules.settings.sheet.words
        self.looks = set(map(singular, self.words.looks))
        self._fillers = {word for filler in self.words.fillers for word in words(filler)}
        self._known: dict[str, dict[Purpose, int]] = defaultdict(dict)
        for purpose in Purpose:
            names = getattr(rules.settings.sheet, purpose)
            for rank, name in enumerate([names] if isinstance(names, str) else names):
                self._known[self.key(name)].setdefault(purpose, rank)
        self._meanings = lru_cache(maxsize=4096)(self._meanings_of)

    def layout(self, header: Cells) -> Layout:
        """A column may have several purposes, or none."""
        layout: Layout = {purpose: [] for purpose in Purpose}
        ranked = [
            (meaning.rank, position, meaning.purpose)
            for position, name in enumerate(header)
            for meaning in self._meanings(name)
        ]
        for _, position, purpose in sorted(ranked):
            layout[purpose].append(position)
        layout[Purpose.PART].sort()
        if header[:1] == ["parts"]:  # Archivematica's first column, where it names folders
            layout[Purpose.FILE].append(0)
        return layout

    def purposes(self, name: str) -> set[Purpose]:
        """What a column of this name is for."""
        return {meaning.purpose for meaning in self._meanings(name)}

    def score(self, cells: Cells) -> int:
        """How much a row looks like the header."""
        names = [cell for cell in dict.fromkeys(cells[:_MOST_COLUMNS]) if cell]
        names = [name for name in names if len(name) < _LONGEST_NAME]
        naming = {purpose for name in names for purpose in self.purposes(name)} & {*NAMING}
        return 3 * len(naming) + sum(map(self.describes, names))

    def describes(self, name: str) -> bool:
        """Whether the column may say what an item is, as a title or a genre does."""
        return bool(self.rules.names.describe((name,)).role)

    def is_known(self, name: str) -> bool:
        """Whether the rules have a use for a column of this name."""
        return bool(self._meanings(name)) or self.describes(name)

    def is_on_rights(self, name: str) -> bool:
        """Whether the gate reads the column more closely than it does any other."""
        return self.rules.gate.strictness((name,)) > Strictness.OTHER

    def is_on_access(self, name: str) -> bool:
        """Whether the column says, for each row, if it is open or closed."""
        return self.rules.gate.strictness((name,)) > Strictness.RIGHTS

    def has_access_column(self, header: Sequence[str]) -> bool:
        """Whether any of these columns is on access."""
        return any(self.is_on_access(name) for name in header if name)

    def is_about_access(self, header: Sequence[str]) -> bool:
        """Whether a table with these columns says who may see its items, and not what they are."""
        others = [name for name in header if name and self.purposes(name).isdisjoint(NAMING)]
        if any(map(self.describes, others)):
            return False
        # Any table may have a column of notes. It is on access only if it has little else.
        on_rights = [name for name in others if self.is_on_rights(name)]
        unknown = [name for name in others if not (name in on_rights or self._places(name))]
        is_telling = self.rules.compiled(RecordWords.of).is_telling
        is_plainly = self.has_access_column(on_rights) or any(map(is_telling, on_rights))
        return is_plainly or bool(on_rights and not unknown)

    def _places(self, name: str) -> bool:
        """Whether the column says which item is meant, or where it is."""
        places = self.rules.settings.records.places
        return bool(self.purposes(name)) or any(word in places for word in words(name))

    def _meanings_of(self, name: str) -> list[_Meaning]:
        if bundle := _BUNDLE.search(name):
            # DSpace's batch tools: a bundle that we do not know holds copies.
            return self._listed(f"bundle {bundle[1]}") or [_Meaning(Purpose.DERIVATIVE, 0)]
        name = name.partition("__")[0] or name
        if listed := self._listed(name):
            return listed
        spelling = words(uncamel(name))
        plain = [word for word in spelling if word not in self._fillers]
        as_role = self._listed(" ".join(plain))
        if roles := [each for each in as_role if each.purpose in (*COMPANIONS, Purpose.PART)]:
            return roles
        if len(spelling) < 2 or not spelling[-1].isdigit():
            return []
        unnumbered = self._listed(" ".join(spelling[:-1]))
        return [_Meaning(_NUMBERED[p], rank) for p, rank in unnumbered if p in _NUMBERED]

    def _listed(self, name: str) -> list[_Meaning]:
        return [_Meaning(*pair) for pair in self._known.get(self.key(name), {}).items()]
