"""Runs per-file work in other processes, so that a hang or a crash costs one item."""

import faulthandler
import gc
import os
import signal
import sys
import threading
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Protocol

from classify_route.routing.files.copies import Copier, remove_abandoned
from classify_route.routing.files.package import close_packages
from classify_route.routing.values import limits
from classify_route.routing.values.faults import Fault, FaultKind, FileFault

if TYPE_CHECKING:
    from concurrent.futures import Future
    from multiprocessing.process import BaseProcess

Job = tuple[str, Any]  # a file's path, and what the task must know about it

# To fork is much quicker, but it is unsafe on macOS and absent on Windows.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
_MOST_ON_WINDOWS = 61  # processes, past which its executor refuses to start

# PyMuPDF is not safe across threads, and a Dask worker may have several.
_ONE_AT_A_TIME = threading.Lock()
_copier = Copier()


class Task(ABC):
    """Work for one file. It travels to the workers, so it is small and can be pickled."""

    batch = 1

    def warm_up(self) -> None:  # noqa: B027
        """Slow set-up, which is not counted against any file."""

    def seconds(self, detail: Any) -> float:
        """How long one file may take before its worker is ended."""
        return limits.PROBE_SECONDS

    @abstractmethod
    def work(self, path: str, detail: Any) -> bytes:
        """The result for one file. A FileFault becomes that file's result."""


class WorkerLost(Exception):
    """A worker died, and took a batch with it."""


class Pool(Protocol):
    """Where batches of jobs are run. `result` raises WorkerLost if a worker died."""

    @property
    def size(self) -> int: ...

    def submit(self, task: Task, jobs: Sequence[Job]) -> "Future[list[bytes | Fault]]": ...

    def result(self, future: "Future[list[bytes | Fault]]") -> list[bytes | Fault]: ...

    def close(self) -> None: ...


def run_jobs(
    pool: Pool, task: Task, jobs: Sequence[Job]
) -> Iterator[list[tuple[int, bytes | Fault]]]:
    """Yields each batch's results with their positions. Only a few batches are out at once."""
    size = max(1, min(task.batch, len(jobs) // (pool.size * 2)))
    batches = (range(at, min(at + size, len(jobs))) for at in range(0, len(jobs), size))
    out: deque[tuple[range, Future[list[bytes | Fault]]]] = deque()
    while True:
        while len(out) < pool.size * 3 and (batch := next(batches, None)):
            out.append((batch, pool.submit(task, jobs[batch.start : batch.stop])))
        if not out:
            return
        suspects: list[int] = []
        while out:
            batch, future = out.popleft()
            try:
                yield list(zip(batch, pool.result(future), strict=True))
            except WorkerLost:
                suspects += batch
            if not suspects:
                break
        # Any of these may have killed the worker, or none. Alone, each one shows which.
        for index in suspects:
            yield [(index, _alone(pool, task, jobs[index]))]


def _alone(pool: Pool, task: Task, job: Job) -> bytes | Fault:
    began = time.monotonic()
    try:
        return pool.result(pool.submit(task, [job]))[0]
    except WorkerLost:
        allowed = task.seconds(job[1])
        if time.monotonic() - began >= allowed:
            return Fault(
                FaultKind.UNREADABLE,
                "reading the file timed out",
                f"the limit is {allowed:g} seconds",
            )
        return Fault(
            FaultKind.DAMAGED, "reading the file crashed its decoder", "it is probably damaged"
        )


def work_on(task: Task, jobs: Sequence[Job]) -> list[bytes | Fault]:
    """What a worker runs."""
    results: list[bytes | Fault] = []
    with _ONE_AT_A_TIME:
        task.warm_up()
        for path, detail in jobs:
            try:
                on_disk = _on_disk(path)
                with _deadline(task.seconds(detail)):
                    results.append(task.work(on_disk, detail))
            except FileFault as error:
                results.append(error.fault)
    return results


def remove_copies() -> None:
    """What a worker runs at the end, if it outlives the run. Another run may be using it."""
    if _ONE_AT_A_TIME.acquire(blocking=False):
        try:
            _copier.close()
            close_packages()
            remove_abandoned()
        finally:
            _ONE_AT_A_TIME.release()


def _on_disk(path: str) -> str:
    """A task is given a copy of a package's member, so no decoder need know of packages."""
    try:
        return _copier.on_disk(path)
    except OSError as error:
        cause = "the file cannot be copied out of its package"
        raise FileFault(FaultKind.UNREADABLE, cause, str(error.strerror)) from None


@contextmanager
def _deadline(seconds: float) -> Iterator[None]:
    """Ends the process, since nothing gentler can stop a native library."""
    if hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread():
        signal.setitimer(signal.ITIMER_REAL, seconds)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
    else:
        faulthandler.dump_traceback_later(seconds, exit=True, file=2)
        try:
            yield
        finally:
            faulthandler.cancel_dump_traceback_later()


class LocalPool:
    """A `Pool` of processes on this machine, one for each core unless told otherwise."""

    def __init__(self, size: int | None) -> None:
        self.size = size or _cores()
        if sys.platform == "win32":
            self.size = min(self.size, _MOST_ON_WINDOWS)
        self._executor: Any = None
        self._workers: set[BaseProcess] = set()
        self._starting = threading.RLock()

    def _start(self) -> None:
        import multiprocessing
        from concurrent.futures import ProcessPoolExecutor

        context: Any = multiprocessing.get_context(START_METHOD)
        self._executor = ProcessPoolExecutor(self.size, context, _become_worker)

    def submit(self, task: Task, jobs: Sequence[Job]) -> "Future[list[bytes | Fault]]":
        from concurrent.futures import BrokenExecutor
        from multiprocessing import active_children

        with self._starting, _interrupt_put_off():
            others = active_children()
            try:
                if self._executor is None:
                    self._start()
                future: Future[list[bytes | Fault]] = self._executor.submit(work_on, task, jobs)
            except BrokenExecutor:
                self.close()
                return self.submit(task, jobs)
            self._workers |= set(active_children()).difference(others)
        return future

    def result(self, future: "Future[list[bytes | Fault]]") -> list[bytes | Fault]:
        from concurrent.futures import BrokenExecutor

        try:
            return future.result()
        except BrokenExecutor:
            raise WorkerLost from None

    def close(self) -> None:
        if self._executor is not None:
            # The executor would wait for a worker that is an hour from the end of a tape.
            while self._workers:
                self._workers.pop().kill()
            self._executor.shutdown()
            self._executor = None
            remove_abandoned()


@contextmanager
def _interrupt_put_off() -> Iterator[None]:
    """Python swallows a Ctrl-C that arrives while it forks."""
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    arrived: list[int] = []
    usual = signal.signal(signal.SIGINT, lambda number, _: arrived.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
        if arrived:
            signal.raise_signal(signal.SIGINT)


def _cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _become_worker() -> None:
    import multiprocessing

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(signal, "SIGALRM"):
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
    faulthandler.disable()
    # The parent works with the collector off. What came from it stays, and is not searched.
    gc.freeze()
    gc.enable()
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    # Native decoders print their complaints, which would mix with the results.
    silence = os.open(os.devnull, os.O_WRONLY)
    os.dup2(silence, 1)
    os.dup2(silence, 2)

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            _copier.close()
            os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()
