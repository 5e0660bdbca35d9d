"""Gives each item its facts: stage 2's where they are enough, and the file's where not."""

import json
import os
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import urlsplit

from classify_route.routing import limits
from classify_route.routing.collection import Collection
from classify_route.routing.evidence.probe import EMPTY, MISSING
from classify_route.routing.evidence.rasters import too_many_pages
from classify_route.routing.evidence.tasks import ReadFile
from classify_route.routing.facts import Facts, Page
from classify_route.routing.item import NOTHING, Item
from classify_route.routing.rules.rulebook import RECORDINGS, Rulebook
from classify_route.routing.workers import Failure
from classify_route.routing.workshop import Workshop

_ONE_PICTURE = ("image/jpeg", "image/jpg", "image/png", "image/jp2", "image/jpx", "image/webp")
_PLAIN_SOUND = ("mpeg", "mp3", "wav", "wave", "flac", "aiff")
_LARGE_ENOUGH = 400  # pixels on the longer side, for the classifier
_DECODING_COST = {"image/jpeg": 1, "image/jp2": 2, "image/jpx": 2}  # the others cost more


def gather_facts(
    items: Sequence[Item], collection: Collection, rules: Rulebook, workshop: Workshop
) -> None:
    to_read: list[tuple[Item, list[str]]] = []
    for item in items:
        if item.whole or item.problem:
            continue
        item.facts = _given(item.given or NOTHING)
        file = item.local_file
        if item.facts.fault:
            continue
        if file is None:
            item.facts = _declared(item, rules)
        elif (found := collection.find(file)) is None:
            if not (item.facts.mime_type or item.facts.duration):
                item.facts = Facts(fault=f"{MISSING}: {file} is not in the collection")
        elif item.versions or not _is_enough(item, rules):
            versions = list(filter(None, map(collection.find, item.versions)))
            # A film scan that is listed by its folder is read through its first frame.
            to_read.append((item, versions if item.frames and item.listed else [found, *versions]))
        elif _is_empty(collection.path(found)):
            item.facts = Facts(item.facts.mime_type, fault=EMPTY)
        else:
            item.view = (found, None)

    jobs = [(collection.path(file), None) for _, files in to_read for file in files]
    results = workshop.results(ReadFile(), jobs)
    for item, files in to_read:
        read = {file: _decoded(results[collection.path(file), None]) for file in files}
        _take(item, read, rules)


def _given(given: Mapping[str, Any]) -> Facts:
    if not given:
        return Facts()
    count = int(given.get("page_count") or 0)
    if count > limits.PAGES:
        return Facts(fault=str(too_many_pages()))
    mime_type = (given.get("mime_type") or "").partition(";")[0].strip().lower()
    return Facts(
        mime_type or None,
        int(given.get("width") or 0) or None,
        int(given.get("height") or 0) or None,
        given.get("duration_seconds"),
        pages=tuple(map(Page, range(count))) if count > 1 else (),
    )


def _declared(item: Item, rules: Rulebook) -> Facts:
    """For an item that has no file, or only a URL."""
    if item.facts.mime_type or item.facts.duration:
        return item.facts
    if item.file is None:
        return Facts(fault="no file is named for it" + (f": see {item.row}" if item.row else ""))
    try:
        promised = rules.promised_types(urlsplit(item.file).path)
    except ValueError:
        promised = ()
    return item.facts._replace(mime_type=item.declared_type or next(iter(promised), None))


def _is_enough(item: Item, rules: Rulebook) -> bool:
    """Whether the file has nothing to add to stage 2's facts."""
    given, mime_type = item.given or NOTHING, item.facts.mime_type
    if mime_type is None or item.facts.pages:
        return False
    medium = rules.medium(mime_type)
    if medium == "still":
        if mime_type == "application/pdf" and not given.get("ocr_text"):
            return False
        return mime_type in _ONE_PICTURE or given.get("page_count") == 1
    if medium == "audio":
        return mime_type.endswith(_PLAIN_SOUND) and bool(item.facts.duration)
    return medium in ("text", "model")


def _is_empty(path: str) -> bool:
    try:
        return not os.path.getsize(path)
    except OSError:
        return True


def _decoded(result: bytes | Failure) -> Facts:
    if isinstance(result, Failure):
        return Facts(fault=result.reason)
    return Facts.from_json(json.loads(result))


def _take(item: Item, read: Mapping[str, Facts], rules: Rulebook) -> None:
    """Joins the facts of an item's versions. The first is its own file."""
    (file, facts), *others = read.items()
    if facts.fault:
        item.facts = facts
        return
    item.warn(*facts.warnings, *_extension_warning(file, facts, rules))
    item.warn(*(f"its version {name} is not used: {f.fault}" for name, f in others if f.fault))
    sound = [(name, each) for name, each in others if not each.fault]
    if item.frames:
        has_sound = any(each.has_sound for _, each in sound)
        facts = facts._replace(has_moving_picture=True, has_sound=has_sound)
    elif moving := next((each for _, each in sound if each.has_moving_picture), None):
        facts = (
            facts if facts.has_moving_picture else moving._replace(fingerprint=facts.fingerprint)
        )
    if rules.medium(facts.mime_type) == "still":
        stills = [(file, facts), *(v for v in sound if rules.medium(v[1].mime_type) == "still")]
        if len(stills) > 1:
            file, facts = _best_of_stills(stills)
        item.view = (file, None)
    item.facts = _beside_given(facts, item, rules)


def _best_of_stills(stills: Sequence[tuple[str, Facts]]) -> tuple[str, Facts]:
    """The version to look at, and the master's facts with what the others add."""
    master = stills[0][1]
    file, longest = max(stills, key=lambda version: len(version[1].pages))
    if longest.pages:
        return file, longest._replace(fingerprint=master.fingerprint)

    def cost(version: tuple[str, Facts]) -> tuple[bool, int]:
        width, height = version[1].width or 0, version[1].height or 0
        if max(width, height) < _LARGE_ENOUGH:
            return True, -width * height
        return False, width * height * _DECODING_COST.get(version[1].mime_type or "", 4)

    text = next((each.text for _, each in stills if each.text), None)
    return min(stills, key=cost)[0], master._replace(text=text)


def _beside_given(read: Facts, item: Item, rules: Rulebook) -> Facts:
    given = item.facts
    if not item.given:
        return read
    counts = len(given.pages), len(read.pages) or 1
    if given.pages and counts[0] != counts[1] and rules.medium(read.mime_type) == "still":
        item.warn(f"stage 2 counts {counts[0]} pages, but the file has {counts[1]}")
    recognised = rules.medium(read.mime_type) is not None
    return read._replace(
        mime_type=read.mime_type if recognised else given.mime_type or read.mime_type,
        stated_mime_type=given.mime_type if recognised else None,
        width=given.width or read.width,
        height=given.height or read.height,
        duration=given.duration or read.duration,
        duration_is_estimate=read.duration_is_estimate and not given.duration,
    )


def _extension_warning(file: str, facts: Facts, rules: Rulebook) -> list[str]:
    promised = rules.promised_types(file)
    if not promised or facts.mime_type in promised:
        return []
    if rules.medium(promised[0]) in RECORDINGS and rules.medium(facts.mime_type) in RECORDINGS:
        return []
    extension = file.rpartition(".")[2]
    return [f"the extension .{extension} disagrees with the content, which is {facts.mime_type}"]
