"""The review page on 5,000 holds, in a real browser."""

import shutil
import subprocess
import time
from itertools import cycle, islice

from harness import COMMAND, timed
from playwright.sync_api import sync_playwright

VISIBLE_LOADED = """() => document.images.length && [...document.images]
    .every(image => image.complete || image.getBoundingClientRect().top > innerHeight)"""


def measure(scratch, stills):
    root, manifest = scratch / "stills", scratch / "run" / "manifest.json"
    for number, file in enumerate(islice(cycle(stills), 5000)):
        copy = root / f"box-{number // 250}" / f"IMG_{number:04}.jpg"
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, copy)
    timed(COMMAND, root, "--rules-only", "-o", manifest)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        began = time.perf_counter()
        arguments = [COMMAND, "review", manifest, "--no-browser"]
        with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as server:
            try:
                page.goto(server.stdout.readline().split()[-1])
                page.wait_for_function(VISIBLE_LOADED)
                first = time.perf_counter() - began
                assert page.inner_text("#progress").startswith("5,000 held")
                saves = []
                for answered in range(1, 11):
                    began = time.perf_counter()
                    page.keyboard.press("1")
                    held = f"{5000 - 100 * answered:,} held"
                    page.wait_for_function(
                        "held => document.getElementById('progress').textContent.startsWith(held)",
                        arg=held,
                    )
                    saves.append(time.perf_counter() - began)
                    page.wait_for_function(VISIBLE_LOADED)
            finally:
                server.terminate()
    work = "Review of 5,000 holds, from the command to a screen of pictures"
    yield work, "≤ 2 s", f"{first:.2f} s", first <= 2
    work = "An answer for 100 of them, from the key to saved"
    yield work, "≤ 0.5 s", f"{max(saves):.2f} s (the slowest of ten)", max(saves) <= 0.5
