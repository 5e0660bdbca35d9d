"""Gets per-file work done: from the cache where it can, and by the workers where it must."""

import time
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import NamedTuple, Self

from classify_route.routing.files import disk
from classify_route.routing.files.own_folders import cache_folder
from classify_route.routing.files.package import close_packages, keep_listings_in
from classify_route.routing.values.errors import InputError
from classify_route.routing.values.faults import Fault
from classify_route.routing.values.options import Options
from classify_route.routing.values.reporter import Reporter
from classify_route.routing.workers.cache import Cache
from classify_route.routing.workers.head_start import HeadStart
from classify_route.routing.workers.pool import Job, LocalPool, Pool, Task, run_jobs

Outcome = bytes | Fault

_SAVE_SECONDS = 1
_WORTH_A_HEAD_START = 500  # jobs


class CachedTask(Task):
    """A task whose results are kept for as long as their files are unchanged."""

    name: str
    label: str

    @property
    @abstractmethod
    def version(self) -> str:
        """Changes whenever the same file could give another result."""

    def stamp(self, path: str) -> str:
        """Changes whenever the file does."""
        return disk.stamp(path)

    def is_lasting(self, result: bytes) -> bool:
        """Whether this result may be kept."""
        return True


class _Begun(NamedTuple):
    done: dict[Job, Outcome]  # from the cache
    versions: dict[Job, str | None]  # of the others, from before they were read
    head_start: HeadStart | None


class Dispatcher:
    """Its workers start when they are first needed, and stop as the outermost `with` ends."""

    def __init__(self, options: Options, reporter: Reporter) -> None:
        self.reporter = reporter
        self._jobs, self._scheduler = options.jobs, options.scheduler
        self._use_cache = not options.no_cache
        self._pool: Pool | None = None
        self._depth = 0  # of `with` blocks
        self._keeps_workers = False
        self._begun: dict[str, _Begun] = {}

    def __enter__(self) -> Self:
        self._depth += 1
        keep_listings_in(self._cache)
        return self

    def __exit__(self, *_: object) -> None:
        self._depth -= 1
        if self._depth:
            return
        keep_listings_in(None)
        close_packages()
        self._begun.clear()
        self._cache.close()
        if not self._keeps_workers:
            self._stop_workers()

    @contextmanager
    def keeping_workers(self) -> Iterator[None]:
        """For a command that serves many small requests, each quicker than starting workers."""
        self._keeps_workers = True
        try:
            yield
        finally:
            self._keeps_workers = False
            self._stop_workers()

    def _stop_workers(self) -> None:
        if self._pool:
            self._pool.close()
            self._pool = None

    @cached_property
    def _cache(self) -> Cache:
        return Cache(cache_folder() / "files.sqlite" if self._use_cache else None)

    @property
    def pool(self) -> Pool:
        if self._pool is None:
            if self._scheduler:
                from classify_route.routing.workers.cluster import DaskPool

                self._pool = DaskPool(self._scheduler)
            else:
                self._pool = LocalPool(self._jobs)
        return self._pool

    def begin(self, task: CachedTask, jobs: Sequence[Job]) -> None:
        """Starts on jobs that `results` will probably be asked for, and does not wait for them."""
        if self._scheduler or task.name in self._begun or len(jobs) < _WORTH_A_HEAD_START:
            return
        done, waiting = self._look_up(task, jobs)
        head_start = HeadStart(self.pool, task, list(waiting)) if waiting else None
        self._begun[task.name] = _Begun(done, waiting, head_start)

    def results(self, task: CachedTask, jobs: Sequence[Job]) -> dict[Job, Outcome]:
        """Each job's result, or the fault that it ended in."""
        known, versions, head_start = self._begun.pop(task.name, None) or ({}, {}, None)
        others = [job for job in jobs if job not in known and job not in versions]
        done, waiting = self._look_up(task, others)
        done |= {job: known[job] for job in jobs if job in known}
        waiting |= {job: versions[job] for job in jobs if job in versions}
        if waiting or head_start:
            done |= self._work(task, waiting, head_start)
        return done

    def _look_up(
        self, task: CachedTask, jobs: Sequence[Job]
    ) -> tuple[dict[Job, Outcome], dict[Job, str | None]]:
        """The results that are kept, and the other jobs with the versions that theirs will have."""
        of_task = task.version if jobs else ""
        versions = {job: self._version(task, of_task, job[0]) for job in dict.fromkeys(jobs)}
        keys = {job: _key(task, job) for job, version in versions.items() if version}
        saved = self._cache.get_all({key: versions[job] or "" for job, key in keys.items()})
        done: dict[Job, Outcome] = {job: saved[key] for job, key in keys.items() if saved.get(key)}
        return done, {job: version for job, version in versions.items() if job not in done}

    def _version(self, task: CachedTask, of_task: str, path: str) -> str | None:
        """Of the task and the file together. None where no result may be kept."""
        if not self._use_cache:
            return None
        try:
            return f"{of_task} {task.stamp(path)}"
        except (OSError, ValueError):
            return None

    def _work(
        self, task: CachedTask, versions: Mapping[Job, str | None], head_start: HeadStart | None
    ) -> dict[Job, Outcome]:
        """Results are saved as they come, so that a run that is stopped can resume."""
        done: dict[Job, Outcome] = {}
        unsaved: list[tuple[str, str, bytes]] = []
        saved_at = time.monotonic()

        def batches() -> Iterator[list[tuple[Job, Outcome]]]:
            if head_start:
                yield from head_start.batches(versions)
            left = (job for job in versions if job not in done)
            jobs = sorted(left, key=lambda job: disk.reading_order(job[0]))
            for batch in run_jobs(self.pool, task, jobs):
                yield [(jobs[index], result) for index, result in batch]

        try:
            with self.reporter.progress(task.label, len(versions)) as advance:
                for batch in batches():
                    for job, result in batch:
                        done[job] = result
                        version = versions[job]
                        if version and isinstance(result, bytes) and task.is_lasting(result):
                            unsaved.append((_key(task, job), version, result))
                    advance(len(batch))
                    if time.monotonic() - saved_at > _SAVE_SECONDS:
                        self._cache.put(unsaved)
                        unsaved, saved_at = [], time.monotonic()
        except ImportError as error:
            raise InputError(f"a library is missing ({error}). Install the tool again.") from None
        finally:
            self._cache.put(unsaved)
        return done


def _key(task: CachedTask, job: Job) -> str:
    return f"{task.name} {job[1]} {job[0]}"
