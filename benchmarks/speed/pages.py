"""Every page, from the click until it is drawn: in a small and a large clinic, idle and busy."""

import shutil
from collections import defaultdict
from datetime import date
from statistics import median

from benchmarks.speed.stopwatch import until_shown
from core.clinic.patients import search
from core.clinic.uploads import Upload, add_upload
from core.tasks import Task
from tests.support.server import Server, browser_page

USUAL, LONG = "Copied Patient 00011", "Copied Patient 00000"
"""With 10 visits, and with 200."""
_ROUNDS = 3


def pages(bench):
    columns = {}
    for patients in (100, 10_000):
        clinic = bench.clinic(patients)
        server = Server(clinic.folder, module="benchmarks.speed.large_clinic")
        with server, browser_page() as page:
            page.goto(server.link)
            until_shown(page, "Needs attention")
            _walk(page, 1)  # The first visit to a page loads its scripts and imports.
            columns[f"{patients:,} patients"] = _walk(page, _ROUNDS)
            if patients == 100:
                _queue_analyses(bench, clinic)
                columns["100, analysing"] = _walk(page, _ROUNDS)
        if patients == 100:
            shutil.rmtree(clinic.folder)  # Its queue would slow whatever is timed next.
    print(f"{'Median seconds':<28}", *(f"{name:>16}" for name in columns))
    for name in columns["100 patients"]:
        print(f"{name:<28}", *(f"{column[name]:16.2f}" for column in columns.values()))


def _queue_analyses(bench, clinic):
    """Enough to keep both workers busy throughout."""
    (patient, *_), _ = search(clinic, "Copied Patient 00099")
    for seconds in range(200, 206):
        audio = bench.joined("queued", bench.clips("1998"), seconds).read_bytes()
        add_upload(clinic, patient.id, Upload(audio, date(2020, 1, seconds - 199), Task.PICTURE))


def _walk(page, rounds):
    times_s = defaultdict(list)

    def step(name, target, shown):
        times_s[name].append(until_shown(page, shown, after=target.first))

    def link(name):
        return page.get_by_role("link", name=name)

    def open_patient(name, label, shown):
        page.get_by_role("searchbox").fill(name)
        # The name may be listed before the search has run.
        until_shown(page, rf"\D1 patient\.[^]*{name}")
        step(label, page.get_by_role("button", name=name, exact=True), shown)

    for _ in range(rounds):
        open_patient(USUAL, "History", "10 visits since[^]*grey band")
        step("Result", page.get_by_role("row").get_by_role("button"), "analysis version")
        step("Explanation", link("Explanation"), "weighed")
        step("Report", link("Report"), "Sign")
        step("Visit details", link("Visit details"), "Filed by mistake")
        step("History", link("History"), "10 visits since[^]*grey band")
        step("New visit", link("New visit"), "Start the visit")
        step("Details", link("Details"), "Erase")
        step("Models", link("Models"), "Train")
        step("Settings", link("Settings"), "Picture")
        step("Audit log", link("Audit log"), "Who")
        step("Patients", link("Patients"), "Needs attention")
        open_patient(LONG, "History of 200 visits", "200 visits since[^]*grey band")
        step("Result among 200", page.get_by_role("row").get_by_role("button"), "analysis version")
        step("Patients", link("Patients"), "Needs attention")
    return {name: median(taken) for name, taken in times_s.items()}
