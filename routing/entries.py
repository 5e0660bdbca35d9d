"""Gives each item that we made its manifest entry, keeping what others have added to it."""

import json
import zlib
from collections.abc import Mapping, Sequence
from typing import Any

from classify_route.routing.decisions import Fingerprints
from classify_route.routing.item import NOTHING, Item
from classify_route.routing.manifest import entry_id

Entry = dict[str, Any]

OURS = "added_by_routing"

RECORD_KEYS = frozenset({"target_schema", "collection_context"})
CONTEXT_KEYS = frozenset({"source_metadata", "is_part_of"})

_OUR_KEYS = {"id", "file", OURS, "preprocessing", "record", "route"}


class Entries:
    def __init__(self, document: Mapping[str, Any], prints: Fingerprints) -> None:
        self._prints = prints
        self._old_ids: dict[Item | None, str] = {}
        earlier = [*(document.get("retired") or ()), *document.get("items", ())]
        self._unclaimed = {entry_id(entry): entry for entry in earlier if OURS in entry}
        self._by_file = {
            file: name
            for name, entry in self._unclaimed.items()
            for file in (entry.get("file"), *(entry[OURS] or NOTHING).get("versions", ()))
            if file and "#page=" not in name
        }

    def give(self, items: Sequence[Item]) -> None:
        ours = [item for item in items if item.entry is None]
        found = {item: self._unclaimed.pop(item.id, None) for item in ours}
        if self._unclaimed:
            self._follow_renames(found)
        for item, entry in found.items():
            item.entry = _refreshed(entry or {}, item)

    def _follow_renames(self, found: dict[Item, Entry | None]) -> None:
        """A new row, master or name must not shed what others have added, such as a restriction."""
        # Files are read for their fingerprints only where there is something to lose.
        at_stake = any(map(holds_others_work, self._unclaimed.values()))
        by_print = {
            str(last.get("fingerprint")): name
            for name, entry in (self._unclaimed.items() if at_stake else ())
            if type(last := entry.get("route") or entry[OURS]) is dict
        }
        # Parts come before their whole, since a folder is known by what is in it.
        for item in sorted(found, key=lambda each: bool(each.parts)):
            if found[item] is not None:
                continue
            if item.page:
                names = [f"{self._old_ids.get(item.parent)}#page={item.page}"]
            else:
                names = [self._by_file.get(f or "", "") for f in (item.file, *item.versions)]
                names += [by_print.get(self._prints.of(item) or "", "")] if by_print else []
                names += [_whole_of(found.get(part) or NOTHING) for part in item.parts]
            if name := next((each for each in names if each in self._unclaimed), None):
                found[item], self._old_ids[item] = self._unclaimed.pop(name), name

    def left_over(self) -> list[Entry]:
        return list(self._unclaimed.values())


def holds_others_work(entry: Entry) -> bool:
    record = entry.get("record") or NOTHING
    context = record.get("collection_context") or NOTHING
    copied = set((entry[OURS] or NOTHING).get("fields", "").split())
    fields = {**(context.get("source_metadata") or {}), **(entry.get("preprocessing") or {})}
    return bool(
        entry.keys() - _OUR_KEYS
        or record.keys() - RECORD_KEYS
        or context.keys() - CONTEXT_KEYS
        or any(_checksum(*field) not in copied for field in fields.items())
    )


def _whole_of(entry: Mapping[str, Any]) -> str:
    context = (entry.get("record") or NOTHING).get("collection_context") or NOTHING
    return str(context.get("is_part_of"))


def _refreshed(entry: Entry, item: Item) -> Entry:
    entry["id"] = item.id
    _put(entry, "file", item.file)
    mark = entry[OURS] = entry.get(OURS) or {}
    mark.pop("fingerprint", None)
    _put(mark, "versions", list(item.versions))
    _put(mark, "sidecars", list(item.sidecars))
    before = set(mark.get("fields", "").split())
    now: list[str] = []
    item.given = _merged(entry.get("preprocessing"), item.given, before, now)
    _put(entry, "preprocessing", item.given)
    record = entry["record"] = entry.get("record") or {}
    context = record["collection_context"] = record.get("collection_context") or {}
    item.metadata = _merged(context.get("source_metadata"), item.metadata, before, now)
    context["source_metadata"] = item.metadata
    _put(mark, "fields", " ".join(now))
    return entry


def _merged(
    saved: Mapping[str, Any] | None,
    source: Mapping[str, Any] | None,
    before: set[str],
    now: list[str],
) -> dict[str, Any]:
    """The source's fields. An edit made in the manifest stands until the source's value changes."""
    merged = {}
    for name, value in (source or NOTHING).items():
        now.append(_checksum(name, value))
        merged[name] = saved[name] if saved and name in saved and now[-1] in before else value
    for name, value in (saved or NOTHING).items():
        if name not in merged and _checksum(name, value) not in before:
            merged[name] = value
    return merged


def _checksum(name: str, value: Any) -> str:
    text = value if type(value) is str else json.dumps(value)
    return f"{zlib.crc32(f'{name}={text}'.encode()):08x}"


def _put(mapping: dict[str, Any], key: str, value: Any) -> None:
    if value:
        mapping[key] = value
    else:
        mapping.pop(key, None)
