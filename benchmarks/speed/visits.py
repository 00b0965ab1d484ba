"""Analysis through the dashboard, from the clinician's click to the result on the page."""

import time

import psutil

from benchmarks.speed.analysis import memory_mb
from benchmarks.speed.bench import report
from benchmarks.speed.stopwatch import until_shown
from core.audio.decode import decode
from tests.support import visiting
from tests.support.server import Server, browser_page, follow, press, settle

FULL_SCORE = r"This recording .* training cohort[^]*Mark as reviewed"


def dashboard(bench):
    microphone = bench.work / "microphone.wav"
    visiting.cue(decode(bench.recordings[0]), microphone)
    with browser_page(microphone) as page:
        start = time.perf_counter()
        with Server("demo", "--no-browser", "--port", 0) as server:
            page.goto(server.link)
            until_shown(page, "Needs attention")
            report("Launch to first page", time.perf_counter() - start)
            _upload(page, bench.joined("warming", bench.clips("367"), 12))
            for path in bench.recordings:
                report(
                    f"Upload to result, {path.stem}", _upload(page, path), bench.baseline_s(path)
                )
            _correct(page)
            for path in bench.recordings:
                _live(page, microphone, path, bench.baseline_s(path))
            idle_mb = memory_mb(psutil.Process(server.process.pid))
            print(f"The idle server, with its models loaded: {idle_mb:,.0f} MB")


def new_visit(page):
    follow(page, "Patients")
    press(page, "Gloria Testcase")
    follow(page, "New visit")


def _upload(page, path):
    new_visit(page)
    page.get_by_role("tab", name="Upload recordings").click()
    page.locator("input[type=file]").set_input_files(path)
    save = page.get_by_role("button", name="Save and analyse")
    save.wait_for()
    settle(page)
    return until_shown(page, FULL_SCORE, after=save)


def _correct(page):
    times_s = []
    for count in range(1, 6):
        settle(page)
        page.locator(".word:not(.pause)").nth(5 * count).click()
        page.get_by_label("What was said").fill("um the thing")
        save = page.get_by_role("button", name="Save", exact=True)
        times_s.append(until_shown(page, f"before {count} correction", after=save))
    report("A correction to new measures and score, the first", times_s[0])
    report("A correction to new measures and score, median", sorted(times_s)[2])


def _live(page, microphone, path, baseline_s):
    seconds = visiting.cue(decode(path), microphone)
    new_visit(page)
    visiting.start_visit(page)
    press(page, "Next: Picture description")
    visiting.start_recording(page)
    page.wait_for_timeout(1000 * seconds)
    start = time.perf_counter()
    press(page, "Stop")
    page.get_by_role("button", name="Record again").wait_for()
    visiting.finish_visit(page)
    until_shown(page, FULL_SCORE)
    report(f"Live, Stop to result, {path.stem}", time.perf_counter() - start, baseline_s)
