"""What a person can do about a fault."""

from classify_route.routing.item import Item
from classify_route.routing.result import Result
from classify_route.routing.review.choosing import cannot_take_a_type
from classify_route.routing.values.faults import FaultKind
from classify_route.routing.values.verdict import Hold

_COPY_AGAIN = "Copy it again from its source, or set it aside."
_REMEDIES = {
    FaultKind.MISSING: "Put the file back, or correct its name where it is listed.",
    FaultKind.EMPTY: _COPY_AGAIN,
    FaultKind.CUT_SHORT: _COPY_AGAIN,
    FaultKind.SEEMS_CUT_SHORT: "Look at its end. If all of it is there, accept it as whole.",
    FaultKind.DAMAGED: _COPY_AGAIN,
    FaultKind.LOCKED: "Replace it with a copy that needs no password, under the same name.",
    FaultKind.UNREADABLE: "Check the disk and the file's permissions, and try to open it.",
    FaultKind.PAST_LIMIT: "Divide it, or replace it with a smaller copy.",
    FaultKind.OUTSIDE: "Move it into the collection.",
    FaultKind.INCOMPLETE: "Add what it lacks.",
    FaultKind.BAD_RECORD: "Mend the record, or put it back.",
    FaultKind.BAD_LINK: "Correct the rows or the package, so that it has one place.",
}


def lost_record(item: Item, run: Result) -> str | None:
    """The record that holds this item because it cannot be read."""
    fault = run.found.fault(item)
    return next((file for file, its in run.found.records.unreadable.items() if its == fault), None)


def remedy(item: Item, run: Result) -> str:
    """Empty for a lost record, whose reason has its own."""
    if lost_record(item, run):
        return ""
    if fault := cannot_take_a_type(item, run):
        return _REMEDIES.get(fault.kind, _COPY_AGAIN)
    if run.verdict(item).hold is Hold.UNSUPPORTED:
        return "Give it a type, convert it, or set it aside."
    if item.parts:
        return "Mend or replace the files that it names."
    return "Mend or replace it, or set it aside."
