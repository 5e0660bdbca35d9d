"""Tells items by their content. A file is read for this only when something depends on it.

A fingerprint finds candidates. A digest of every byte confirms that two files are the same.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Generic

from classify_route.routing.files.collection import Collection
from classify_route.routing.formats.probe import READ_WHOLE, fingerprint
from classify_route.routing.item import NOTHING, AnyPlaced, Placed
from classify_route.routing.values.evidence import NO_EVIDENCE, Evidence
from classify_route.routing.values.names import is_url
from classify_route.routing.workers.digests import HashFile
from classify_route.routing.workers.dispatcher import CachedTask, Dispatcher

_WORTH_WORKERS = 200  # files
SAMPLED_PARTS = 16
_BLANK = 4  # bytes: an empty page's OCR is a form feed or two, and tells nothing apart


class _ReadFingerprint(CachedTask):
    name, label, version, batch = "fingerprint", "Comparing files", "1", 256

    def work(self, path: str, detail: None) -> bytes:
        return (fingerprint(Path(path)) or "").encode()

    def is_lasting(self, result: bytes) -> bool:
        return bool(result)


class Fingerprints:
    """A fingerprint is "SIZE-HASH". That of a page is its file's, with "#N" after it."""

    def __init__(
        self,
        collection: Collection,
        dispatcher: Dispatcher,
        evidence: Mapping[Any, Evidence] | None = None,
    ) -> None:
        self.collection, self.dispatcher = collection, dispatcher
        self.evidence = evidence or {}
        self._read: dict[str, str | None] = {}
        self._digests: dict[str, str | None] = {}

    def of(self, item: Placed) -> str | None:
        """Of its own file."""
        known = self.evidence.get(item, NO_EVIDENCE).facts.fingerprint
        if known:
            return known
        if item.page:
            of_file = self.of(item.parent) if item.parent else None
            return of_file and f"{of_file}#{item.page}"
        return self.of_file(item.local_file) if item.local_file and has_own_file(item) else None

    def all_of(self, item: Placed) -> set[str]:
        """With its versions', since a master that arrives later takes an item over."""
        return set(filter(None, (self.of(item), *map(self.of_file, item.versions))))

    def of_parts(self, wholes: Iterable[Placed]) -> list[str]:
        """Of a few files, spread through wholes that have no file of their own."""
        inside = dict.fromkeys(each for whole in wholes for each in (whole, *below(whole)))
        leaves = [part for part in inside if has_own_file(part) and not part.page]
        step = max(1, len(leaves) // SAMPLED_PARTS)
        return list(filter(None, map(self.of, leaves[::step])))

    def content_of(self, item: Placed) -> dict[str, str]:
        """All that a job would give of it, each with its file's name. Its own file comes first."""
        content = {}
        if own := self.of(item):
            content[own] = f"{item.file}#page={item.page}" if item.page else item.file or ""
        elif item.file and is_url(item.file) and not item.whole:
            content[item.file] = item.file
        for file in self.other_files(item):
            found = self.of_file(file)
            if found and size_in(found) > _BLANK:
                content.setdefault(found, file)
        if text := given_text(item):
            content[text_fingerprint(text)] = ""
        return content

    def other_files(self, item: Placed) -> list[str]:
        """Its versions, pictures and texts. Checksums and records are about it, and not of it."""
        if not (item.versions or item.sidecars or item.given):
            return []
        evidence = self.evidence.get(item, NO_EVIDENCE)
        named = filter(None, item.named_texts)
        return [*item.versions, *evidence.content_sidecars, *named]

    def sampled_files(self, item: Placed) -> dict[str, str]:
        """Those of its files that only a digest can vouch for, each with its fingerprint."""
        owner = item.parent if item.page and item.parent else item
        files = {file: self.of_file(file) for file in self.other_files(item)}
        # A film scan that is listed by its folder has the fingerprint of a frame.
        if owner.file and (own := self.of(owner)) and not self.collection.is_folder(owner.file):
            files[owner.file] = own
        return {file: found for file, found in files.items() if found and is_sampled(found)}

    def digests(self, files: Iterable[str]) -> dict[str, str | None]:
        """The SHA-256 of each file, or None if it cannot be read."""
        files = list(files)
        if unread := [file for file in files if file not in self._digests]:
            find, path = self.collection.find, self.collection.path
            jobs = {file: (path(find(file) or file), None) for file in unread}
            with self.dispatcher as dispatcher:
                results = dispatcher.results(HashFile(), list(jobs.values()))
            for file, job in jobs.items():
                result = results[job]
                self._digests[file] = result.decode() if isinstance(result, bytes) else None
        return {file: self._digests[file] for file in files}

    def of_file(self, file: str) -> str | None:
        if file not in self._read:
            found = None if is_url(file) else self.collection.find(file)
            self._read[file] = found and fingerprint(Path(self.collection.path(found)))
        return self._read[file]

    def load(self, files: Iterable[str]) -> None:
        """Has the workers read these, if there are enough of them to be worth it."""
        unread = [file for file in files if file not in self._read and not is_url(file)]
        found = {file: self.collection.find(file) for file in unread}
        jobs = {file: (self.collection.path(at), None) for file, at in found.items() if at}
        self._read |= dict.fromkeys(found.keys() - jobs.keys())
        if len(jobs) < _WORTH_WORKERS:
            return
        with self.dispatcher as dispatcher:
            results = dispatcher.results(_ReadFingerprint(), list(jobs.values()))
        for file, job in jobs.items():
            result = results[job]
            self._read[file] = result.decode() if result and isinstance(result, bytes) else None

    def load_content(self, items: Iterable[Placed]) -> None:
        self.load(file for item in items for file in self.unread_files(item))

    def unread_files(self, item: Placed) -> list[str]:
        """Those of its files whose fingerprints the evidence does not have."""
        files = self.other_files(item)
        evidence = self.evidence.get(item)
        # One that stage 2 has described is left unread, and has a view only if it is there.
        is_unread = evidence is None or (evidence.view and not evidence.facts.fingerprint)
        if is_unread and item.file and has_own_file(item) and not item.page:
            files.append(item.file)
        return files


class Carriers(Generic[AnyPlaced]):
    """Finds the items that have some content. Only files of the same size are read."""

    def __init__(self, items: Sequence[AnyPlaced], prints: Fingerprints) -> None:
        self._items, self.prints = items, prints
        self._files: dict[str, dict[str, list[AnyPlaced]]] = {}
        self._by_digest: dict[str, dict[str | None, list[AnyPlaced]]] = {}

    def of(self, wanted: str) -> Sequence[AnyPlaced]:
        """Those with this fingerprint, which may yet differ in other bytes."""
        by_print, by_size = self._index
        if unread := by_size.pop(size_in(wanted), None):
            self.prints.load_content(unread)
            for item in unread:
                for part in (item, *(each for each in item.parts if each.page)):
                    for found in self.prints.content_of(part):
                        by_print[found][part] = None
        return list(by_print.get(wanted, ()))

    def files_with(self, wanted: str) -> Mapping[str, Sequence[AnyPlaced]]:
        """The files with this fingerprint, each with its items. None, if it needs no digest."""
        if wanted not in self._files:
            files = self._files[wanted] = {}
            for item in self.of(wanted) if is_sampled(wanted) else ():
                for file, found in self.prints.sampled_files(item).items():
                    if found == wanted.partition("#")[0]:
                        files.setdefault(file, []).append(item)
        return self._files[wanted]

    def load_digests(self, fingerprints: Iterable[str]) -> None:
        """Of all the files that have these, at once, so that the workers share them."""
        self.prints.digests(file for each in fingerprints for file in self.files_with(each))

    def with_bytes(self, wanted: str, digests: Iterable[str]) -> Sequence[AnyPlaced]:
        """Those with this fingerprint and one of these digests, or whose digest cannot be read."""
        if wanted not in self._by_digest:
            by_digest = self._by_digest[wanted] = {}
            files = self.files_with(wanted)
            for file, digest in self.prints.digests(files).items():
                by_digest.setdefault(digest, []).extend(files[file])
        groups = self._by_digest[wanted]
        return [item for digest in (*digests, None) for item in groups.get(digest, ())]

    def copies_of(self, item: AnyPlaced, content: str) -> list[AnyPlaced]:
        """The other items that have the very bytes that this one has under that fingerprint."""
        if len(self.files_with(content)) > 1:
            own = self.files_with(content).keys() & self.prints.sampled_files(item).keys()
            digests = self.prints.digests(own).values()
            if own and all(digests):
                same = self.with_bytes(content, filter(None, digests))
                return [other for other in dict.fromkeys(same) if other is not item]
        return [other for other in self.of(content) if other is not item]

    @cached_property
    def _index(self) -> tuple[dict[str, dict[AnyPlaced, None]], dict[int, list[AnyPlaced]]]:
        by_print: dict[str, dict[AnyPlaced, None]] = defaultdict(dict)
        by_size: dict[int, list[AnyPlaced]] = defaultdict(list)
        prints, collection = self.prints, self.prints.collection
        for item in self._items:
            if known := prints.evidence.get(item, NO_EVIDENCE).facts.fingerprint:
                by_print[known][item] = None
            elif item.file and is_url(item.file):
                by_print[item.file][item] = None
            for file in prints.unread_files(item):
                if found := not is_url(file) and collection.find(file):
                    by_size[collection.size(found)].append(item)
            if text := given_text(item):
                by_size[len(text)].append(item)
        return by_print, by_size


def has_own_file(item: Placed) -> bool:
    """A folder or a structure file may be edited without becoming another work."""
    return not item.whole or bool(item.parts and item.parts[0].page)


def below(whole: AnyPlaced) -> Iterator[AnyPlaced]:
    """Its parts, and theirs."""
    for part in whole.parts:
        yield part
        yield from below(part)


def size_in(found: str) -> int:
    size = found.partition("-")[0]
    return int(size) if size.isdecimal() and len(size) < 20 else -1


def is_sampled(found: str) -> bool:
    """Whether a fingerprint leaves out some of its file's bytes."""
    return size_in(found) > READ_WHOLE and "-t" not in found


def given_text(item: Placed) -> str | None:
    """Stage 2's OCR, unless there is too little to tell one item from another."""
    text: str | None = (item.given or NOTHING).get("ocr_text")
    return text if text and len(text) > _BLANK and not text.isspace() else None


def text_fingerprint(text: str) -> str:
    return f"{len(text)}-t{hashlib.sha256(text.encode()).hexdigest()[:16]}"
