"""Ten browsers record ten patients at once. Each microphone has a pitch of its own, by which
every take is traced to its patient."""

import argparse
import tempfile
from contextlib import ExitStack, closing
from datetime import date
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from core.audio.decode import decode
from core.clinic.clinic import Clinic
from core.clinic.visits import VisitDetails, get_visit, start_visit
from core.tasks import Task
from tests.support.clinics import new_patient
from tests.support.needs import program
from tests.support.server import PATIENCE_MS, serve
from tests.support.sounds import saved, vowel

# Each page presses its own button at an agreed moment, so that none waits for another.
_PRESS_AT = "(button, at) => { setTimeout(() => button.click(), at - Date.now()) }"


def open_browser(playwright, microphone, faults):
    fake = ["--use-fake-device-for-media-stream", f"--use-file-for-fake-audio-capture={microphone}"]
    arguments = [*fake, "--disable-background-networking"]
    browser = playwright.chromium.launch(executable_path=program("chromium"), args=arguments)
    context = browser.new_context(permissions=["microphone"])
    context.set_default_timeout(PATIENCE_MS)
    context.on("weberror", lambda failure: faults.append(str(failure.error)))
    context.on("response", lambda answer: answer.status >= 500 and faults.append(answer.url))
    return context.new_page()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--browsers", type=int, default=10)
    pitches_hz = [100 + 15 * number for number in range(parser.parse_args().browsers)]
    faults, pages, visits = [], [], []
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        clinic = stack.enter_context(closing(Clinic.open(folder / "clinic")))
        server = stack.enter_context(serve(clinic.folder))
        playwright = stack.enter_context(sync_playwright())
        for pitch_hz in pitches_hz:
            visits.append(start_visit(clinic, new_patient(clinic).id, VisitDetails(date.today())))
            microphone = saved(vowel(12, pitch_hz, 48_000), folder / f"{pitch_hz}.wav")
            pages.append(page := open_browser(playwright, microphone, faults))
            stack.callback(page.context.browser.close)
            page.goto(server.link, wait_until="commit")
            page.goto(f"{server.origin}/visit?visit={visits[-1].id}&step=vowel")
        buttons = [page.get_by_role("button", name="Start recording") for page in pages]
        for button in buttons:
            expect(button).to_be_visible(timeout=PATIENCE_MS)
        at_ms = pages[0].evaluate("Date.now()") + 5000
        for button in buttons:
            button.evaluate(_PRESS_AT, at_ms)
        for page in pages:
            expect(page.get_by_text("Saved. The sound is good")).to_be_visible(timeout=PATIENCE_MS)

        takes = [take for visit in visits for take in get_visit(clinic, visit.id).recordings]
        assert [take.visit_id for take in takes] == [visit.id for visit in visits]
        for take, pitch_hz in zip(takes, pitches_hz, strict=True):
            heard_hz = take.result.measured.values["f0_mean_hz"]
            length_s = decode(clinic.audio_path(take.audio_name)).duration_s
            print(f"played {pitch_hz} Hz; this patient has {heard_hz:.1f} Hz, {length_s:.1f} s")
            assert abs(heard_hz - pitch_hz) < 3
        began = [take.created_at for take in takes]
        spread_s = (max(began) - min(began)).total_seconds()
        print(f"The takes began within {spread_s:.1f} s, and last {Task.VOWEL.protocol.limit_s} s.")
        assert not faults, faults
        assert "Unexpected" not in server.output, server.output
        print("Every take is under the right patient, with no error in a browser or the server.")


if __name__ == "__main__":
    main()
