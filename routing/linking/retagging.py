"""Keeps answers with a file whose tags were written, which changes its fingerprint.

The manifest has the essence of each answered file: a digest of its picture or sound alone. When
a file no longer has its fingerprint, the file that has that essence takes its place.
"""

import posixpath
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from classify_route.routing.formats.essence import picture_essence, recording_essence
from classify_route.routing.formats.versions import thumbnails_version, version_of
from classify_route.routing.item import Item, Placed
from classify_route.routing.linking.following import FOLLOW_THE_ESSENCE, Retagged, sample_of
from classify_route.routing.manifest.decisions import A_FILE, TAKING_OUT, Answers, Decision
from classify_route.routing.manifest.document import Manifest
from classify_route.routing.manifest.entry import Entry
from classify_route.routing.manifest.fingerprints import Carriers, Fingerprints, has_own_file
from classify_route.routing.rules.rulebook import RECORDINGS, Rulebook
from classify_route.routing.values.verdict import Hold
from classify_route.routing.workers.dispatcher import CachedTask

_Frames = tuple[int, ...]  # those of a still that were read. A recording has none.


class Answered(NamedTuple):
    """A file or a page that an answer is about. The fields are saved under these names."""

    item: str  # as the decision has it
    fingerprint: str  # the same
    now: str  # the fingerprint that it had in the last run
    file: str
    frames: _Frames
    essence: str = ""

    @property
    def of_file(self) -> str:
        return self.now.partition("#")[0]


class ReadEssence(CachedTask):
    name, label, batch = "essence", "Following answers", 16

    @property
    def version(self) -> str:
        return f"{thumbnails_version()} {version_of(['formats/essence.py'], [])}"

    def work(self, path: str, frames: _Frames) -> bytes:
        file = Path(path)
        return (picture_essence(file, frames) if frames else recording_essence(file)).encode()


def retagged(manifest: Manifest) -> Retagged:
    """The fingerprints that answered files have now, where those are new."""
    changed = (each for each in _saved(manifest) if each.now != each.fingerprint)
    return {(each.item, each.fingerprint): each.now for each in changed}


def follow_tags(
    manifest: Manifest, nodes: Sequence[Placed], entries: Sequence[Entry], prints: Fingerprints
) -> None:
    """Finds each answered file that has lost its fingerprint: by its name, or among new files."""
    saved = _saved(manifest)
    prints.load(each.file for each in saved)
    lost = [each for each in saved if prints.of_file(each.file) != each.of_file]
    if not lost:
        return
    in_place = [(each.file, each.frames) for each in lost if prints.of_file(each.file)]
    essences = _essences(in_place, prints)
    places = {e: e.file for e in lost if essences.get((e.file, e.frames)) == e.essence}
    places |= _renamed_too([each for each in lost if each not in places], nodes, entries, prints)
    followed = []
    for each in saved:
        if file := places.get(each):
            now = each.now.replace(each.of_file, prints.of_file(file) or "")
            each = each._replace(file=file, now=now)
        followed.append(each)
    _save(followed, manifest)


def keep_essences(
    manifest: Manifest,
    answers: Answers,
    regrouped: Mapping[str, Sequence[Decision]],
    carriers: Carriers[Item],
    rules: Rulebook,
    taken: Mapping[Answered, str] | None = None,
) -> list[Answered]:
    """Takes the essences that the standing answers lack, and notes where each file now is.

    Given those that were `taken` elsewhere, it decodes nothing, and returns the ones still wanted.
    """
    prints = carriers.prints
    saved = {(each.item, each.fingerprint): each for each in _saved(manifest)}
    kept: dict[tuple[str, str], Answered] = {}
    answered = {id(each): item for item, several in answers.by_item.items() for each in several}
    taken_out = _taken_out(regrouped, prints, rules)
    for decision in answers.all:
        for key in _followed_by(decision):
            known = saved.get(key)
            now = known.now if known else key[1]
            is_its_own = decision.get("fingerprint") == key[1]
            items = [answered.get(id(decision))] if is_its_own else carriers.of(now)
            item = next((each for each in items if each and prints.of(each) == now), None)
            place = _place_of(item, prints, rules) if item else None
            if "members" in decision:
                place = taken_out.get(now, place)
            if known:
                kept[key] = known._replace(file=place[0]) if place else known
            elif place:
                kept[key] = Answered(*key, now, *place)
    lacking = {key: each for key, each in kept.items() if not each.essence}
    if taken is None:
        read = _essences(((each.file, each.frames) for each in lacking.values()), prints)
        taken = {each: read.get((each.file, each.frames), "") for each in lacking.values()}
    kept |= {key: each._replace(essence=taken.get(each, "")) for key, each in lacking.items()}
    _save([each for each in kept.values() if each.essence], manifest)
    return [each for each in lacking.values() if each not in taken]


def _followed_by(decision: Decision) -> Iterator[tuple[str, str]]:
    """The names and fingerprints that are to outlast a tag. Cuts and joins outlast any new scan."""
    if decision["action"] in FOLLOW_THE_ESSENCE:
        own = decision.get("fingerprint")
        yield from ((decision["item"], seen) for seen in ([own] if own else sample_of(decision)))
    elif _takes_an_item_out(decision):
        for member in decision.get("members", ()):
            yield from ((member["item"], seen) for seen in member.get("fingerprints", ()))


def _takes_an_item_out(decision: Decision) -> bool:
    """A file with a fault is not decoded again, since it may be one that hangs its decoder."""
    had_a_fault = (decision.get("tool_said") or {}).get("hold") == Hold.FAULT
    is_of_an_item = decision["action"] in TAKING_OUT and decision["value"] != A_FILE
    return is_of_an_item and not had_a_fault


def _taken_out(
    regrouped: Mapping[str, Sequence[Decision]], prints: Fingerprints, rules: Rulebook
) -> dict[str | None, tuple[str, _Frames]]:
    """By fingerprint, the places of files that are items no more, and so have not been read."""
    places: dict[str | None, tuple[str, _Frames]] = {}
    for file, decisions in regrouped.items():
        promised = rules.promised_types(file) if any(map(_takes_an_item_out, decisions)) else ()
        medium = rules.medium(promised[0]) if promised else None
        if medium == "still" or medium in RECORDINGS:
            places[prints.of_file(file)] = file, (0,) if medium == "still" else ()
    return places


def _place_of(item: Item, prints: Fingerprints, rules: Rulebook) -> tuple[str, _Frames] | None:
    """The file and the frames in which its picture or sound is, if it has either."""
    owner = item.parent if item.page and item.parent else item
    evidence = prints.evidence.get(owner)
    if evidence is None or evidence.facts.fault or not owner.local_file or owner.frames:
        return None
    facts = evidence.facts
    if rules.medium(facts.mime_type) in RECORDINGS:
        return owner.local_file, ()
    if rules.medium(facts.mime_type) != "still":
        return None
    frames = [page.frame for page in facts.pages] or [0]
    if item.page:
        return owner.local_file, (frames[item.page - 1],)
    return owner.local_file, tuple(sorted({frames[0], frames[len(frames) // 2], frames[-1]}))


def _renamed_too(
    lost: Sequence[Answered],
    nodes: Sequence[Placed],
    entries: Sequence[Entry],
    prints: Fingerprints,
) -> Iterator[tuple[Answered, str]]:
    """Only the first run that misses a file looks, and only at content that is new to it."""
    last_seen = {entry.fingerprint for entry in entries}
    lost = [each for each in lost if each.of_file in last_seen and len(each.frames) <= 1]
    if not lost:
        return
    old_names = {file for entry in entries for file in entry.files} - {each.file for each in lost}
    own_files = (node.local_file for node in nodes if has_own_file(node))
    files = [file for file in own_files if file and file not in old_names]
    prints.load(files)
    present = set(map(prints.of_file, files))
    lost = [each for each in lost if each.of_file not in present and each.now == each.of_file]
    frames_of = {_extension(each.file): each.frames for each in lost}
    unknown = (file for file in files if prints.of_file(file) not in last_seen)
    jobs = [
        (file, frames_of[_extension(file)]) for file in unknown if _extension(file) in frames_of
    ]
    places = {essence: file for (file, _), essence in _essences(jobs, prints).items()}
    yield from ((each, places[each.essence]) for each in lost if each.essence in places)


def _essences(
    places: Iterable[tuple[str, _Frames]], prints: Fingerprints
) -> dict[tuple[str, _Frames], str]:
    """Leaves out the files that cannot be decoded."""
    find, path = prints.collection.find, prints.collection.path
    jobs = {(file, frames): (path(find(file) or file), frames) for file, frames in places}
    if not jobs:
        return {}
    with prints.dispatcher as dispatcher:
        results = dispatcher.results(ReadEssence(), list(jobs.values()))
    essences = {}
    for place, job in jobs.items():
        if isinstance(result := results[job], bytes):
            essences[place] = result.decode()
    return essences


def _extension(file: str) -> str:
    return posixpath.splitext(file)[1].lower()


def _saved(manifest: Manifest) -> list[Answered]:
    return [_restored(each) for each in manifest.essences]


def _restored(saved: Mapping[str, Any]) -> Answered:
    answered = Answered(*(saved[key] for key in Answered._fields))
    return answered._replace(frames=tuple(answered.frames))


def _save(answered: Sequence[Answered], manifest: Manifest) -> None:
    manifest.set_list("essences", [each._asdict() for each in answered])
