"""Transcribes what needs it, and records each transcript as soon as it is whole."""

import hashlib
import html
import json
import re
from collections import Counter, deque
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from classify_route.routing.errors import InputError, ModelUnavailable
from classify_route.routing.evidence.loops import find_loops, is_suspect
from classify_route.routing.evidence.tasks import HashFile
from classify_route.routing.evidence.texts import RERECORDED, sound_file
from classify_route.routing.item import NOTHING, Item, Speech
from classify_route.routing.run import Run
from classify_route.routing.storage import write_atomically
from classify_route.routing.taking_in import transcripts_folder
from classify_route.routing.transcription.listening import Heard, Listen, Segment
from classify_route.routing.transcription.speech_model import fetch, require_whisper, speech_source
from classify_route.routing.workers import Failure, run_jobs
from classify_route.routing.workshop import Workshop


@dataclass(frozen=True)
class SpeechOptions:
    model: str | None = None
    language: str | None = None
    device: str | None = None


@dataclass
class _Progress:
    """Saved after each stretch. It is taken up again only for the same file, model and language."""

    conditions: list[str | None]
    language: str | None
    until: float = 0
    segments: list[Segment] = field(default_factory=list)


@dataclass
class _Tape:
    id: str
    path: str
    duration: float
    sha256: str
    stem: Path  # of its transcript's files
    progress: _Progress

    def file(self, extension: str) -> Path:
        return self.stem.with_name(f"{self.stem.name}.{extension}")


class Transcriber:
    def __init__(self, run: Run, options: SpeechOptions) -> None:
        require_whisper()
        self.run, self._options = run, options
        self.outcomes: Counter[str] = Counter()
        self._source = speech_source(options.model)
        is_local = Path(self._source).is_absolute()
        self._model = Path(self._source).name if is_local else self._source.removesuffix("@main")
        self._finished: dict[str, dict[str, Any]] = {}

    def transcribe(self) -> None:
        options, reporter = self.run.options, self.run.reporter
        task = Listen(self._source, options.offline, self._options.device)
        try:
            if tapes := self._tapes():
                fetch(self._source, options.offline, reporter.say)
                # PyTorch spreads one recording over all the cores, so one worker is the default.
                with Workshop(options.jobs or 1, options.scheduler, False, reporter) as workshop:
                    self._hear(tapes, task, workshop)
        except ModelUnavailable as error:
            raise InputError(str(error).replace("`classify-route model`", "this command")) from None
        finally:
            self._save()

    def _tapes(self) -> deque[_Tape]:
        paths: dict[Item, str] = {}
        for item, row in self.run.results:
            earlier = (item.entry or NOTHING).get("transcription") or NOTHING
            if not (row.hold or earlier) and item.speech == Speech(None):
                self._finish(item.id, {"status": "no_speech"})
            elif not row.needs:
                continue
            elif self._would_loop_again(item, earlier):
                self.outcomes["suspect"] += 1
            elif path := sound_file(item, self.run.collection):
                paths[item] = path
            else:
                self._fail(item.id, "its file is not here")
        with self.run.workshop as workshop:
            hashes = workshop.results(HashFile(), [(path, None) for path in paths.values()])
        tapes: deque[_Tape] = deque()
        for item, path in paths.items():
            if isinstance(found := hashes[path, None], Failure):
                self._fail(item.id, found.reason)
            else:
                tapes.append(self._tape(item, path, found.decode()))
        return tapes

    def _would_loop_again(self, item: Item, earlier: Mapping[str, Any]) -> bool:
        return (
            (earlier.get("status"), earlier.get("model")) == ("suspect", self._model)
            and self._options.language in (None, earlier.get("language"))
            and RERECORDED not in item.warnings
        )

    def _tape(self, item: Item, path: str, sha256: str) -> _Tape:
        readable = re.sub(r"[^\w.-]+", "_", item.id)[-50:].lstrip(".")
        name = f"{readable}-{hashlib.sha256(item.id.encode()).hexdigest()[:8]}"
        progress = _Progress([sha256, self._source, self._options.language], self._options.language)
        stem = transcripts_folder(self.run.setting) / name
        tape = _Tape(item.id, path, item.facts.duration or 0, sha256, stem, progress)
        with suppress(OSError, ValueError, TypeError):
            saved = _Progress(**json.loads(tape.file("progress").read_bytes()))
            tape.progress = saved if saved.conditions == progress.conditions else progress
        return tape

    def _fail(self, name: str, reason: str) -> None:
        self.run.reporter.say(f"{name}: is not transcribed, because {reason}.")
        self.outcomes["failed"] += 1

    def _hear(self, waiting: deque[_Tape], task: Listen, workshop: Workshop) -> None:
        total = sum(max(0, tape.duration - tape.progress.until) for tape in waiting)
        with workshop.reporter.progress("Transcribing (seconds of sound)", total) as advance:
            while waiting:
                tapes = [waiting.popleft() for _ in range(min(len(waiting), workshop.pool.size))]
                jobs = [(t.path, (t.progress.until, t.progress.language)) for t in tapes]
                for index, result in (
                    r for batch in run_jobs(workshop.pool, task, jobs) for r in batch
                ):
                    tape, progress = tapes[index], tapes[index].progress
                    if isinstance(result, Failure):
                        self._fail(tape.id, result.reason)
                        continue
                    heard = Heard(*json.loads(result))
                    advance(heard.until - progress.until)
                    progress.segments += heard.segments
                    progress.until, progress.language = heard.until, heard.language
                    if heard.finished:
                        self._write(tape)
                    else:
                        write_atomically(
                            tape.file("progress"), json.dumps(asdict(progress)).encode()
                        )
                        waiting.appendleft(tape)

    def _write(self, tape: _Tape) -> None:
        segments = tape.progress.segments
        made: dict[str, Any] = {"status": "no_speech", "model": self._model, "sha256": tape.sha256}
        if segments:
            text = "".join(f"{said}\n" for _, _, said in segments)
            made["status"] = "suspect" if is_suspect(text, find_loops(text)) else "transcribed"
            made["language"] = tape.progress.language
            for key, extension, content in (
                ("text_file", "txt", text),
                ("vtt_file", "vtt", _vtt(segments)),
            ):
                write_atomically(tape.file(extension), content.encode())
                made[key] = self.run.setting.relative(tape.file(extension))
        self._finish(tape.id, made)
        self._save()
        tape.file("progress").unlink(missing_ok=True)

    def _finish(self, name: str, made: dict[str, Any]) -> None:
        self._finished[name] = made
        self.outcomes[made["status"]] += 1

    def _save(self) -> None:
        def record(run: Run) -> None:
            for name, made in self._finished.items():
                if (item := run.find(name)) and item.entry is not None:
                    item.entry["transcription"] = made
            run.route_again()

        if self._finished:
            self.run = self.run.save(record)
            self._finished = {}


def _vtt(segments: list[Segment]) -> str:
    def clock(seconds: float) -> str:
        minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
        return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"

    cues = (
        f"{clock(a)} --> {clock(b)}\n{html.escape(said, quote=False)}\n" for a, b, said in segments
    )
    return "\n".join(("WEBVTT\n", *cues))
