"""Judges by a field's name whether it may leave in a job or an export."""

import re
from collections.abc import Iterable, Mapping
from enum import Enum
from functools import cached_property, lru_cache
from itertools import product
from typing import Any

from classify_route.routing.rules.fields import Role
from classify_route.routing.rules.rulebook import Rulebook
from classify_route.routing.rules.words import Phrases, singular, spelt, uncamel, words

_LONGEST_NAME = 60  # letters
_TELLING = 5  # letters, from which a private word counts inside another: "donorname"


class Ground(Enum):
    """Why a field goes or stays."""

    DESCRIBES = "it describes"
    GIVEN = "the manifest gives it"
    SENT = "you chose to send it"
    KEPT = "you chose to keep it"
    PRIVATE = "its name is private"
    INTERNAL = "its record marks it as internal"
    PRIVATE_NUMBER = "it seems to be a person's or an account's"
    LINKS = "it links rows and files"
    UNKNOWN = "it is not known to describe"

    @property
    def goes(self) -> bool:
        return self in (Ground.DESCRIBES, Ground.GIVEN, Ground.SENT)

    @property
    def is_withheld(self) -> bool:
        """Whether it stays wherever it is found, and with all that is under it."""
        return self in (Ground.KEPT, Ground.PRIVATE, Ground.INTERNAL)


class InternalMarks:
    """Knows the keys and attributes by which a part of a record says that it is not public."""

    def __init__(self, marks: Iterable[str]) -> None:
        self._values: dict[str, set[str]] = {}
        for keys, _, values in (mark.partition("=") for mark in marks):
            for key, value in product(keys.split("|"), values.split("|")):
                self._values.setdefault(_letters(key), set()).add(value.strip().lower())

    def is_one(self, key: object, value: object) -> bool:
        values = self._values.get(_letters(str(key)))
        return values is not None and str(value).strip().lower() in values

    def are_among(self, fields: Iterable[tuple[Any, Any]]) -> bool:
        return any(self.is_one(key, value) for key, value in fields)


class FieldJudge:
    """`chosen` says, by name, whether a person sent a field. That wins over the rules."""

    def __init__(self, rules: Rulebook, chosen: Mapping[str, bool] | None = None) -> None:
        table, self._names = rules.settings.handoff, rules.names
        choices = [(name, True) for name in table.send] + [(name, False) for name in table.keep]
        choices += (chosen or {}).items()
        self._chosen = {self.spelling(name): goes for name, goes in choices}
        self._private = Phrases({words(phrase): None for phrase in table.private})
        letters = ("".join(phrase) for phrase in self._private.values)
        self._private_letters = [each for each in letters if len(each) >= _TELLING]
        self._innocent = set(map(singular, table.not_private))
        self._listed = set(map(rules.names.key, rules.settings.records.descriptive))
        self._table = table
        self.marks = InternalMarks(table.internal_marks)
        self.ground = lru_cache(maxsize=4096)(self._ground)

    @cached_property
    def _description(self) -> re.Pattern[str]:
        describing, modifier = _any_of(self._table.describing), _any_of(self._table.modifiers)
        return re.compile(f"{modifier}*{describing}(?:{describing}|{modifier})*")

    @staticmethod
    def spelling(name: str) -> str:
        """Stricter than a field's key, so that sending "Note" does not send "local.note"."""
        return "".join(words(uncamel(name))) or name

    def _ground(self, name: str) -> Ground:
        chosen = self._chosen.get(self.spelling(name))
        if chosen is not None:
            return Ground.SENT if chosen else Ground.KEPT
        if self._is_private(name):
            return Ground.PRIVATE
        key = self._names.key(name)
        if key in self._listed or self._names.describe((name,)).role is Role.FORM:
            return Ground.DESCRIBES
        letters = "".join(filter(str.isalpha, "".join(self._names.own_words(name))))
        if len(letters) <= _LONGEST_NAME and self._description.fullmatch(letters):
            return Ground.DESCRIBES
        return Ground.UNKNOWN

    def _is_private(self, name: str) -> bool:
        parts = words(uncamel(name))
        if any(self._private.every(parts)):
            return True
        suspects = (part for part in parts if part not in self._innocent)
        return any(word in part for part in suspects for word in self._private_letters)


@lru_cache(maxsize=4096)
def _letters(name: str) -> str:
    return "".join(spelt(name))


def _any_of(phrases: Iterable[str]) -> str:
    """A pattern without spaces, since many columns have none: "rightsstatement"."""
    spellings = set()
    for phrase in filter(None, map(spelt, phrases)):
        spellings |= {"".join(phrase), "".join(map(singular, phrase))}
    choices = [each[:-1] + "(?:y|ie)" if each[-1] == "y" else each for each in sorted(spellings)]
    return f"(?:(?:{'|'.join(choices) or '(?!)'})s?)"
