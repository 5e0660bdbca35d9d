"""A person's reply, and how it is written as a decision."""

from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import Any, NamedTuple

from classify_route.routing.gate.releases import digests_behind
from classify_route.routing.item import Item
from classify_route.routing.manifest.decisions import Action, Decision, name_of
from classify_route.routing.result import Result

NewDecision = dict[str, Any]

_TOOL_SAID = (
    "status", "hold", "content_type", "candidates", "target_schema", "decided_by", "reason",
)  # fmt: skip


class Reply(NamedTuple):
    item: str
    action: Action  # a type may be `compound` or `batch`, which answers for the structure
    # A type; a release's reason; the item that it is a version of; FRONT_AND_BACK for a split; or
    # the action to undo, which is by default the last.
    value: str = ""
    place: str = ""  # where it was written, for an error
    others: tuple[str, ...] = ()  # the items that a join puts after this one
    clauses: tuple[str, ...] = ()  # the keys of the wording to release, if it is not all of it


class DecisionWriter:
    """Knows the run as it was before these replies, and who gives them."""

    def __init__(self, run: Result, who: str, along_with: Decision | None = None) -> None:
        """With `along_with`, its decisions belong to the same answer as that one."""
        self.run, self._who = run, who
        self._when = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        self._count = len(run.setting.manifest.decisions)
        self._answer = self._count + 1
        if along_with:
            self._when, self._answer = along_with["when"], along_with["answer"]
        self._standing: dict[str, list[Decision]] = {}
        self._positions: dict[int, int] = {}  # by each decision's id()
        self._withdrawn: set[int] = set()
        for position, decision in enumerate(run.decided.answers.all):
            self._standing.setdefault(decision["item"], []).append(decision)
            self._positions[id(decision)] = position

    def saved_under(self, name: str) -> list[Decision]:
        """The standing decisions that were made on this id, oldest first."""
        return self._standing.get(name, [])

    def in_order(self, decisions: Iterable[Decision]) -> list[Decision]:
        """These standing decisions, oldest first, and each once."""
        by_position = {self._positions[id(each)]: each for each in decisions}
        return [by_position[position] for position in sorted(by_position)]

    def withdraws(self, decision: Decision) -> bool:
        """False if an earlier reply has done so, as each member of one join would."""
        is_new = id(decision) not in self._withdrawn
        self._withdrawn.add(id(decision))
        return is_new

    def read_ahead(self, replies: Iterable[Reply]) -> None:
        """Takes the digests that these will need all at once, so that the workers share them."""
        found = self.run.found
        wanted: list[str] = []
        for reply in replies:
            item = self.run.find(reply.item)
            if item and (reply.action is Action.RELEASE or self._shares_its_fingerprint(item)):
                wanted += found.fingerprints.sampled_files(item).values()
        found.carriers.load_digests(wanted)

    def _shares_its_fingerprint(self, item: Item) -> bool:
        found = self.run.found.fingerprints.of(item)
        return len(self.run.found.carriers.files_with(found)) > 1 if found else False

    def on_content(self, item: Item, action: str, value: str) -> NewDecision:
        """A decision that follows the item's file, and lapses if that is replaced."""
        decision = self.on_name(item.id, item, action, value)
        if item in self.run.rows and (found := self.run.found.fingerprints.of(item)):
            decision["fingerprint"] = found
            if self._shares_its_fingerprint(item):
                decision["digests"] = digests_behind(item, self.run.found.fingerprints)
        elif item.parts:
            decision["covers"] = self.run.found.fingerprints.of_parts([item])
        return decision

    def on_folder(self, name: str, item: Item | None, value: str) -> NewDecision:
        """An answer on the structure, which follows the files that are in the folder now."""
        inside = [item] if item else [i for i in self.run.found.items if _lies_in(i, name)]
        covers = self.run.found.fingerprints.of_parts(inside)
        return self.on_name(name, item, Action.STRUCTURE, value) | {"covers": covers}

    def on_setting(
        self, name: str, action: Action, value: str, table: Mapping[str, Any]
    ) -> NewDecision:
        """Keeps a layout line or a rule with this manifest. An empty table drops the last one."""
        return self.on_name(name, None, action, value) | {"table": dict(table)}

    def restoring(self, decision: Decision) -> NewDecision:
        """A copy that puts this very decision back."""
        return {**decision, "restored": {"who": self._who, "when": self._when}}

    def withdrawal(self, decision: Decision, item: Item | None) -> NewDecision:
        """An undo of this very decision."""
        undo = self.on_name(decision["item"], item, Action.UNDO, decision["action"])
        if seen := decision.get("fingerprint"):
            undo["fingerprint"] = seen
        return undo | {"withdraws": name_of(decision)}

    def next_number(self) -> int:
        """For a decision that must be told from all the others."""
        self._count += 1
        return self._count

    def on_name(self, name: str, item: Item | None, action: str, value: str) -> NewDecision:
        """A decision that is known by this id alone."""
        decision: NewDecision = {
            "item": name,
            "action": action,
            "value": value,
            "who": self._who,
            "when": self._when,
            "answer": self._answer,
        }
        if item and (row := self.run.rows.get(item)):
            decision["tool_said"] = {key: getattr(row, key) for key in _TOOL_SAID}
        return decision


def _lies_in(item: Item, folder: str) -> bool:
    return f"{item.location}/".startswith(f"{folder}/")
