"""The review page, served by the real command and driven in a real browser."""

import shutil
import signal
import subprocess
from contextlib import ExitStack

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from making import files, item, manifest
from playwright.sync_api import expect, sync_playwright

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-gpu",
]
LAPTOP = {"width": 1366, "height": 768}
PATIENCE_MS = 30_000  # only a failing test waits this long


class Tab:
    """A page whose every step waits on the page's own state, and never on the time."""

    def __init__(self, page):
        self.page, self.requests, self.problems = page, [], []
        page.on("pageerror", lambda error: self.problems.append(error))
        page.on("request", lambda request: self.requests.append(request.url))

    def __call__(self, selector, **filters):
        return self.page.locator(selector, **filters)

    def audit(self):
        """axe-core finds nothing on the screen as it is."""
        if not self.page.evaluate("() => 'axe' in window"):
            self.page.evaluate(AXE_SCRIPT)
        faults = self.page.evaluate("async () => (await axe.run()).violations")
        assert [(fault["id"], fault["nodes"][0]["html"]) for fault in faults] == []

    def open(self, address):
        self.page.goto(address)
        self.page.wait_for_selector("#question")
        self.rest()
        return self

    def reload(self):
        self.page.reload()
        self.page.wait_for_selector("#question")
        self.rest()

    def rest(self):
        """Waits for the reply, and skips the pause in which a second press is ignored."""
        body = self.page.wait_for_selector("body:not([data-state=busy])", state="attached")
        if body.get_attribute("data-state") == "settling":
            self.page.clock.fast_forward(1000)
            self.page.wait_for_selector("body[data-state=ready]", state="attached")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.rest()

    def button(self, name):
        """In the dialog that is on top, if one is open."""
        dialogs = self("dialog[open]")
        return (dialogs.last if dialogs.count() else self.page).get_by_role("button", name=name)

    def click(self, name):
        self.button(name).first.click()
        self.rest()

    def choose(self, label, value):
        self.page.get_by_label(label, exact=True).select_option(value)
        self.rest()

    def fill(self, label, text):
        self.page.get_by_label(label).last.fill(text)

    def says(self, selector, text):
        expect(self(selector)).to_contain_text(text)

    def has(self, count, selector):
        expect(self(selector)).to_have_count(count)

    def shows(self, *names):
        expect(self(".card .name")).to_have_text(list(names))

    def loaded(self, selector):
        """The natural width of that picture, once it has one."""
        width = "selector => document.querySelector(selector)?.naturalWidth"
        return self.page.wait_for_function(width, arg=selector).json_value()


class Server:
    def __init__(self, program, options):
        arguments = [program, "review", "manifest.json", "--no-browser", "--who", "tester"]
        self._process = subprocess.Popen(
            [*arguments, "--jobs", "1", *options], stdout=subprocess.PIPE, text=True
        )
        self.address = self._process.stdout.readline().split()[-1]

    def stop(self, by=signal.SIGTERM):
        self._process.send_signal(by)
        self._process.wait()
        self._process.stdout.close()


@pytest.fixture(scope="module")
def browser(need):
    """One window for a file's tests, since a new one is slow. Each run has its own storage."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    need(program, "Chromium on PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program, args=QUIET)
        context = chromium.new_context(viewport=LAPTOP)
        context.set_default_timeout(PATIENCE_MS)
        context.clock.install()
        context.new_page()  # keeps the window open
        yield context
        chromium.close()


@pytest.fixture
def serve(cr):
    """Starts `review` on manifest.json."""
    with ExitStack() as running:

        def start(*options):
            server = Server(cr.program, options)
            running.callback(server.stop)
            return server

        yield start


@pytest.fixture
def window(browser):
    """Opens a tab."""
    tabs = []

    def open_tab(address, at_layout=False):
        tabs.append(Tab(browser.new_page()).open(address))
        if tabs[-1]("#sets").count() and not at_layout:
            tabs[-1].click("Go on to")
        return tabs[-1]

    yield open_tab
    for tab in tabs:
        tab.page.close()
    assert [problem for tab in tabs for problem in tab.problems] == []
    ours = ("http://127.0.0.1:", "data:")
    assert all(url.startswith(ours) for tab in tabs for url in tab.requests)


@pytest.fixture
def review(serve, window):
    return lambda *options: window(serve(*options).address)


@pytest.fixture
def holds(cr):
    """Two questions on form: four items in big, and one in small."""
    names = ["big/a.tif", "big/b.jp2", "big/c.jpg", "big/d.jpg", "small/e.jpg"]
    files(".", " ".join(names))
    cr.rows(manifest(*map(item, names)))
