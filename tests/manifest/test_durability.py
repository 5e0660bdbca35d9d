"""Whatever happens to a run, the manifest stays whole and keeps every decision."""

import fcntl
import os
import random
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from making import files, manifest, saved, still


@pytest.fixture
def decided(cr):
    cr.rows(manifest(*(still(f"i{n}", title="x" * 2000) for n in range(600))))
    cr("decide", "manifest.json", "i1", "i2", "--type", "artwork")
    return saved()["decisions"]


def start(cr, *arguments, **options):
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([cr.program, *arguments], **pipes, **options)


def wait_until(condition, process):
    while not condition() and process.poll() is None:
        time.sleep(0.0002)


def test_sigkill_at_fifty_seeded_moments(cr, decided):
    began = time.monotonic()
    start(cr, "decide", "manifest.json", "i3", "--type", "object").communicate()
    length, chance, decisions = time.monotonic() - began, random.Random(7), saved()["decisions"]
    killed = 0
    for attempt in range(50):
        Path(".manifest.json.lock").unlink(missing_ok=True)
        process = start(cr, "decide", "manifest.json", f"i{10 + attempt}", "--type", "document")
        # Half of the moments fall anywhere, and half around the write itself.
        if attempt % 2:
            wait_until(Path(".manifest.json.lock").exists, process)
        time.sleep(chance.uniform(0, 0.008 if attempt % 2 else length))
        process.kill(), process.communicate()
        killed += process.returncode == -signal.SIGKILL
        after = saved()
        assert len(after["items"]) == 600
        assert after["decisions"][: len(decisions)] == decisions
        decisions = after["decisions"]
    assert killed >= 25 and decisions[:2] == decided
    cr("decide", "manifest.json", "i4", "--type", "object")
    assert os.listdir() == ["manifest.json"]


def test_ctrl_c_while_waiting_to_write(cr, decided):
    before = Path("manifest.json").read_bytes()
    with open(".manifest.json.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        process = start(cr, "manifest.json", preexec_fn=heed_interrupts)
        time.sleep(3)
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate(timeout=30)
    assert process.returncode == 130 and "Traceback" not in errors
    assert Path("manifest.json").read_bytes() == before


def test_ctrl_c_while_a_worker_starts(cr):
    files("c", "ax.jpg bx.jpg")
    program = (
        "import os, signal, sys; from classify_route.cli.main import main; "
        "os.register_at_fork(after_in_parent=lambda: signal.raise_signal(signal.SIGINT)); main()"
    )
    arguments = [sys.executable, "-c", program, "c", "--rules-only", "--no-cache"]
    done = subprocess.run(arguments, preexec_fn=heed_interrupts, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (130, "")


def heed_interrupts():
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_run_that_is_stopped_takes_its_workers_along(cr, encoder, stop, status):
    files("c", " ".join(f"{n}x.jpg" for n in range(300)))
    process = start(cr, "c", preexec_fn=heed_interrupts)
    wait_until(Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text, process)
    time.sleep(0.3)
    process.send_signal(stop)
    _, errors = process.communicate(timeout=30)
    assert (process.returncode, errors) == (status, "") and not Path("runs").exists()
    for _ in range(100):
        if not (left := [p for p in Path("/proc").glob("[0-9]*/cwd") if is_left_over(p)]):
            break
        time.sleep(0.1)
    assert not left


def is_left_over(link):
    """A process in this test's folder, other than the test itself."""
    try:
        return link.readlink() == Path.cwd() and int(link.parent.name) != os.getpid()
    except OSError:
        return False


def test_a_full_disk(cr, decided):
    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    before = Path("manifest.json").read_bytes()
    process = start(cr, "decide", "manifest.json", "i5", "--type", "object", preexec_fn=little_room)
    _, errors = process.communicate()
    assert process.returncode == 2 and "cannot be written" in errors
    assert Path("manifest.json").read_bytes() == before and os.listdir() == ["manifest.json"]


def test_runs_at_once_lose_no_decision(cr, decided):
    commands = [("decide", "manifest.json", f"i{10 + n}", "--type", "object") for n in range(8)]
    commands[3:3] = [("manifest.json", "--rules-only", "--strict-types")] * 2
    processes = [start(cr, *command) for command in commands]
    assert [(p.communicate()[1], p.returncode) for p in processes] == [("", 0)] * 10
    assert len(saved()["decisions"]) == 10
    assert sum(entry["route"]["decided_by"] == "person" for entry in saved()["items"]) == 10
