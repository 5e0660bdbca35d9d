"""Has the workers screen each text that a job could carry.

The words that match are private. So a result, which is cached, has only their kind and place.
"""

import hashlib
import json
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from classify_route.routing.evidence.text_sources import (
    TextFile,
    TextRole,
    asides_in,
    given_ocr,
    may_have_files_of_text,
    named_files,
    read_text,
    text_files,
)
from classify_route.routing.files.collection import Collection
from classify_route.routing.formats.text_files.pages import split_pages
from classify_route.routing.formats.text_files.sidecars import sidecars_version
from classify_route.routing.formats.versions import version_of
from classify_route.routing.item import Item
from classify_route.routing.rules.rulebook import Rulebook
from classify_route.routing.rules.screen import Screen, as_screened, place_in
from classify_route.routing.values import limits
from classify_route.routing.values.errors import InputError, PastLimit
from classify_route.routing.values.evidence import NO_EVIDENCE, Evidence
from classify_route.routing.values.faults import Fault, FaultKind, FileFault
from classify_route.routing.workers.dispatcher import CachedTask, Dispatcher
from classify_route.routing.workers.pool import Job
from classify_route.schemas.tables.screen import ScreenRules

IN_THE_MANIFEST = TextFile("", TextRole.OCR)
_UNREAD = "its text cannot be read to be screened"
# A job goes without the text of a damaged copy, and routing warns of that copy.
_SPARE_ROLES = (TextRole.VERSION, TextRole.NAMED, TextRole.ASIDE)
_SOURCES = (
    "evidence/screening.py",
    "evidence/text_sources.py",
    "rules/screen.py",
    "rules/noisy_phrases.py",
)


class Finding(NamedTuple):
    """Where a kind of private matter is first met in a text."""

    kind: str
    page: int  # 0 where the text has only one
    line: int


class Screened(NamedTuple):
    """One text, and what the screen found in it."""

    file: TextFile
    digest: str
    findings: Sequence[Finding]


class _GivenText(NamedTuple):
    """OCR that stands in the manifest. It prints as its digest, for the cache's key."""

    text: str

    def __str__(self) -> str:
        return digest_of([self.text])


def digest_of(pages: Sequence[str]) -> str:
    return hashlib.sha256("\f".join(pages).encode(errors="surrogatepass")).hexdigest()[:24]


def _as_json(rules: Rulebook) -> str:
    return json.dumps(rules.tables.get("screen", {}))


@lru_cache(maxsize=2)
def _compiled(rules_json: str) -> Screen:
    return Screen(ScreenRules.model_validate_json(rules_json))


def screen_of(rules: Rulebook) -> Screen:
    return _compiled(rules.compiled(_as_json))


class _ScreenText(CachedTask):
    name, label, batch = "screen", "Screening texts", 64

    def __init__(self, rules_json: str) -> None:
        self._rules_json = rules_json

    @property
    def version(self) -> str:
        code = sidecars_version() + version_of(_SOURCES, ("stdnum",))
        return digest_of([code, self._rules_json])

    def stamp(self, path: str) -> str:
        return super().stamp(path) if path else ""

    def warm_up(self) -> None:
        _compiled(self._rules_json)

    def seconds(self, detail: object) -> float:
        return limits.SCREEN_SECONDS

    def work(self, path: str, detail: _GivenText | tuple[str, str]) -> bytes:
        if isinstance(detail, _GivenText):
            pages = split_pages(detail.text)
        else:
            pages = _read(TextFile(path, TextRole(detail[0]), detail[1]))
        text = as_screened(pages)
        matches = _compiled(self._rules_json).matches(text)
        findings = [(match.kind, *place_in(text, match.start)) for match in matches]
        return json.dumps([digest_of(pages), findings]).encode()


def _read(file: TextFile) -> list[str]:
    name = Path(file.path).name
    try:
        return read_text(file)
    except PastLimit as error:
        raise FileFault(FaultKind.PAST_LIMIT, _UNREAD, error.naming(name)) from None
    except InputError as error:
        raise FileFault(FaultKind.DAMAGED, _UNREAD, error.naming(name)) from None
    except (OSError, RuntimeError, ValueError):  # whose message may quote the text
        raise FileFault(FaultKind.DAMAGED, _UNREAD, f"{name} is probably damaged") from None


def screen_texts(
    items: Sequence[Item],
    evidence: dict[Item, Evidence],
    collection: Collection,
    rules: Rulebook,
    dispatcher: Dispatcher,
) -> dict[Item, list[Screened]]:
    """Each item's texts. An item with one that cannot be read gets a fault in `evidence`."""
    wanted: dict[Item, dict[TextFile, Job]] = {}
    for item in items:
        if jobs := _jobs_for(item, evidence.get(item, NO_EVIDENCE), collection, rules):
            wanted[item] = jobs
    every = [job for jobs in wanted.values() for job in jobs.values()]
    results = dispatcher.results(_ScreenText(rules.compiled(_as_json)), every)
    screened: dict[Item, list[Screened]] = {}
    for item, jobs in wanted.items():
        for file, job in jobs.items():
            result = results[job]
            if isinstance(result, bytes):
                digest, findings = json.loads(result)
                if file.role is TextRole.ASIDE and digest == digest_of([]):
                    continue  # or to make a closed PDF into pictures would end its hold
                text = Screened(file, digest, [Finding(*each) for each in findings])
                screened.setdefault(item, []).append(text)
            elif not (file.role in _SPARE_ROLES and _is_unopenable(result)):
                known = evidence.get(item, NO_EVIDENCE)
                facts = known.facts._replace(fault=known.facts.fault or result)
                evidence[item] = known._replace(facts=facts)
    return screened


def _is_unopenable(fault: Fault) -> bool:
    """By anyone, as against a file that only took us too long or was too large."""
    return fault.kind not in (FaultKind.PAST_LIMIT, FaultKind.UNREADABLE)


def _jobs_for(
    item: Item, known: Evidence, collection: Collection, rules: Rulebook
) -> dict[TextFile, Job]:
    jobs: dict[TextFile, Job] = {}
    if given := given_ocr(item):
        jobs[IN_THE_MANIFEST] = ("", _GivenText(given))
    if item.fault or known.facts.fault:
        return jobs
    files = []
    if may_have_files_of_text(item, known):
        files = text_files(item, known, collection, rules)
        files += named_files(item, files, collection, rules)
    for file in (*files, *asides_in(item, files, collection)):
        jobs[file] = (file.path, (file.role.value, file.mime_type))
    return jobs


def read_screened(file: TextFile, screened: Sequence[Screened]) -> list[str]:
    """A file's pages, provided that they are the very words that were screened."""
    pages = read_text(file)
    digest = digest_of(pages)
    if not any(text.digest == digest for text in screened):
        cause = f"{Path(file.path).name} has changed since it was screened"
        raise FileFault(FaultKind.UNREADABLE, cause, "route again")
    return pages
