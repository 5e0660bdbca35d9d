"""Gives each still its OCR, and each recording its transcript."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from classify_route.routing.collection import Collection
from classify_route.routing.evidence.sidecars import Sidecar, split_pages
from classify_route.routing.evidence.tasks import HashFile, ReadSidecar
from classify_route.routing.evidence.text_layer import rate
from classify_route.routing.facts import TextLayer
from classify_route.routing.item import NOTHING, Item, Speech, is_url
from classify_route.routing.rules.rulebook import RECORDINGS, Rulebook
from classify_route.routing.workers import Failure
from classify_route.routing.workshop import Workshop

RERECORDED = "the recording has changed since it was transcribed"


def is_recording(item: Item, rules: Rulebook) -> bool:
    facts = item.facts
    medium = rules.medium(facts.mime_type)
    return bool(facts.has_moving_picture or medium in RECORDINGS or (facts.duration and not medium))


def gather_texts(
    items: Sequence[Item],
    collection: Collection,
    manifest_folder: Path,
    rules: Rulebook,
    workshop: Workshop,
) -> None:
    extensions = tuple(f".{each}" for each in rules.settings.folders.text_sidecars)
    wanted: list[tuple[Item, bool, list[str], Mapping[str, Any]]] = []
    transcriptions = _current_transcriptions(items, collection, workshop)
    for item in items:
        given = item.given or NOTHING
        if item.whole or item.problem or item.facts.fault:
            continue
        is_speech = is_recording(item, rules)
        if not is_speech and (text := given.get("ocr_text")):
            _take_ocr(item, tuple(map(rate, split_pages(text))))
            continue
        named = given.get("transcript_file" if is_speech else "ocr_file")
        if not (named or item.sidecars or is_speech):
            continue
        files = [file for file in item.sidecars if file.lower().endswith(extensions)]
        if named and not is_url(named) and (found := collection.find(named)):
            files = [found, *(file for file in files if file != found)]
        elif named:
            item.warn(f"its {'transcript' if is_speech else 'OCR file'} {named} is missing")
        paths = [collection.path(file) for file in files]
        ours = transcriptions.get(item, NOTHING)
        if ours.get("text_file") and ours["status"] != "no_speech":
            paths.append(str(manifest_folder / ours["text_file"]))
        wanted.append((item, is_speech, paths, ours))

    jobs = [(path, is_speech) for _, is_speech, paths, _ in wanted for path in paths]
    results = workshop.results(ReadSidecar(), jobs)
    for item, is_speech, paths, ours in wanted:
        read = {path: _decoded(results[path, is_speech]) for path in paths}
        item.warn(*(f"a sidecar is not used: {each.fault}" for each in read.values() if each.fault))
        if oversized := next((each.fault for each in read.values() if each.too_large), None):
            item.facts = item.facts._replace(fault=f"a sidecar is past a limit: {oversized}")
        elif is_speech:
            made_here = str(manifest_folder / ours["text_file"]) if ours.get("text_file") else None
            _take_transcript(item, read, ours, made_here)
        elif usable := [path for path, each in read.items() if each.pages]:
            best = max(usable, key=lambda path: sum(page.words for page in read[path].pages))
            if _take_ocr(item, read[best].pages):
                item.ocr_file = best


def sound_file(item: Item, collection: Collection) -> str | None:
    """The path of what is heard. A film scan's sound is a file of its own."""
    file = item.versions[-1] if item.frames and item.versions else item.local_file
    found = collection.find(file) if file and not item.facts.fault else None
    return found and collection.path(found)


def _current_transcriptions(
    items: Sequence[Item], collection: Collection, workshop: Workshop
) -> dict[Item, Mapping[str, Any]]:
    made = {i: ours for i in items if (ours := (i.entry or NOTHING).get("transcription"))}
    heard = {i: path for i in made if made[i].get("sha256") and (path := sound_file(i, collection))}
    hashes = workshop.results(HashFile(), [(path, None) for path in heard.values()])
    for item, path in heard.items():
        if hashes[path, None] != made[item]["sha256"].encode():
            item.warn(RERECORDED)
            del made[item]
    return made


def _decoded(result: bytes | Failure) -> Sidecar:
    if isinstance(result, Failure):
        return Sidecar(fault=result.reason)
    return Sidecar.from_json(json.loads(result))


def _take_ocr(item: Item, layers: Sequence[TextLayer]) -> bool:
    """A file's own text layer is kept where it is the better one."""
    facts = item.facts
    if len(layers) == len(facts.pages):
        pairs = zip(facts.pages, layers, strict=True)
        pages = tuple(page._replace(text=_better(page.text, text)) for page, text in pairs)
        item.facts = facts._replace(pages=pages)
        return True
    total = TextLayer(sum(each.words for each in layers), sum(each.tokens for each in layers))
    item.facts = facts._replace(text=_better(facts.text, total))
    return item.facts.text is total


def _better(own: TextLayer | None, other: TextLayer) -> TextLayer:
    return own if own and (own.typeset or own.words > other.words) else other


def _take_transcript(
    item: Item, read: Mapping[str, Sidecar], ours: Mapping[str, Any], made_here: str | None
) -> None:
    for path, sidecar in read.items():
        name = Path(path).name
        if sidecar.suspect:
            item.warn(f"the transcript {name} is suspect, and is not used: it {sidecar.loop}")
        elif any(page.tokens for page in sidecar.pages):
            if sidecar.loop:
                item.warn(f"the transcript {name} {sidecar.loop}; that repetition is left out")
            item.speech = Speech(path, ours.get("model") if path == made_here else None)
            return
    if item.facts.has_sound is False or ours.get("status") == "no_speech":
        item.speech = Speech(None, ours.get("model"))
