"""A real `cogvox` server in a process of its own, and a real browser to use it."""

import re
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from time import monotonic, sleep
from urllib.parse import urlsplit

from playwright.sync_api import expect, sync_playwright

from tests.support.needs import ROOT, program

PATIENCE_MS = 120_000
expect.set_options(timeout=30_000)
# While an expander slides open, a button in it can move between the press and the release.
_NO_SLIDING = """{
  const animate = Element.prototype.animate;
  Element.prototype.animate = function (frames) { return animate.call(this, frames, 0); };
}"""


class Server:
    def __init__(self, *arguments, module="cli", env=None, cwd=ROOT):
        self._log = tempfile.TemporaryFile("a+")  # noqa: SIM115
        self.process = subprocess.Popen(
            [sys.executable, "-m", module, *map(str, arguments)],
            stdout=self._log,
            stderr=subprocess.STDOUT,
            env=env,
            cwd=cwd,
        )
        give_up = monotonic() + 90
        while not (printed := re.search(r"^ +(https?://\S+)\n", self.output, re.MULTILINE)):
            if self.process.poll() is not None or monotonic() > give_up:
                self.stop()
                raise AssertionError(f"The server did not start:\n{self.output}")
            sleep(0.05)
        self.link = printed[1]
        self.origin = "://".join(urlsplit(self.link)[:2])
        self.port = urlsplit(self.link).port

    @property
    def output(self):
        self._log.seek(0)
        return self._log.read()

    def stop(self):
        self.process.terminate()
        self.process.wait(30)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.stop()


def serve(folder, *arguments, port=0, **options):
    command = ("serve", "--no-browser", "--port", port, "--data-dir", folder, *arguments)
    return Server(*command, **options)


@contextmanager
def browser_page(microphone: Path | None = None, **context_options):
    """A page whose microphone plays a WAV file. Any script error or outside request fails it."""
    arguments = ["--use-fake-device-for-media-stream", "--disable-background-networking"]
    if microphone:
        arguments += [f"--use-file-for-fake-audio-capture={microphone}%noloop"]
    options = {"viewport": {"width": 1280, "height": 900}, "permissions": ["microphone"]}
    faults = []

    def note_request(request):
        address = urlsplit(request.url)
        if address.scheme.startswith("http") and address.hostname != "127.0.0.1":
            faults.append(f"Request to {request.url}")

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium"), args=arguments)
        context = browser.new_context(**options | context_options)
        context.add_init_script(_NO_SLIDING)
        context.on("request", note_request)
        context.on("weberror", lambda failure: faults.append(str(failure.error)))
        yield context.new_page()
        browser.close()
    assert not faults, faults


def press(page, name):
    page.get_by_role("button", name=re.compile(rf"(^|\s){re.escape(name)}$")).first.click()


def follow(page, name):
    page.get_by_role("link", name=name).first.click()


def tick(page, label):
    page.get_by_text(label).first.click()


def choose(page, dropdown, option):
    """Any scroll closes an open list, so the one that brings it into view must be over first."""
    settle(page)
    dropdown.scroll_into_view_if_needed()
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    dropdown.click()
    page.get_by_role("option", name=option).click()


def settle(page):
    """Wait until the script has run and the page is drawn."""
    page.wait_for_timeout(150)
    expect(page.locator('[data-test-script-state="notRunning"]')).to_be_attached()
    expect(page.locator('[data-testid="stSkeleton"], [data-stale="true"]')).to_have_count(0)
