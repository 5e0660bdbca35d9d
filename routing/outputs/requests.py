"""Turns a handoff's jobs into requests that a provider's batch interface takes as they are."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from classify_route.routing.gate.leftovers import note_outputs
from classify_route.routing.item import Item
from classify_route.routing.outputs.handoff import Handoff
from classify_route.routing.outputs.providers import PROVIDERS, Request, schema_faults
from classify_route.routing.outputs.request_description import describe
from classify_route.routing.outputs.request_folder import Line, claimed, write_requests
from classify_route.routing.outputs.request_pictures import PictureChooser, Selection, drawn
from classify_route.routing.outputs.works import family_of
from classify_route.routing.result import Result
from classify_route.routing.values.errors import InputError
from classify_route.routing.values.faults import Fault
from classify_route.routing.values.reporter import Reporter
from classify_route.routing.values.sentences import listed
from classify_route.routing.workers.dispatcher import Dispatcher
from classify_route.routing.workers.pool import Pool
from classify_route.schemas.job import HandoffJob

_IN_THE_INDEX = {"job_id", "id", "is_part_of", "target_schema", "regenerate", "technical"}


class RequestWriter:
    """A job that cannot be written is named, and taken back so that it is not recorded."""

    def __init__(
        self, run: Result, handoff: Handoff, reporter: Reporter, provider: str, model: str
    ) -> None:
        self._run, self._handoff, self._reporter = run, handoff, reporter
        self._provider, self._model = PROVIDERS[provider], model
        self._budget = run.rules.settings.requests
        self.incomplete = 0  # requests that say what was left out
        for name, schema in handoff.instructions.own_schemas.items():
            if faults := list(dict.fromkeys(schema_faults(schema, self._provider))):
                path = run.setting.overrides_folder / name
                raise InputError(f"{path}: for {provider}, {listed(faults, 'and')}.")

    def write(self, folder: Path, only_new: bool) -> int:
        """Returns the number of files. A handoff of every job replaces this run's earlier ones."""
        ledger, replaceable = self._handoff.ledger, set[str]()
        if not only_new:
            replaceable.update(map(ledger.job_id, self._run.rows))
            replaceable.update(recall.job_id for recall in ledger.recalls())
        dispatcher = Dispatcher(self._run.setting.options, self._reporter)
        with claimed(folder, replaceable), dispatcher:
            files = write_requests(folder, self._lines(dispatcher.pool), self._provider)
        shown = {}
        for name, items in files.items():
            shown[folder / name] = dict.fromkeys(
                each for item in items for each in family_of(item, self._run)
            )
        note_outputs(shown, self._run.setting, self._run.found)
        return len(files)

    def _lines(self, pool: Pool) -> Iterator[Line]:
        """Every picture is chosen first, so that the workers can draw ahead of the writing."""
        due = list(self._handoff.due())
        chooser = PictureChooser(self._run, self._handoff.disclosure)
        selections = [chooser.choose(item) for item, _ in due]
        drawings = drawn([p for each in selections for p in each.pictures], pool, self._run)
        with self._reporter.progress("Writing requests", len(due)) as advance:
            for (item, entry), selection in zip(due, selections, strict=True):
                results = list(islice(drawings, len(selection.pictures)))
                job = self._handoff.job(item, entry, with_all_words=True)
                if job and (line := self._line(item, job, selection, results)):
                    yield line
                advance(1)

    def _line(
        self, item: Item, job: HandoffJob, selection: Selection, results: Sequence[bytes | Fault]
    ) -> Line | None:
        pictures, jpegs = [], []
        has_content = job.ocr_text or job.transcript or any(type(r) is bytes for r in results)
        for picture, result in zip(selection.pictures, results, strict=True):
            if isinstance(result, bytes):
                pictures.append(picture)
                jpegs.append(result)
            elif picture.is_needed or not has_content:
                which = "it" if picture.item is item else picture.item.id
                self._leave_out(job, "not drawn", f"{which} cannot be drawn: {result}")
                return None
        description = describe(job, replace(selection, pictures=pictures), self._budget.characters)
        traits = {"pictures": jpegs, "cut": description.left_out}
        instruction = self._handoff.instructions.of(item, filter(traits.get, traits))
        request = Request(
            job_id=job.job_id or "",
            model=self._model,
            prompt=instruction.prompt,
            description=description.text,
            pictures=jpegs,
            output_schema=instruction.output_schema,
            answer_tokens=self._budget.answer_tokens,
        )
        text = json.dumps(self._provider.line(request), separators=(",", ":")).encode() + b"\n"
        if len(text) > self._provider.request_bytes:
            limit = self._provider.request_bytes // 10**6
            self._leave_out(job, "too large", f"its request is past the limit of {limit} MB")
            return None
        self.incomplete += bool(description.left_out)
        entry = job.model_dump(include=_IN_THE_INDEX)
        return Line(item, text, entry | {"left_out": description.left_out})

    def _leave_out(self, job: HandoffJob, why: str, cause: str) -> None:
        self._reporter.alert(f"{job.id}: is left out, because {cause}")
        self._handoff.take_back(job.job_id or "", why)
