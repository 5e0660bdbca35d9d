"""One run: intake, evidence, decision, manifest."""

import gc
import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from classify_route.routing.collection import Collection
from classify_route.routing.decisions import Answers, Fingerprints, match_decisions, said
from classify_route.routing.entries import Entries
from classify_route.routing.errors import InputError
from classify_route.routing.evidence.gather import gather_facts
from classify_route.routing.evidence.pages import with_pages
from classify_route.routing.evidence.texts import gather_texts
from classify_route.routing.intake.ledger import Ledger
from classify_route.routing.item import Item
from classify_route.routing.looking import NO_FILE, Viewer
from classify_route.routing.options import Options
from classify_route.routing.recording import record
from classify_route.routing.reporter import Reporter
from classify_route.routing.rows import Row, RowMaker
from classify_route.routing.rule_files import load_rules
from classify_route.routing.rules.case import Policy
from classify_route.routing.settling import Settler
from classify_route.routing.source import Kind, Source, dropped_choices, kind_of, locate, remember
from classify_route.routing.storage import locked
from classify_route.routing.subjects import subject_of
from classify_route.routing.taking_in import sheet_hash, take_in
from classify_route.routing.verdict import Hold
from classify_route.routing.wording import nearest, quoted
from classify_route.routing.workshop import Workshop


class Run:
    """Routes a source in memory. Only `save` writes."""

    def __init__(
        self,
        source: Source,
        options: Options,
        reporter: Reporter,
        *,
        reuse: bool = False,
        draft: Mapping[str, Any] | None = None,
        blind: bool = False,
    ) -> None:
        """`draft` is an override to try. A `blind` run leaves out the answers to spot checks."""
        self._blind = blind
        self._asked = (source, options, reuse)
        self.reporter = reporter
        with _without_collecting():
            self.setting = locate(source, options, reuse)
            self.manifest, self.options = self.setting.manifest, self.setting.options
            self.saved_hashes = self.manifest.routing.get("hashes")
            self._dropped = dropped_choices(self.setting)
            self.loaded = load_rules(self.options.overrides, self.options.profile, draft)
            self.rules = self.loaded.book
            self.workshop = Workshop(
                options.jobs, options.scheduler, not options.no_cache, reporter
            )
            self.route_again()

    @classmethod
    def of_manifest(cls, path: Path, options: Options, reporter: Reporter) -> "Run":
        """For the commands that act on a manifest, with the options that it was routed with."""
        if kind_of(path) is not Kind.MANIFEST:
            raise InputError(
                f"{path}: is not a run manifest. Route it first, and give the manifest that "
                f"that writes, such as runs/{path.stem}/manifest.json."
            )
        return cls(path, options, reporter, reuse=True)

    def route_again(self, by_person: bool = False) -> None:
        setting, rules = self.setting, self.rules
        self.collection, self.ledger = Collection(setting.root), Ledger()
        self.fingerprints = Fingerprints(self.collection)
        self.viewer = Viewer(self.options, self.collection, rules, self.workshop)
        policy = Policy(self.options.strict_types, self.options.cross_check)
        self._settler = Settler(self.collection, rules, policy)
        self._entries = Entries(self.manifest.document, self.fingerprints)
        self.__dict__.pop("_by_id", None)
        if setting.followed and not setting.root.is_dir():
            raise self._root_is_absent()

        self._hashes = self.loaded.hashes | sheet_hash(setting)
        items = take_in(setting, self.collection, rules, self.ledger)
        self._entries.give(items)
        with self.workshop:
            gather_facts(items, self.collection, rules, self.workshop)
            gather_texts(items, self.collection, setting.folder, rules, self.workshop)
        self.items = list(with_pages(items, rules))
        self._entries.give([item for item in self.items if item.page and not item.hidden])
        self._hashes["metadata"] = _metadata_hash(items)
        if not self.options.rules_only:
            for item in self.items:
                item.picture = None if item.view else NO_FILE
        self.decide_again(by_person)

    def decide_again(self, by_person: bool = False) -> None:
        document = self.manifest.document
        decisions = document.get("decisions") or []
        if self._blind:
            decisions = [each for each in decisions if each["action"] != "spot_check"]
        self.answers: Answers = match_decisions(decisions, self.items, self.fingerprints)
        self._settler.settle(self.items, self.answers)
        if not self.setting.root.is_dir() and any(map(self._needs_its_file, self.items)):
            raise self._root_is_absent()
        if not self.options.rules_only and (unseen := list(filter(_wants_look, self.items))):
            with self.workshop:
                self.viewer.look_at(unseen)
            self._settler.settle(self.items, self.answers)

        maker = RowMaker(self.rules)
        self.results = [(item, maker.row(item)) for item in self.items if not item.hidden]
        seen = self.viewer.hashes and any(i.view and i.verdict.uses_picture for i in self.items)
        hashes = self._hashes | (self.viewer.hashes if seen else {})
        dissolved = [i.entry for i in self.items if i.hidden and i.entry and "route" in i.entry]
        left_over = [*self._entries.left_over(), *dissolved]
        remember(self.setting, hashes)
        self.changes = record(
            document,
            self.results,
            left_over,
            self.answers.orphans,
            self.saved_hashes is not None,
            by_person,
        )

    @property
    def rows(self) -> list[Row]:
        return [row for _, row in self.results]

    def item(self, name: str) -> Item:
        """By its id, or else by its file."""
        if found := self._by_id.get(name):
            return found
        guess = nearest(name, list(self._by_id)[:5000]) or " See the ids with --format csv."
        raise InputError(f'{self.manifest.path}: has no item "{name}".{guess}')

    def find(self, name: str) -> Item | None:
        return self._by_id.get(name)

    def inputs(self) -> Iterator[str]:
        """The files that this run reads, which no output may replace."""
        setting, options = self.setting, self.options
        own = (self.manifest.path, setting.followed, options.inventory, options.profile)
        yield from (str(path) for path in own if path)
        for item in self.items:
            files = (item.local_file, *item.versions, *item.sidecars)
            yield from (self.collection.path(file) for file in files if file)

    def unsaved_changes(self) -> list[str]:
        """What has changed since the manifest was routed. Empty if its routes still stand."""
        if self.saved_hashes is None:
            return ["it has not been routed"]
        if not self.manifest.differs_from(self.manifest.render()):
            return []
        saved, now = self.saved_hashes, self.manifest.document["routing"]["hashes"]
        names = [name for name in {**saved, **now} if saved.get(name) != now.get(name)]
        if not names:
            return ["its files, records or decisions have changed"]
        return [f"the {name} {'have' if name == 'rules' else 'has'} changed" for name in names]

    def warnings(self) -> Iterator[str]:
        for flag in self._dropped:
            yield f"The saved routes used {flag}, and this run does not. Give it again to keep it."
        yield from self.ledger.warnings
        if self.viewer.trouble:
            yield self.viewer.trouble
        for rule in self.rules.local_rules:
            if not any(rule.matches(subject_of(item, self.collection)) for item in self.items):
                yield f"The local rule {quoted(rule.name)} matches nothing."
        for decision in self.answers.orphans:
            yield f"{decision['item']}: is gone. Its decision is kept: {said(decision)}."
        for item in self.items:
            for warning in item.warnings:
                yield f"{item.id}: {warning.removesuffix('.')}."

    def save(self, change: Callable[["Run"], object] | None = None) -> "Run":
        """Applies the change and writes. If another run wrote first, both are redone after it."""
        if change:
            change(self)
        path = self.manifest.path
        if path is None or self.options.dry_run:
            return self
        rendered = self.manifest.render()
        if not self.manifest.differs_from(rendered):
            return self
        with locked(path):
            run = self
            if self.manifest.is_stale():
                run = self.reopened()
                if change:
                    change(run)
                rendered = run.manifest.render()
            if run.manifest.differs_from(rendered):
                run.manifest.write(rendered)
                run.saved_hashes = run.manifest.document["routing"]["hashes"]
        return run

    def reopened(self) -> "Run":
        source, options, reuse = self._asked
        return Run(source, options, self.reporter, reuse=reuse)

    @cached_property
    def _by_id(self) -> dict[str, Item]:
        works = [item for item in reversed(self.items) if not item.page]
        by_file = {file: item for item in works for file in (*item.versions, item.file) if file}
        return by_file | {item.id: item for item in self.items if not (item.page and item.hidden)}

    def _needs_its_file(self, item: Item) -> bool:
        verdict = item.own_verdict
        if not item.local_file or verdict is None:
            return False
        # Rules alone would make no more of a still that is there.
        is_still = self.rules.medium(item.facts.mime_type) == "still"
        is_open = verdict.hold is Hold.FORM and not (is_still and self.options.rules_only)
        return is_open or verdict.hold is Hold.FAULT

    def _root_is_absent(self) -> InputError:
        return InputError(
            f"{self.setting.root}: the collection's root is not there, and its files are needed. "
            "Mount its drive, or correct collection_root or --root. Nothing was changed."
        )


def _wants_look(item: Item) -> bool:
    return item.verdict.uses_picture and item.picture is None


def _metadata_hash(items: Sequence[Item]) -> str:
    digest = hashlib.sha256()
    for start in range(0, len(items), 1000):
        batch = items[start : start + 1000]
        digest.update(to_json([(i.id, i.file, i.metadata or None, i.given or None) for i in batch]))
    return digest.hexdigest()[:32]


@contextmanager
def _without_collecting() -> Iterator[None]:
    """A run builds millions of objects and frees few, so looking for cycles only costs time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
