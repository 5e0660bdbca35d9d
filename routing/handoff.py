"""Assembles a stage-4 job for each item that is ready."""

import json
import shlex
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from classify_route.routing.errors import FileFault, InputError
from classify_route.routing.evidence.loops import without_loops
from classify_route.routing.evidence.pdf import open_pdf
from classify_route.routing.evidence.sidecars import read_pages, split_pages
from classify_route.routing.item import NOTHING, Item, is_url
from classify_route.routing.rows import Row, listed_parts
from classify_route.routing.run import Run
from classify_route.routing.source import choices_of
from classify_route.routing.wording import listed
from classify_route.schemas.job import HandoffJob, JobFile, Part, TechnicalFacts, Transcript

_PLAIN_TEXT = ("text/plain", "text/markdown", "text/csv")


class Handoff:
    def __init__(self, run: Run) -> None:
        if changed := run.unsaved_changes():
            if run.viewer.trouble and "model" in (run.saved_hashes or ()):
                raise InputError(
                    f"{run.manifest.path}: its routes cannot be checked. {run.viewer.trouble}"
                )
            again = shlex.join([str(run.manifest.path), *choices_of(run.options)])
            raise InputError(
                f"{run.manifest.path}: its routes are out of date: {listed(changed, 'and')}. "
                f"Run `classify-route route {again}` first."
            )
        self._run, self._rows = run, dict(run.results)
        self.withheld: Counter[str] = Counter()
        self._prompt = lru_cache(maxsize=None)(self._assemble)
        # The pages of one file come one after another.
        self._ocr_pages = lru_cache(maxsize=1)(lambda path: read_pages(Path(path)))
        self._pdf = lru_cache(maxsize=1)(lambda path: open_pdf(Path(path)))

    def jobs(self) -> Iterator[HandoffJob]:
        for prompt_set in {row.prompt_set for row in self._rows.values()}:
            self._prompt(prompt_set)  # a bad overlay stops the run before its first line
        for item, row in self._run.results:
            if not row.ready:
                self.withheld[_why_not(row)] += 1
                continue
            try:
                yield self._job(item, row)
            except (InputError, FileFault, RuntimeError) as error:
                self._run.reporter.say(f"{item.id}: is left out, because {error}")
                self.withheld["unreadable"] += 1

    def _job(self, item: Item, row: Row) -> HandoffJob:
        entry, facts = item.entry or NOTHING, item.facts
        parts = [self._rows[part] for part in listed_parts(item)]
        is_still = self._run.rules.medium(facts.mime_type) == "still"
        return HandoffJob(
            job_version=1,
            id=row.id,
            content_type=row.content_type,
            candidates=list(row.candidates),
            target_schema=row.target_schema or "",
            prompt_set=list(row.prompt_set),
            prompt=self._prompt(row.prompt_set),
            record=entry["record"],
            technical=TechnicalFacts(
                mime_type=facts.mime_type,
                width=facts.width,
                height=facts.height,
                page_count=len(facts.pages) or (1 if is_still else None),
                duration_seconds=facts.duration,
                duration_is_estimate=facts.duration_is_estimate,
            ),
            files=list(self._files(item)),
            ocr_text=None if parts and not facts.text else self._ocr_text(item),
            transcript=self._transcript(item),
            is_part_of=row.is_part_of,
            parts=[
                Part(
                    id=part.id,
                    content_type=part.content_type,
                    target_schema=part.target_schema or "",
                )
                for part in parts
            ],
            regenerate=bool(entry["route"].get("regenerate")),
        )

    def _assemble(self, prompt_set: tuple[str, ...]) -> str:
        sections = [self._run.loaded.prompt_text(name).strip() for name in prompt_set]
        if vocabularies := self._run.rules.profile.controlled_vocabularies:
            # As JSON on one line, a name cannot break out of its place.
            names = json.dumps(vocabularies, ensure_ascii=False)
            sections.append(
                "# This institution's vocabularies\n\n"
                f"Take controlled terms from these, before any others:\n\n    {names}"
            )
        return "\n\n".join(sections) + "\n"

    def _files(self, item: Item) -> Iterator[JobFile]:
        rules = self._run.rules
        # Text goes in the job's own fields, so that a suspect transcript has no way in.
        pictures = [
            f
            for f in item.sidecars
            if rules.medium(next(iter(rules.promised_types(f)), None)) == "still"
        ]
        file = item.view[0] if item.page and item.view else item.file
        roles: list[tuple[Any, Any]] = [
            ("primary", [file]),
            ("version", item.versions),
            ("sidecar", pictures),
        ]
        for role, files in roles:
            for name in filter(None, files):
                found = None if is_url(name) else self._run.collection.find(name) or name
                path = self._run.collection.path(found) if found else name
                yield JobFile(path=path, role=role, page=item.page)

    def _ocr_text(self, item: Item) -> str | None:
        source = item.parent if item.page and item.parent else item
        given = (source.given or NOTHING).get("ocr_text")
        pages = split_pages(given) if given else item.ocr_file and self._ocr_pages(item.ocr_file)
        if pages and not item.page:
            return given or "\f".join(pages)
        if pages and item.page and len(pages) == len(source.facts.pages):
            return pages[item.page - 1] or None
        file = item.view[0] if item.view else item.local_file
        if not (found := file and self._run.collection.find(file)):
            return None
        path = self._run.collection.path(found)
        if item.facts.mime_type in _PLAIN_TEXT:
            try:
                return "\f".join(read_pages(Path(path)))
            except InputError as error:
                self._run.reporter.say(f"{item.id}: goes without its text. {error}")
                return None
        if item.facts.mime_type == "application/pdf":
            document = self._pdf(path)
            leaves = [document[item.page - 1]] if item.page else document
            return "\f".join(leaf.get_text() for leaf in leaves).strip() or None
        return None

    def _transcript(self, item: Item) -> Transcript | None:
        if item.speech is None:
            return None
        path, model = item.speech
        if path is None:
            return Transcript(status="no_speech", text=None, file=None, model=model)
        text = without_loops("\n".join(read_pages(Path(path)))).strip()
        return Transcript(status="transcribed", text=text, file=path, model=model)


def _why_not(row: Row) -> str:
    if row.hold:
        return "restricted" if row.hold == "restricted" else "held"
    return "untranscribed" if row.needs else "waiting for a part"
