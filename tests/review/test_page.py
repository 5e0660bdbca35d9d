"""The review page, served by the real command and driven in a real browser."""

import http.client
import json
import shutil
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from making import files, item, manifest, saved, sound, still
from playwright.sync_api import expect, sync_playwright

from classify_route.routing.review.questions import handle

MARKUP = "<img src=x onerror=\"document.title='run'\"><b>bold</b>"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def browser(need):
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    need(program, "Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@contextmanager
def serving(cr, *options, source="manifest.json"):
    arguments = [cr.program, "review", source, "--no-browser", "--who", "tester", *options]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().split()[-1]
        finally:
            server.send_signal(signal.SIGTERM)


@contextmanager
def reviewing(cr, browser, *options, **more):
    with serving(cr, *options, **more) as address, browser.new_context() as context:
        page, problems, requests = context.new_page(), [], []
        page.on("pageerror", problems.append)
        page.on("request", lambda request: requests.append(request.url))
        page.goto(address)
        expect(page.locator("#name")).not_to_have_text("Review")
        page.requests = requests
        yield page
        assert not problems and all(url.startswith((address, "data:")) for url in requests)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
        page.wait_for_selector("body:not([aria-busy])")


def decided():
    return {entry["id"]: entry["route"]["content_type"] for entry in saved()["items"]}


@pytest.fixture
def holds(cr):
    names = ["big/a.tif", "big/b.jp2", "big/c.jpg", "big/d.jpg", "small/e.jpg"]
    files(".", " ".join(names))
    cr.rows(manifest(*(item(name, title=MARKUP if name == names[0] else "") for name in names)))


def test_answer_a_group_make_an_exception_undo_and_reload(cr, browser, holds):
    with reviewing(cr, browser) as page:
        expect(page.locator("#question")).to_contain_text("these 4 items in “big”")
        page.wait_for_function("() => [...document.images].every(i => i.naturalWidth > 0)")
        assert page.locator(".marked, .guess:not(:empty), :checked:not([value=''])").count() == 0

        press(page, "ArrowRight", "ArrowRight", "Shift+Digit4", "x", "Digit1")
        assert list(decided().values()) == ["photograph", "document", None, "photograph", None]
        assert {decision["who"] for decision in saved()["decisions"]} == {"tester"}
        press(page, "u")
        assert not any(decided().values())

        page.locator(".card select").nth(3).select_option("object")
        page.get_by_role("button", name="Artwork").click()
        expect(page.locator("#question")).to_contain_text("“small”")
        page.reload()
        expect(page.locator("#progress")).to_have_text("1 held of 5 items")
        press(page, "Digit2")
        expect(page.locator("#question")).to_have_text("Nothing is left to answer.")
    assert list(decided().values()) == ["artwork"] * 3 + ["object", "artwork"]


def test_markup_in_a_title_stays_text_and_the_guess_waits_to_be_asked(cr, browser, holds):
    with reviewing(cr, browser) as page:
        expect(page.locator(".card .title")).to_have_text(MARKUP)
        press(page, "ArrowRight", "Enter")
        expect(page.locator("#zoom-fields")).to_contain_text(MARKUP)
        assert page.locator("b").count() == 0 and page.title() != "run"
        press(page, "Escape", "g")
        expect(page.locator(".guess").first).to_contain_text("photograph, artwork")


def test_a_route_run_during_a_review_loses_no_decision(cr, browser, holds):
    with reviewing(cr, browser) as page:
        cr("decide", "manifest.json", "small/e.jpg", "--type", "object")
        press(page, "Digit1")
        cr.rows("manifest.json", "--strict-types")
        page.reload()
        expect(page.locator("#progress")).to_have_text("0 held of 5 items")
    assert list(decided().values()) == ["photograph"] * 4 + ["object"]


def test_agreeing_answers_become_a_rule_on_a_yes(cr, browser, holds):
    with reviewing(cr, browser) as page:
        press(page, "x", "Digit2", "r")
        expect(page.locator("#rule-changes")).to_contain_text(
            "big/a.tif: held (form) becomes artwork"
        )
        assert not Path("overrides").exists()
        press(page, "y")
        expect(page.locator("#progress")).to_have_text("1 held of 5 items")
    assert cr.rows()["big/a.tif"]["decided_by"] == "override"


def test_the_other_queues(cr, browser):
    files(
        "c", "x/1.tif x/1.txt x/2.tif x/2.txt restricted/a.jpg cards/b_front.jpg cards/b_back.jpg"
    )
    sound("c/restricted/b.aiff", codec="pcm_s16be"), Path("c/empty.tif").touch()
    cr.rows("c", "-o", "manifest.json")
    with reviewing(cr, browser) as page:
        expect(page.locator(".card")).to_have_count(1)
        expect(page.locator(".card img")).to_have_count(2)
        press(page, "q")
        expect(page.locator("#question")).to_contain_text("one work, or 2 separate works")
        press(page, "Digit1", "q")
        expect(page.locator(".covered")).to_have_count(2)
        assert not any(handle("restricted/a.jpg") in url for url in page.requests)
        page.locator(".covered").last.click()
        page.locator("audio").evaluate("player => player.load() || (player.preload = 'auto')")
        page.wait_for_function("() => document.querySelector('audio').duration > 0.9")
        page.get_by_role("button", name="Release 2 items").click()
        expect(page.locator("#status")).to_contain_text("needs a reason")
        page.get_by_label("Reason for the release").fill("Donor agreed, 1 of 2")
        page.get_by_role("button", name="Release 2 items").click()
        expect(page.locator("#status")).to_have_text("Released 2 items.")
        press(page, "q")
        expect(page.locator(".problem")).to_contain_text("empty")
    outcomes = cr.outcomes()
    assert (outcomes["x"], outcomes["restricted/b.aiff"]) == ("compound", "audio")


def test_spot_checks_are_blind_seeded_and_become_a_key(cr, browser):
    cr.rows(manifest(*(still(f"i{n}", genre="letter") for n in range(20))))
    samples = []
    for seed in (1, 2, 1):
        with reviewing(cr, browser, "--spot-check", "4", "--seed", str(seed)) as page:
            samples.append(page.locator(".card .name").all_inner_texts())
            if len(samples) == 3:
                expect(page.locator("#guess")).to_be_disabled()
                press(page, "Shift+Digit1", "Digit4")
                expect(page.locator("#question")).to_have_text("Nothing is left to answer.")
    assert samples[0] == samples[2] != samples[1]
    cr("review", "manifest.json", "--export-key", "key.csv")
    (score,) = cr.lines("check", "manifest.json", "--key", "key.csv", "--format", "jsonl")
    assert (score["items"], score["wrong_route"]) == (4, 1)
    assert decided()[samples[0][0]] == "photograph"


def test_the_server_takes_only_its_own_token_origin_and_items(cr, holds):
    with serving(cr) as address:
        _, host, path, *_ = urlsplit(address)

        def status(method, target, **headers):
            connection = http.client.HTTPConnection(host, timeout=20)
            body = json.dumps({"action": "type", "answers": {handle("big/a.tif"): "object"}})
            headers["Content-Type"] = "application/json"
            connection.request(method, target, body if method == "POST" else None, headers)
            return connection.getresponse().status

        assert host.startswith("127.0.0.1:")
        assert status("GET", f"{path}picture/{handle('big/a.tif')}/small") == 200
        assert status("GET", "/") == status("GET", "/guess/state") == 403
        assert status("GET", f"{path}state", Host="localhost") == 403
        assert status("GET", f"{path}picture/manifest.json/small") == 404
        assert status("GET", f"{path}recording/{handle('big/a.tif')}/file") == 404
        assert status("GET", f"{path}static/../server.py") == 404
        assert status("POST", f"{path}do/answer") == 403
        assert status("POST", f"{path}do/answer", Origin="http://127.0.0.1:1") == 403
        assert saved()["decisions"] == []
        assert status("POST", f"{path}do/answer", Origin=f"http://{host}") == 200
    assert len(saved()["decisions"]) == 1
