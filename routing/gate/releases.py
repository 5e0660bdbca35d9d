"""What the standing releases cover: the wording that a person saw, on the bytes that they saw."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import NamedTuple

from classify_route.routing.item import Item
from classify_route.routing.manifest.decisions import Decision
from classify_route.routing.manifest.fingerprints import Carriers, Fingerprints, below, has_own_file
from classify_route.routing.manifest.migration import absent
from classify_route.routing.rules.gate import Clause
from classify_route.routing.values.errors import InputError

_ENOUGH_WORDS = 3  # to be known as a part of longer wording


def covers(item: Item, prints: Fingerprints) -> list[str]:
    """What a release of this item is to cover: the fingerprints of its files and its parts'."""
    items = [item, *(part for part in below(item) if not part.page)]
    prints.load_content(items)
    return list(dict.fromkeys(mark for each in items for mark in _marks(each, prints)))


def digests_behind(item: Item, prints: Fingerprints) -> dict[str, list[str]]:
    """For each of those fingerprints that leaves out some bytes, the digests of its files."""
    files: dict[str, str] = {}
    for each in (item, *below(item)):
        files |= prints.sampled_files(each)
    digests: dict[str, list[str]] = {}
    for file, digest in prints.digests(files).items():
        if digest is None:
            raise InputError(
                f"{file} cannot be read whole, so no answer can be tied to it. Mend it."
            )
        if digest not in digests.setdefault(files[file], []):
            digests[files[file]].append(digest)
    return digests


class _Covered(NamedTuple):
    """What has been released from one wording."""

    releases: dict[str, Decision]  # by fingerprint
    digests: dict[str, set[str]]  # the same


_NOTHING_COVERED = _Covered({}, {})


class Releases:
    """The releases that stand. Each has the keys of its clauses, and the content that it covers."""

    def __init__(self, standing: Iterable[Decision], carriers: Carriers[Item]) -> None:
        self._carriers, self._prints = carriers, carriers.prints
        self._by_key: dict[str, list[Decision]] = defaultdict(list)
        self._by_words: dict[str, list[Decision]] = defaultdict(list)
        for release in standing:
            for key in release.get("clauses", ()):
                self._by_key[key].append(release)
                if release.get("migrated"):
                    self._by_words[key.partition(": ")[2]].append(release)
        self._found: dict[Clause, _Covered] = {}

    def lifts(self, clause: Clause, item: Item) -> bool:
        """Whether every byte of the item's own files was released from this wording."""
        releases, digests = self._covered(clause)
        if not releases:
            return False
        if not all(_is_among(mark, releases) for mark in _marks(item, self._prints)):
            return False
        files = self._prints.sampled_files(item)
        today = self._prints.digests(files)
        return all(today[file] in digests.get(found, ()) for file, found in files.items())

    def has_covered(self, clause: Clause, fingerprint: str) -> bool:
        """Whether this content, or the file that has it as a page, was released from a clause."""
        releases, digests = self._covered(clause)
        if not _is_among(fingerprint, releases):
            return False
        of_file = fingerprint.partition("#")[0]
        if of_file not in digests:
            return True
        today = self._prints.digests(self._carriers.files_with(of_file))
        return not today or not digests[of_file].isdisjoint(today.values())

    def last_for(self, clause: Clause, item: Item) -> Decision | None:
        """The release that freed the item, or a part of it, from this wording."""
        covered = self._covered(clause).releases
        marks = (mark for each in (item, *below(item)) for mark in _marks(each, self._prints))
        return next((covered[mark] for mark in marks if mark in covered), None)

    def _covered(self, clause: Clause) -> _Covered:
        if not self._by_key:
            return _NOTHING_COVERED
        if clause not in self._found:
            covered = self._found[clause] = _Covered({}, {})
            for release in self._releases_of(clause.key):
                covered.releases.update(dict.fromkeys(release.get("covers", ()), release))
                for fingerprint, digests in release.get("digests", {}).items():
                    covered.digests.setdefault(fingerprint, set()).update(digests)
            self._carriers.load_digests(covered.digests)
        return self._found[clause]

    def _releases_of(self, key: str) -> Iterator[Decision]:
        yield from self._by_key.get(key, ())
        # Release 1.0 named some fields otherwise, and cut some sentences less finely.
        words = key.partition(": ")[2]
        is_telling = len(words.split()) >= _ENOUGH_WORDS
        for released, releases in self._by_words.items():
            if words == released or (is_telling and f" {words} " in f" {released} "):
                yield from releases


def _is_among(mark: str, covered: Container[str]) -> bool:
    return mark in covered or mark.partition("#")[0] in covered


def _marks(item: Item, prints: Fingerprints) -> Sequence[str]:
    """The fingerprints of an item's content. While its file is absent, its name stands in."""
    content = list(prints.content_of(item))
    lacks_a_file = has_own_file(item) or not item.parts
    if lacks_a_file and not prints.of(item) and item.file not in content:
        file = item.id if item.page else item.file or item.id
        return [absent(file), *content]
    return content
