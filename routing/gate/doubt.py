"""Holds that come of doubt: a restriction whose file was not found may mean another."""

from collections.abc import Iterator

from classify_route.routing.found import Found
from classify_route.routing.gate.holds import MOST_NAMED, Basis, Holds, Restriction
from classify_route.routing.gate.judging import clauses_in, is_a_marking
from classify_route.routing.gate.passages import sentences_of
from classify_route.routing.linking.describing import Doubt
from classify_route.routing.rules.gate import Clause
from classify_route.routing.values.record import Record
from classify_route.routing.values.sentences import counted, quoted


def has_doubts(found: Found) -> bool:
    """Whether doubt could hold an item in a run where no item's own record restricts it."""
    return bool(found.records.doubts)


def doubts(found: Found, holds: Holds) -> Iterator[Restriction]:
    """The items that a restricting row, record or package could mean. None is remembered."""
    for doubt in found.records.doubts:
        if row := next((item for item in doubt.rows if item in holds.closed), None):
            clause = Clause("the inventory", f"a restricted row, {row.id}, matches no file")
            sheet = row.row.sheet if row.row else ""
            yield from (Restriction(clause, item, Basis.DOUBT, sheet) for item in doubt.items)
        for stated, record in list(_wordings(doubt, found).items())[:MOST_NAMED]:
            text = sentences_of(stated)[0].text
            speaker = record.source
            if is_a_marking(stated):
                speaker = f"the marking of a row in {speaker}"
            clause = Clause(f"{speaker}, which matches no file,", text)
            # A file that was released from this very wording is in no doubt about it.
            items = (item for item in doubt.items if not holds.releases.lifts(stated, item))
            yield from (Restriction(clause, item, Basis.DOUBT, record.source) for item in items)


def warnings_on_doubts(found: Found) -> Iterator[str]:
    """One for each wording that matches no file, and so holds others."""
    unattached = {id(record) for record in found.records.unattached}
    for doubt in found.records.doubts:
        for clause, record in _wordings(doubt, found).items():
            if doubt.items or id(record) in unattached:
                name = f"{quoted(record.names[0])} " if record.names else ""
                yield (
                    f"{record}: {name}matches no file, and {clause}. It holds the "
                    f"{counted(len(doubt.items), 'file')} that it could mean. "
                    "Name its file in it, or rename it."
                )


def _wordings(doubt: Doubt, found: Found) -> dict[Clause, Record]:
    wordings: dict[Clause, Record] = {}
    for record in doubt.records:
        for clause in clauses_in(record, found.rules.gate, found.rules)[:1]:
            wordings.setdefault(clause, record)
    return wordings
