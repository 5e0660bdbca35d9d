"""Writes the routes and their notes into the manifest's document."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from classify_route.routing.decisions import Decision, said
from classify_route.routing.entries import OURS, Entry, holds_others_work
from classify_route.routing.item import NOTHING, Item
from classify_route.routing.manifest import entry_id
from classify_route.routing.rows import Row
from classify_route.routing.wording import listed

STAGE = "classify-route"


class Change(NamedTuple):
    id: str
    kind: str  # added, removed, rescanned or rerouted
    before: str | None
    after: str | None


def summary_of(route: Mapping[str, Any]) -> str:
    if route.get("status") != "routed":
        return f"held ({route.get('hold')})"
    return f"{route.get('content_type') or 'type open'} → {route.get('target_schema')}"


def record(
    document: dict[str, Any],
    results: Sequence[tuple[Item, Row]],
    left_over: Sequence[Entry],
    orphans: Sequence[Decision],
    was_routed: bool,
    by_person: bool,
) -> list[Change]:
    """`by_person` says that any change of route comes from a decision that was just made."""
    changes: list[Change] = []
    entries, notes = [], []
    for item, row in results:
        entry = item.entry
        assert entry is not None
        earlier = entry.get("route")
        earlier = earlier if type(earlier) is dict else NOTHING
        route = _route(item, row)
        remarks = _set_schema(entry, row, earlier, route)
        moved = earlier and _has_moved(earlier, route)
        if earlier.get("regenerate") or (moved and by_person and _was_given_out(earlier, route)):
            route["regenerate"] = True
            remarks.append("its route was corrected after it was given out: regenerate its record")
        if not item.listed:
            _set_whole(entry, row.is_part_of)
        if was_routed and (change := _change(row.id, earlier, route, bool(moved))):
            changes.append(change)
        entry["route"] = route
        entries.append(entry)
        if remarks or _is_noteworthy(item, row):
            notes.append({"stage": STAGE, "item": row.id, "text": _note(row, remarks)})
    for decision in orphans:
        text = f"This item is gone. Its decision is kept: {said(decision)}."
        notes.append({"stage": STAGE, "item": decision["item"], "text": text})
    for entry in left_over:
        if isinstance(route_lost := entry.pop("route", None), dict):
            changes.append(Change(entry_id(entry), "removed", summary_of(route_lost), None))
            entry[OURS] = {**(entry[OURS] or {}), "fingerprint": route_lost.get("fingerprint")}
        (entry.get("record") or {}).pop("target_schema", None)
    document["items"] = entries
    if retired := list(filter(holds_others_work, left_over)):
        document["retired"] = retired
    else:
        document.pop("retired", None)
    document["decisions"] = document.get("decisions") or []
    document["notes"] = _with_our_notes(document.get("notes") or [], notes)
    return changes


def _route(item: Item, row: Row) -> dict[str, Any]:
    route: dict[str, Any] = {
        "status": row.status,
        "ready": row.ready,
        "content_type": row.content_type,
        "decided_by": row.decided_by,
        "prompt_set": row.prompt_set,
    }
    if row.hold:
        route["hold"] = row.hold
    else:
        route["target_schema"] = row.target_schema
    if row.hold or not row.content_type:
        route["candidates"] = row.candidates
    if row.needs:
        route["needs"] = row.needs
    route["reason"] = row.reason
    if item.facts.fingerprint and not item.page:
        route["fingerprint"] = item.facts.fingerprint
    return route


def _set_schema(
    entry: Entry, row: Row, earlier: Mapping[str, Any], route: dict[str, Any]
) -> list[str]:
    present = (entry.get("record") or NOTHING).get("target_schema")
    is_theirs = present != earlier.get("target_schema") or earlier.get("schema_was_given")
    arrived = present if present and is_theirs else entry.get("arrived_with")
    if row.target_schema:
        if entry.get("record") is None:
            entry["record"] = {}
        entry["record"]["target_schema"] = row.target_schema
    elif entry.get("record"):
        entry["record"].pop("target_schema", None)
    if not arrived:
        return []
    if arrived == row.target_schema:
        route["schema_was_given"] = True
        entry.pop("arrived_with", None)
        return []
    entry["arrived_with"] = arrived
    fate = "replaced" if row.target_schema else "removed"
    return [f'the target_schema that it arrived with, "{arrived}", is {fate}']


def _set_whole(entry: Entry, whole: str | None) -> None:
    context = entry["record"]["collection_context"]
    if whole:
        context["is_part_of"] = whole
    else:
        context.pop("is_part_of", None)


def _has_moved(earlier: Mapping[str, Any], route: Mapping[str, Any]) -> bool:
    return any(
        earlier.get(key) != route.get(key) for key in ("hold", "content_type", "target_schema")
    )


def _was_given_out(earlier: Mapping[str, Any], route: Mapping[str, Any]) -> bool:
    """Naming a type that was left open corrects nothing, and nor does a new question."""
    if earlier.get("status") != "routed" or route["status"] == "held":
        return False
    named = earlier.get("content_type") not in (None, route["content_type"])
    return named or earlier.get("target_schema") != route["target_schema"]


def _change(
    name: str, earlier: Mapping[str, Any], route: Mapping[str, Any], moved: bool
) -> Change | None:
    if not earlier:
        return Change(name, "added", None, summary_of(route))
    prints = earlier.get("fingerprint"), route.get("fingerprint")
    rescanned = all(prints) and prints[0] != prints[1]
    prompts = earlier.get("prompt_set")
    reprompted = (
        route["prompt_set"] != tuple(prompts) if isinstance(prompts, list | tuple) else False
    )
    if not (rescanned or moved or reprompted):
        return None
    before, after = summary_of(earlier), summary_of(route)
    if reprompted and not moved:
        after += f", with {listed([p.rpartition('/')[2] for p in route['prompt_set'][1:]], 'and')}"
    return Change(name, "rescanned" if rescanned else "rerouted", before, after)


def _is_noteworthy(item: Item, row: Row) -> bool:
    if row.hold or not row.content_type or item.verdict.remarks:
        return True
    if item.whole and item.whole.reason.startswith("inferred"):
        return True
    return row.decided_by in ("person", "classifier") or ", but " in row.reason


def _note(row: Row, remarks: Sequence[str]) -> str:
    if row.hold:
        between = f" ({listed(row.candidates)})" if row.candidates else ""
        opening = f"Held, {row.hold}{between}"
    elif row.content_type:
        opening = f"Routed as {row.content_type}"
    else:
        opening = f"Routed with its type left open ({listed(row.candidates)})"
    return f"{opening}: {'; '.join([row.reason, *remarks]).removesuffix('.')}."


def _with_our_notes(notes: list[Any], ours: list[dict[str, str]]) -> list[Any]:
    """Ours go where ours were, so that a later stage's notes keep their place."""
    is_ours = [type(note) is dict and note.get("stage") == STAGE for note in notes]
    others = [note for note, own in zip(notes, is_ours, strict=True) if not own]
    at = is_ours.index(True) if True in is_ours else len(notes)
    return [*others[:at], *ours, *others[at:]]
