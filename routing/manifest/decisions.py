"""People's saved answers: which of them stand, and which items they belong to."""

import hashlib
import json
from bisect import insort
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import chain
from typing import Any, NamedTuple

from classify_route.routing.item import Item

Decision = Mapping[str, Any]
_Subject = tuple[str, str, str | None]  # an item, an action and a fingerprint


class Action(StrEnum):
    TYPE = "type"
    STRUCTURE = "structure"
    RELEASE = "release"
    RESTRICT = "restrict"
    SPOT_CHECK = "spot_check"
    UNDO = "undo"
    SPLIT = "split"
    JOIN = "join"
    VERSION_OF = "version_of"
    SET_ASIDE = "set_aside"
    NO_TRANSCRIPT = "no_transcript"
    SEND_FIELD = "send_field"
    KEEP_FIELD = "keep_field"
    WHOLE = "whole"  # the file is all there, though it seems cut short
    LAYOUT = "layout"  # keeps a layout line for this collection, or drops one
    RULE = "rule"  # keeps a local rule for this collection


# Intake applies these, and finds their items by their `members`.
REGROUPINGS = (Action.SPLIT, Action.JOIN, Action.VERSION_OF, Action.SET_ASIDE)
TAKING_OUT = (Action.SET_ASIDE, Action.VERSION_OF)  # after which a file is no item
SETTINGS = (Action.LAYOUT, Action.RULE)  # each has a `table`, and its `item` says what that is for
# A file that is called whole may have pages.
_CHANGE_THE_ITEMS = (Action.STRUCTURE, Action.WHOLE, *REGROUPINGS, *SETTINGS)
ON_FIELDS = (Action.SEND_FIELD, Action.KEEP_FIELD)  # their `item` is the name of a field
A_FILE = "file"  # the value of a split or a setting aside whose member is a file, and no item
FRONT_AND_BACK = "front and back"  # the value of a split whose piece of two is that
BACK_AND_FRONT = "back and front"  # the same, scanned the other way round

_NAMING_KEYS = ("item", "action", "value", "who", "when", "answer")
_DEEDS = {
    Action.SPLIT: "made a split",
    Action.JOIN: "made a join",
    Action.VERSION_OF: "made it a version",
    Action.SET_ASIDE: "set it aside",
    Action.NO_TRANSCRIPT: "let it go on without a transcript",
    Action.SEND_FIELD: "let the field go in jobs",
    Action.KEEP_FIELD: "kept the field out of jobs",
    Action.WHOLE: "said that the file is whole",
}


@dataclass
class Answers:
    """The standing decisions, oldest first."""

    all: Sequence[Decision] = ()
    by_item: dict[Item, list[Decision]] = field(default_factory=dict)
    outdated: dict[Item, Decision] = field(default_factory=dict)  # its file has changed since
    orphans: list[Decision] = field(default_factory=list)  # its item is gone

    def standing(self, action: str) -> list[Decision]:
        """Whether or not its item is here."""
        return [each for each in self.all if each["action"] == action]

    def of(self, item: Item, *actions: str) -> list[Decision]:
        return [each for each in self.by_item.get(item, ()) if each["action"] in actions]


def action_behind(decision: Decision) -> str:
    """Its own or, for an undo, the action that it withdraws."""
    return str(decision["value" if decision["action"] == Action.UNDO else "action"])


def regroups(decision: Decision) -> bool:
    """Whether it changes what the items are, so that intake must be done again."""
    return action_behind(decision) in _CHANGE_THE_ITEMS


def name_of(decision: Decision) -> str:
    """What an undo calls this decision. It does not depend on its place in the list."""
    named = [decision.get(key) for key in _NAMING_KEYS]
    return hashlib.sha256(json.dumps(named).encode()).hexdigest()[:16]


class Replay(NamedTuple):
    """What a list of decisions comes to. Each decision is given by its position."""

    standing: list[int]
    withdrawn_by: dict[int, int]  # for each undo, the decision that it withdrew


def replay(decisions: Sequence[Decision]) -> Replay:
    """An undo that names no decision, as in release 1.0, withdraws the item's last of that kind.

    A `restored` copy puts its original back in its old place, so it overrules no later answer.
    """
    stacks: dict[_Subject, list[int]] = defaultdict(list)
    gone: dict[_Subject, list[int]] = defaultdict(list)
    withdrawn_by = {}

    def named(name: str, positions: list[int]) -> list[int]:
        return [at for at in positions if name_of(decisions[at]) == name]

    for position, decision in enumerate(decisions):
        # After a rename, one id can have stood for two files.
        subject = decision["item"], action_behind(decision), decision.get("fingerprint")
        stack = stacks[subject]
        if decision["action"] == Action.UNDO:
            name = decision.get("withdraws")
            if meant := named(name, stack) if name else stack:
                withdrawn_by[position] = last = meant[-1]
                stack.remove(last)
                gone[subject].append(last)
        elif "restored" not in decision:
            stack.append(position)
        elif originals := named(name_of(decision), gone[subject]):
            gone[subject].remove(originals[-1])
            insort(stack, originals[-1])
    return Replay(sorted(chain.from_iterable(stacks.values())), withdrawn_by)


def standing(decisions: Sequence[Decision]) -> list[Decision]:
    """Those that have not been withdrawn, oldest first."""
    return [decisions[at] for at in replay(decisions).standing]


def kept_tables(decisions: Sequence[Decision], action: Action) -> list[Mapping[str, Any]]:
    """The layout lines or rules that stand, newest first. Each replaces any for the same `item`."""
    latest: dict[str, Mapping[str, Any] | None] = {}
    for decision in reversed(standing([d for d in decisions if action_behind(d) == action])):
        latest.setdefault(decision["item"], decision.get("table"))
    return [table for table in latest.values() if table]


def depends_on_names(decisions: Sequence[Decision]) -> bool:
    """Whether a reader that ignores `withdraws` would take back the wrong decision."""
    if not any("withdraws" in each for each in decisions):
        return False
    unnamed = [{**each, "withdraws": None} if "withdraws" in each else each for each in decisions]
    return standing(unnamed) != standing(decisions)


def said(decision: Decision) -> str:
    """Who did what and when, for a reason or a note."""
    day = f" on {decision['when'][:10]}" if decision.get("when") else ""
    deeds = {
        "release": "released it",
        "restrict": "restricted it",
        "undo": f"withdrew a {decision['value']} decision",
    }
    deed = deeds.get(decision["action"], f"decided {decision['value']}")
    return f"{decision.get('who') or 'a person'} {_DEEDS.get(decision['action'], deed)}{day}"


def vouched_files(decisions: Sequence[Decision]) -> dict[str, str]:
    """The fingerprints of the files that a person has called whole, each with who did, and why."""
    if not any(each["action"] == Action.WHOLE for each in decisions):
        return {}
    return {
        each.get("fingerprint") or "": f"{said(each)}: {each['value']}"
        for each in standing(decisions)
        if each["action"] == Action.WHOLE
    }


def chosen_fields(answers: Answers) -> dict[str, bool]:
    """Whether each field that a person has spoken of may leave, the latest choice last."""
    chosen: dict[str, bool] = {}
    for each in answers.all:
        if each["action"] in ON_FIELDS:
            chosen.pop(each["item"], None)
            chosen[each["item"]] = each["action"] == Action.SEND_FIELD
    return chosen


def structure_answers(answers: Sequence[Decision]) -> dict[str, tuple[str, str]]:
    """For each folder or run that was asked about, `compound` or `batch`, and who said so."""
    return {each["item"]: (each["value"], said(each)) for each in answers}
