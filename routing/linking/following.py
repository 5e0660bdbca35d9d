"""The one way to follow a file that was renamed, moved or scanned again.

An entry, a decision or a regrouping is saved with a name and with fingerprints. It stays with the
name for as long as the content agrees, and otherwise goes where the content has gone.
"""

import posixpath
from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Generic

from classify_route.routing.item import AnyPlaced, Item, Placed, preorder
from classify_route.routing.manifest.decisions import (
    ON_FIELDS,
    REGROUPINGS,
    SETTINGS,
    Action,
    Answers,
    Decision,
    standing,
)
from classify_route.routing.manifest.fingerprints import (
    SAMPLED_PARTS,
    Carriers,
    Fingerprints,
    size_in,
)
from classify_route.routing.rules.naming import Naming
from classify_route.routing.values.names import name_key
from classify_route.routing.values.verdict import BATCH

FOLLOW_THE_ESSENCE = (Action.TYPE, Action.SPOT_CHECK, Action.STRUCTURE, Action.NO_TRANSCRIPT)
Retagged = Mapping[tuple[str, str], str]  # by a decision's item and fingerprint, the new one


class Follower(Generic[AnyPlaced]):
    """Files are read for their fingerprints only where a name is not enough."""

    def __init__(
        self,
        items: Sequence[AnyPlaced],
        prints: Fingerprints,
        carriers: Carriers[AnyPlaced] | None = None,
        retagged: Retagged | None = None,
    ) -> None:
        self._items, self.prints, self._retagged = items, prints, retagged
        self.carriers = carriers or Carriers(items, prints)

    def named(self, name: str) -> AnyPlaced | None:
        """The item that has this id now, whatever its content."""
        return self._by_id.get(name) or self._by_spelling.get(name_key(name))

    def after_tagging(self, decision: Decision) -> Decision:
        """An answer about form, with the fingerprints that its pictures or sounds have now."""
        if not self._retagged or decision["action"] not in FOLLOW_THE_ESSENCE:
            return decision
        name, now = decision["item"], self._retagged
        if seen := decision.get("fingerprint"):
            return {**decision, "fingerprint": now.get((name, seen), seen)}
        return {**decision, "covers": [now.get((name, seen), seen) for seen in sample_of(decision)]}

    def holders(self, seen: str) -> list[AnyPlaced]:
        """The items that have this content as their own file or a version of it."""
        return [item for item in self.carriers.of(seen) if self.has(item, seen)]

    def has(self, item: Placed, seen: str) -> bool:
        """Whether this content is the item's own file, or a version of it."""
        return self.prints.of(item) == seen or seen in self.prints.all_of(item)

    def item_with(self, seen: str, named: AnyPlaced | None) -> AnyPlaced | None:
        """The item that has a file now, given the one that has its old name."""
        if named and self.has(named, seen):
            return named
        holders = self.holders(seen)
        if holders:
            # With two copies of a renamed file, nobody knows which one was meant.
            return holders[0] if len(holders) == 1 else None
        is_away = named and not named.whole and self.prints.of(named) is None
        return named if is_away else None

    def item_with_bytes(
        self, seen: str, digests: Sequence[str], named: AnyPlaced | None
    ) -> AnyPlaced | None:
        """The same, where other files may have that fingerprint."""
        holders = [item for item in self.carriers.with_bytes(seen, digests) if self.has(item, seen)]
        if named in holders:
            return named
        return holders[0] if len(holders) == 1 else None

    def is_scanned_again(self, item: Placed, seen: str, known: Container[str]) -> bool:
        """Whether its old content is gone, and its new content was never `known` by any name."""
        now = self.prints.all_of(item)
        return bool(now) and not self.holders(seen) and not any(each in known for each in now)

    def whole_with(self, sample: Sequence[str], named: AnyPlaced | None) -> AnyPlaced | None:
        """The smallest whole that has most of these files, unless the one of that name has."""
        having: Counter[AnyPlaced] = Counter()
        found = 0
        for seen in sample:
            carriers = self.carriers.of(seen)
            found += bool(carriers)
            having.update({whole for item in carriers for whole in item.lineage()})
        if named and having[named] and 2 * having[named] >= found:
            return named
        most = [whole for whole, count in having.items() if whole.parts and 2 * count > found]
        smallest = [whole for whole in most if not any(part in most for part in whole.parts)]
        if len(smallest) != 1:
            return None
        # A few files that have been put into a larger work do not bring their form with them.
        size = sum(not (part.whole or part.page) for part in preorder(smallest))
        return smallest[0] if len(sample) >= SAMPLED_PARTS or size <= 2 * len(sample) else None

    def file_with(self, seen: str, name: str, files: Iterable[str]) -> str | None:
        """The same as `item_with`, for a file that is no item."""
        if self.prints.of_file(name) == seen:
            return name
        alike = (file for file in files if self.prints.collection.size(file) == size_in(seen))
        same = [file for file in alike if self.prints.of_file(file) == seen]
        return same[0] if len(same) == 1 else None

    @cached_property
    def _by_id(self) -> dict[str, AnyPlaced]:
        return {item.id: item for item in self._items}

    @cached_property
    def _by_spelling(self) -> dict[str, AnyPlaced]:
        return {name_key(item.id): item for item in self._items}


def match_decisions(decisions: Sequence[Decision], follower: Follower[Item]) -> Answers:
    """Gives each standing decision to its item. Regroupings were applied to the graph."""
    answers = Answers(standing(decisions))
    follower.carriers.load_digests(seen for d in answers.all for seen in d.get("digests", ()))
    for decision in answers.all:
        if decision["action"] in (*REGROUPINGS, *ON_FIELDS, *SETTINGS):
            continue
        named = follower.named(decision["item"])
        if item := _meant_by(follower.after_tagging(decision), named, follower):
            answers.by_item.setdefault(item, []).append(decision)
        elif (decision["action"], decision["value"]) == (Action.STRUCTURE, BATCH):
            continue  # a batch is no item
        elif named and decision["action"] == Action.WHOLE:
            continue  # the file was copied again, and is judged afresh
        elif named:
            answers.outdated[named] = decision
        else:
            answers.orphans.append(decision)
    return answers


def under_present_names(
    answers: Sequence[Decision], follower: Follower[AnyPlaced], naming: Naming
) -> list[Decision]:
    """Each answer on a folder's structure, under the name that its files now have."""
    root_name = follower.prints.collection.root.name
    placed = []
    for answer in answers:
        sample, name = sample_of(follower.after_tagging(answer)), answer["item"]
        items = [item for seen in sample for item in follower.carriers.of(seen)]
        if not sample or any(name == root_name or _is_within(item, name) for item in items):
            placed.append(answer)
        elif items:
            placed.append({**answer, "item": _name_of(items, naming) or root_name})
    return placed


def _meant_by(decision: Decision, named: Item | None, follower: Follower[Item]) -> Item | None:
    if seen := decision.get("fingerprint"):
        digests = decision.get("digests", {}).get(seen.partition("#")[0])
        if digests and follower.carriers.of(seen):
            return follower.item_with_bytes(seen, digests, named)
        return follower.item_with(seen, named)
    sample = sample_of(decision)
    if not sample:
        return named
    return follower.whole_with(sample, named) or (None if named else _only_part(decision, follower))


def _only_part(decision: Decision, follower: Follower[Item]) -> Item | None:
    """Release 1.0 made a whole of a package of one file, which is now just that file."""
    if not decision.get("migrated") or decision["action"] == Action.STRUCTURE:
        return None
    found = {follower.item_with(seen, None) for seen in sample_of(decision)} - {None}
    is_of_one = len(decision["covers"]) == 1 or decision["action"] == Action.RELEASE
    return found.pop() if is_of_one and len(found) == 1 else None


def sample_of(decision: Mapping[str, list[str]]) -> list[str]:
    """A few of the files that a decision on a whole covered."""
    files = [each for each in decision.get("covers", ()) if size_in(each) >= 0]
    return files[:: max(1, len(files) // SAMPLED_PARTS)]


def _is_within(item: Placed, name: str) -> bool:
    """The name is a folder's, or the base that a run of files shares."""
    if any(whole.id == name for whole in item.lineage()):
        return True
    file = item.file or ""
    return file.startswith(name) and not file[len(name) : len(name) + 1].isdigit()


def _name_of(items: Sequence[Placed], naming: Naming) -> str:
    whole = items[0].parent
    if whole and whole.whole and whole.whole.inferred and all(i.parent is whole for i in items):
        return whole.id
    folder = posixpath.commonpath([(item.location or "").lstrip("/") for item in items])
    while folder and naming.folder_role(posixpath.basename(folder)) is not None:
        folder = posixpath.dirname(folder)
    return folder
