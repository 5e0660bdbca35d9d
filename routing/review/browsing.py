"""Finds and orders a run's items for the light table."""

from collections import Counter
from collections.abc import Callable, Mapping
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from classify_route.routing.found import Found
from classify_route.routing.item import Item
from classify_route.routing.result import Result
from classify_route.routing.review.questions import handle
from classify_route.routing.rules.words import fold
from classify_route.routing.values.verdict import Hold, Step

HELD, NOT_HELD, TYPE_OPEN = "held", "routed", "type open"

# A step that gives no score is ranked as if it had given this one.
_SURENESS = {Step.HINT: 0.95, Step.SIGNAL: 2.0, Step.OVERRIDE: 3.0, Step.PERSON: 4.0}


class Order(StrEnum):
    FOLDER = "folder"
    TYPE = "type"
    DOUBT = "doubt"


class Filter(NamedTuple):
    """An empty field asks for nothing."""

    search: str = ""
    type: str = ""
    step: str = ""
    hold: str = ""  # a kind of hold, HELD or NOT_HELD
    folder: str = ""
    order: Order = Order.FOLDER


class SearchIndex:
    """What can be worked out once for a set of items, however they are then decided."""

    def __init__(self, found: Found) -> None:
        self.found = found

    @cached_property
    def by_key(self) -> Mapping[str, Item]:
        return {handle(item.id): item for item in self.found.items}

    @cached_property
    def folders(self) -> Mapping[Item, str]:
        """Each item's folder. The items are in the order of their folders' first appearance."""
        by_folder: dict[str, list[Item]] = {}
        for item in self.found.items:
            by_folder.setdefault(item.location or "", []).append(item)
        return {item: folder for folder, items in by_folder.items() for item in items}

    @cached_property
    def folder_sizes(self) -> Counter[str]:
        return Counter(folder for item, folder in self.folders.items() if not item.is_tentative)

    @cached_property
    def texts(self) -> Mapping[Item, str]:
        """What a search reads: the id, the file and the description."""
        return {item: self._text_of(item) for item in self.found.items}

    def _text_of(self, item: Item) -> str:
        values = [value for _, value in self.found.description(item)]
        return fold(" ".join([item.id, item.file or "", *values]))


def matching(wanted: Filter, index: SearchIndex, run: Result) -> list[Item]:
    rows = run.rows
    items = list(index.folders)
    if run.decided.hidden:
        items = [item for item in items if item in rows]
    if wanted.folder:
        inside = {name for name in index.folder_sizes if f"{name}/".startswith(f"{wanted.folder}/")}
        items = [item for item in items if index.folders[item] in inside]
    if wanted.type:
        items = [item for item in items if type_heading(item, run) == wanted.type]
    if wanted.step:
        items = [item for item in items if rows[item].decided_by == wanted.step]
    if wanted.hold in (HELD, NOT_HELD):
        items = [item for item in items if rows[item].status == wanted.hold]
    elif wanted.hold:
        items = [item for item in items if rows[item].hold == wanted.hold]
    for word in fold(wanted.search).split():
        texts = index.texts
        items = [item for item in items if word in texts[item]]
    if wanted.order is not Order.FOLDER:
        items.sort(key=_rank(wanted.order, run))
    return items


def type_heading(item: Item, run: Result) -> str:
    row = run.rows[item]
    return row.content_type or (HELD if row.hold else TYPE_OPEN)


def score_of(item: Item, run: Result) -> float | None:
    """How much of the classifier's score its route has, where the classifier had a say."""
    verdict, picture = run.verdict(item), run.decided.pictures.get(item)
    if not (verdict.uses_picture and picture and picture.look) or verdict.hold:
        return None
    return sum(picture.look.scores.get(kind, 0.0) for kind in verdict.candidates)


def _rank(order: Order, run: Result) -> Callable[[Item], float]:
    if order is Order.TYPE:
        places = {name: at for at, name in enumerate([*run.rules.routes, TYPE_OPEN, HELD])}
        return lambda item: places[type_heading(item, run)]
    verdicts = run.decided.verdicts

    def sureness(item: Item) -> float:
        """A wrong route does harm and a hold has its queue, so holds come after doubtful routes."""
        verdict = verdicts[item]
        if verdict.hold or verdict.decided_by is None:
            return 1.5 if verdict.hold is Hold.FORM else 5.0
        score = score_of(item, run) if verdict.uses_picture else None
        if score is None:
            score = _SURENESS.get(verdict.decided_by, 1.0)
        is_disputed = verdict.conflicted and verdict.decided_by is not Step.PERSON
        return score - 0.25 * is_disputed

    return sureness
