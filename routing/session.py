"""Keeps a run open, so that an answer or a transcript is applied without starting again."""

import copy
import gc
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from classify_route.routing import run
from classify_route.routing.decision.decider import Decider
from classify_route.routing.decision.pictures import Viewer
from classify_route.routing.decision.routes import RouteWriter
from classify_route.routing.evidence.gather import gather_evidence
from classify_route.routing.evidence.screening import screen_texts
from classify_route.routing.files.writing import locked
from classify_route.routing.found import Found
from classify_route.routing.gate.memory import restored
from classify_route.routing.gate.other_runs import kept_by_other_runs
from classify_route.routing.intake import own_transcripts
from classify_route.routing.item import Item
from classify_route.routing.linking.retagging import Answered, keep_essences
from classify_route.routing.manifest.decisions import (
    Action,
    Decision,
    action_behind,
    kept_tables,
    regroups,
    vouched_files,
)
from classify_route.routing.manifest.entry import Transcription
from classify_route.routing.manifest.fingerprints import has_own_file
from classify_route.routing.manifest.rule_files import load_rules
from classify_route.routing.result import Result
from classify_route.routing.setting.locating import RunSource, locate, require_manifest
from classify_route.routing.values.options import Options
from classify_route.routing.values.reporter import Reporter
from classify_route.routing.workers.dispatcher import Dispatcher


class Session:
    """Routes a source in memory, and has the `result`. Only `save` writes."""

    result: Result
    _found: Found
    _decider: Decider
    _writer: RouteWriter

    def __init__(
        self,
        source: RunSource,
        options: Options,
        reporter: Reporter,
        *,
        reuse: bool = False,
        draft: Mapping[str, Any] | None = None,
        blind: bool = False,
    ) -> None:
        """With `reuse`, the choices that the manifest was routed with stand.

        `draft` is an override to try. A `blind` run leaves out the answers to spot checks.
        """
        self.reporter = reporter
        self._source, self._asked = source, options
        self._reuse, self._draft, self._blind = reuse, draft, blind
        self.dispatcher = Dispatcher(options, reporter)
        # Where these are set, a save decodes no picture, and only says which essences it wants.
        self.taken_essences: dict[Answered, str] | None = None
        self.wanted_essences: list[Answered] = []
        self.reopen()

    @classmethod
    def of_manifest(cls, path: Path, options: Options, reporter: Reporter) -> Self:
        """For the commands that act on a manifest."""
        require_manifest(path)
        return cls(path, options, reporter, reuse=True)

    def reopen(self) -> None:
        """Starts again from what is on the disk."""
        with _without_collecting():
            self._setting = locate(self._source, self._asked, self._reuse)
            self._load_rules()
            self._find()
            self._conclude()

    def for_a_trial(self) -> Self:
        """A copy with its own manifest, on which to try a regrouping. It saves nothing."""
        trial = copy.copy(self)
        trial._asked = replace(self._asked, dry_run=True)
        trial._setting = locate(self._source, trial._asked, self._reuse)
        return trial

    def add_decisions(self, decisions: Sequence[Decision]) -> None:
        self._setting.manifest.add_decisions(decisions)
        if Action.RULE in map(action_behind, decisions):
            self._load_rules()
        if any(map(regroups, decisions)):
            self._find()
        if decisions:
            self._conclude(by_person=True)

    def add_transcripts(self, made: Mapping[Item, Transcription]) -> None:
        """Only these items' files are read again."""
        found = self._found
        entries = {item: found.entries[item] for item in made}
        for item, entry in entries.items():
            fingerprint = found.fingerprints.of(item) if has_own_file(item) else None
            entry.set_transcription(made[item], fingerprint)
        transcripts = own_transcripts(entries, self._setting)
        vouched = vouched_files(self._setting.manifest.decisions)
        with self.dispatcher as dispatcher:
            heard = gather_evidence(
                list(made), transcripts, found.collection, found.rules, dispatcher, vouched
            )
            texts = screen_texts(list(made), heard, found.collection, found.rules, dispatcher)
        evidence, screened = {**found.evidence, **heard}, {**found.screened, **texts}
        self._found = replace(found, evidence=evidence, screened=screened)
        self._decider.forget(made)
        if any(text.findings for each in texts.values() for text in each):
            self._begin_deciding()  # since the gate reads what is stated only once
        self._conclude()

    def save(self, change: Callable[[], object] = lambda: None) -> Result:
        """Makes the change and writes. If another run wrote first, both are redone after it."""
        with self.dispatcher:
            change()
        path = self._setting.manifest.path
        if path is None or self._asked.dry_run:
            return self.result
        self._keep_essences()
        if self._setting.manifest.unsaved():
            self._write(path, change)
        self.result.remove_leftovers()
        return self.result

    def _write(self, path: Path, change: Callable[[], object]) -> None:
        with locked(path):
            if self._setting.manifest.is_stale():
                self.reopen()
                with self.dispatcher:
                    change()
                self._keep_essences()
                if not self._setting.manifest.unsaved():
                    return
            self._setting.manifest.write()

    def _keep_essences(self) -> None:
        found, answers = self._found, self.result.decided.answers
        self.wanted_essences = keep_essences(
            self._setting.manifest, answers, found.account.regrouped, found.carriers, self._rules,
            self.taken_essences,
        )  # fmt: skip

    def _load_rules(self) -> None:
        options = self._setting.options
        kept = kept_tables(self._setting.manifest.decisions, Action.RULE)
        self._rules = load_rules(options.overrides, options.profile, self._draft, kept)

    def _find(self) -> None:
        with self.dispatcher as dispatcher:
            self._found = run.find(self._setting, self._rules, dispatcher)
        self._begin_deciding()

    def _begin_deciding(self) -> None:
        options = self._setting.options
        memory = restored(self._setting.manifest.restrictions)
        elsewhere = kept_by_other_runs(self._setting, self._found)
        viewer = Viewer(options, self.dispatcher)
        self._decider = Decider(self._found, options, viewer, memory, elsewhere)
        self._writer = RouteWriter(self._setting.manifest)

    def _conclude(self, by_person: bool = False) -> None:
        decisions = self._setting.manifest.decisions
        if self._blind:
            decisions = [each for each in decisions if each["action"] != Action.SPOT_CHECK]
        self.result = run.conclude(
            self._setting, self._found, self._decider, self._writer, decisions, by_person
        )


def read_run(path: Path, options: Options, reporter: Reporter) -> Result:
    """A manifest's routes as they stand now, for an output. Nothing is saved."""
    return Session.of_manifest(path, replace(options, dry_run=True), reporter).result


@contextmanager
def reading_run(path: Path, options: Options, reporter: Reporter) -> Iterator[Result]:
    """As `read_run`, for a long output. Meanwhile only new objects are searched for cycles."""
    with _without_collecting():
        result = read_run(path, options, reporter)
        gc.freeze()
    try:
        yield result
    finally:
        gc.unfreeze()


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
