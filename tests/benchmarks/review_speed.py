"""The review page on 5,000 holds, in a real browser."""

import os
import shutil
import subprocess
import time
from itertools import cycle, islice
from statistics import median

from harness import COMMAND, timed
from playwright.sync_api import sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
SHOWS_HELD = "held => document.getElementById('progress').textContent.startsWith(held)"
VISIBLE_LOADED = """() => document.images.length && [...document.images]
    .every(image => image.naturalWidth || image.getBoundingClientRect().top
        > document.querySelector("main").getBoundingClientRect().bottom)"""


def measure(scratch, stills):
    root, manifest = scratch / "stills", scratch / "run" / "manifest.json"
    for number, file in enumerate(islice(cycle(stills), 5000)):
        copy = root / f"box-{number // 250}" / f"IMG_{number:04}.jpg"
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, copy)
    timed(COMMAND, root, "--rules-only", "-o", manifest)
    unanswered = manifest.read_bytes()
    os.sync()  # or the first save would wait for the copies above
    firsts, saves = [], []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        for _ in range(5):
            manifest.write_bytes(unanswered)
            page.goto("about:blank")
            first, *answers = sitting(page, manifest)
            firsts.append(first)
            saves += answers
    for work, costs, target in (
        ("Review of 5,000 holds, from the command to a screen of pictures", firsts, 2),
        ("An answer for 100 of them, from the key to the next question", saves, 0.5),
    ):
        measured = f"{median(costs):.2f} s (the slowest of {len(costs)}: {max(costs):.2f} s)"
        yield work, f"≤ {target} s", measured, median(costs) <= target


def sitting(page, manifest):
    """The time to the first screen, and then the time of each of six answers."""
    began = time.perf_counter()
    arguments = [COMMAND, "review", manifest, "--no-browser"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as server:
        try:
            page.goto(server.stdout.readline().split()[-1])
            page.wait_for_function(VISIBLE_LOADED)
            yield time.perf_counter() - began
            for answered in range(1, 7):
                began = time.perf_counter()
                page.keyboard.press("1")
                page.wait_for_function(SHOWS_HELD, arg=f"{5000 - 100 * answered:,} held")
                yield time.perf_counter() - began
                page.wait_for_function(VISIBLE_LOADED)
        finally:
            server.terminate()
