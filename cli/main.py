"""The entry point. It sets up the process before anything else is imported."""

import gc
import os
import sys


def main() -> None:
    # In a bare C locale, as under cron, no file with an accent in its name could be opened.
    if sys.getfilesystemencoding() == "ascii":
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.argv])
    # A run builds millions of objects and frees few. What runs for hours turns this back on.
    gc.disable()
    from classify_route.cli.app import run

    if "transcribe" in sys.argv or "--transcribe" in sys.argv:
        gc.enable()
    sys.stdout = sys.stdout or open(os.devnull, "w")  # noqa: SIM115
    sys.stderr = sys.stderr or open(os.devnull, "w")  # noqa: SIM115
    # Pipes carry UTF-8, whatever the locale says.
    for stream in (sys.stdout, sys.stderr):
        encoding = None if stream.isatty() else "utf-8"
        stream.reconfigure(encoding=encoding, errors="backslashreplace")  # type: ignore[union-attr]
    status = run(sys.argv[1:])
    gc.freeze()
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)
