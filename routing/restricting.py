"""Runs the gate on each item, and passes its holds down to parts and up to wholes."""

from collections.abc import Mapping, Sequence

from classify_route.routing.collection import Collection
from classify_route.routing.decisions import Answers
from classify_route.routing.entries import CONTEXT_KEYS, OURS, RECORD_KEYS
from classify_route.routing.item import NOTHING, Item, Restriction
from classify_route.routing.rules.fields import Values, flatten
from classify_route.routing.rules.gate import Clause, Gate
from classify_route.routing.rules.local_rules import Subject
from classify_route.routing.rules.rulebook import Rulebook
from classify_route.routing.subjects import folder_of
from classify_route.routing.verdict import Hold

_ENTRY_KEYS = frozenset(
    {"id", "file", "preprocessing", "record", "route", OURS, "transcription", "arrived_with"}
)
_MOST_NAMED = 3


def read_wording(item: Item, subject: Subject, collection: Collection, rules: Rulebook) -> None:
    """Finds the item's own restricting clauses, once."""
    values = subject.values + extra if (extra := _beyond_source_metadata(item)) else subject.values

    def clauses(gate: Gate) -> list[Clause]:
        found = gate.in_fields(values) if values else []
        if item.page:
            return found
        found += gate.in_filename(subject.filename)
        if from_place := _from_its_place(item, gate, collection):
            # The whole bears these too, so that one release lifts them.
            whole = item.parent
            is_shared = whole and not (whole.whole and whole.whole.tentative)
            shared = _from_its_place(whole, gate, collection) if whole and is_shared else ()
            found += [clause for clause in from_place if clause not in shared]
        return found

    found = [] if item.whole and item.whole.tentative else clauses(rules.gate)
    item.clauses = list(dict.fromkeys(found)) if found else ()
    if not found and rules.shipped_gate and (unless := clauses(rules.shipped_gate)):
        item.gate_remarks = (f"it passes the gate only by local wording: {unless[0]}",)


def _beyond_source_metadata(item: Item) -> Values:
    """An outside record may state a restriction anywhere."""
    entry = item.entry or NOTHING
    record = entry.get("record") or NOTHING
    context = record.get("collection_context") or NOTHING
    values: Values = []
    for part, ours in ((entry, _ENTRY_KEYS), (record, RECORD_KEYS), (context, CONTEXT_KEYS)):
        if not part.keys() <= ours:
            values += flatten({key: value for key, value in part.items() if key not in ours})
    return values


def _from_its_place(item: Item, gate: Gate, collection: Collection) -> list[Clause]:
    found = gate.in_fields(item.around) if item.around else []
    folder = folder_of(item)
    if folder is not None:
        found += gate.in_place(*collection.folders_of(folder))
    target = collection.target(item.file) if item.file else None
    for file in filter(None, (*item.versions, *item.sidecars, *item.named_texts, target)):
        folder, _, name = file.rpartition("/")
        found += [*gate.in_place(*collection.folders_of(folder)), *gate.in_filename(name)]
    return found


def apply_restrictions(items: Sequence[Item], answers: Answers) -> None:
    tops = [item for item in items if item.parent is None]
    for top in tops:
        if top.parts or top.clauses or top.restrictions:
            _spread(top, [], {}, answers)
    borrowed = {
        item: found
        for item in items
        if item.kin and (found := [each for kin in item.kin for each in _from_above(kin)])
    }
    # Its file may be among those that have no row.
    if unplaced := next((i for i in items if i.lacks_file and i.row and i.restrictions), None):
        doubt = Clause("the inventory", f"a restricted row, {unplaced.id}, matches no file")
        for item in items:
            if item.lacks_row:
                borrowed.setdefault(item, []).append(Restriction(doubt, item))
    for top in tops if borrowed else ():
        _spread(top, [], borrowed, answers)
    for item in items:
        if item.restrictions:
            _hold(item)
        elif item.clauses:
            last = answers.of(item, "release")[-1]
            who = last.get("who") or "a person"
            item.verdict = item.verdict.remarking(
                f"{who} released its restriction: {last['value']}"
            )
        elif item.gate_remarks:
            item.verdict = item.verdict.remarking(*item.gate_remarks)


def _from_above(item: Item) -> list[Restriction]:
    """Its own restrictions and its wholes', without those that its parts pass up."""
    line = [item]
    while line[-1].parent:
        line.append(line[-1].parent)
    return [each for each in item.restrictions if each.bearer in line]


def _spread(
    item: Item,
    inherited: list[Restriction],
    borrowed: Mapping[Item, list[Restriction]],
    answers: Answers,
) -> list[Restriction]:
    """Returns a few of the restrictions on the item and below it."""
    own = [*(Restriction(clause, item) for clause in item.clauses or ()), *borrowed.get(item, ())]
    if releases := answers.of(item, "release") if own else ():
        lifted = {key for release in releases for key in release.get("clauses", ())}
        own = [each for each in own if each.bearer is not item or each.clause.key not in lifted]
    down = [*own, *inherited][:_MOST_NAMED] if own else inherited
    below = [each for part in item.parts for each in _spread(part, down, borrowed, answers)]
    item.restrictions = list(dict.fromkeys([*own, *inherited, *below[:_MOST_NAMED]]))
    return [*own, *below][:_MOST_NAMED]


def _hold(item: Item) -> None:
    reasons = []
    for clause, bearer in item.restrictions[:_MOST_NAMED]:
        owner = "" if bearer is item else f'on "{bearer.id}", '
        reasons.append(f"{owner}{clause}")
    verdict = item.verdict
    also = [f"it is also held for {verdict.hold}: {verdict.reason}"] if verdict.hold else []
    cause = str(item.restrictions[0].clause)
    item.verdict = verdict.held(Hold.RESTRICTED, "; ".join(reasons), cause).remarking(*also)
