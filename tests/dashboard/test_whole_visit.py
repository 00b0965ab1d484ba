"""From an imported list, through a guided visit, to what leaves the clinic."""

import io
import json
import re
from datetime import date
from zipfile import ZipFile

import numpy as np
import pytest
from playwright.sync_api import expect

from core.clinic.audit import AuditFilter, read_log
from core.clinic.clinic import Clinic
from core.clinic.history import get_history
from core.clinic.patients import search
from core.tables.read import parse_table
from core.tasks import Task
from tests.support import visiting
from tests.support.clinics import new_patient, some_audio
from tests.support.records import pages_of
from tests.support.server import (
    PATIENCE_MS,
    browser_page,
    choose,
    follow,
    press,
    serve,
    settle,
    tick,
)
from tests.support.sounds import as_sound, vowel
from tools.voices.speaking import RATE, say
from tools.voices.voice import LJ, Voice

SAID = {
    Task.PICTURE: "The dog is stealing the sausages, and a girl is feeding the ducks.",
    Task.ANIMALS: "Elephant, tiger, monkey, rabbit.",
    Task.LETTER_F: "Family, forest, finger.",
}


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    folder = tmp_path_factory.mktemp("visit")
    clinic, microphone = Clinic.open(folder / "clinic"), folder / "microphone.wav"
    visiting.cue(vowel(1, rate=visiting.MICROPHONE_RATE), microphone)
    with serve(clinic.folder) as server, browser_page(microphone) as page:
        page.goto(server.link)
        yield clinic, server, page, microphone
    clinic.close()


def upload(page, files):
    settle(page)
    chosen = [{"name": name, "mimeType": "", "buffer": data} for name, data in files.items()]
    page.locator("input[type=file]").set_input_files(chosen)


def downloaded(page, label):
    with page.expect_download() as download:
        page.get_by_role("button", name=label).click()
    return download.value.path().read_bytes()


def test_from_a_patient_list_through_the_whole_visit_to_the_signed_pdf(room):
    clinic, _, page, microphone = room
    press(page, "Import a list")
    listed = "MRN;Name;DOB;Sex;Education;Consent to record\n007;Zoë Müller;03/04/1950;F;12;yes"
    upload(page, {"list.csv": listed.encode("cp1252")})
    choose(page, page.get_by_role("combobox"), "Excel's plain CSV")
    tick(page, "Day first")
    expect(page.get_by_role("row").nth(1)).to_contain_text(re.compile(r"Zoë Müller.*3\sApr\s1950"))
    assert search(clinic)[1] == 0
    press(page, "Import 1 patient")
    press(page, "Zoë Müller")

    follow(page, "New visit")
    visiting.start_visit(page)
    for task, words in SAID.items():
        press(page, f"Next: {task.protocol.name}")
        speech = 0.05 * say(words, Voice(LJ, 205), np.random.default_rng(0))
        visiting.record(page, visiting.cue(as_sound(speech, RATE), microphone))
    press(page, "Next: Words with L")
    press(page, "Skip this task")
    expect(page.get_by_text(Task.VOWEL.protocol.instruction)).to_be_visible()
    visiting.record(page, visiting.cue(vowel(2, rate=visiting.MICROPHONE_RATE), microphone))
    press(page, "Next: Finish")
    page.get_by_role("spinbutton", name="MoCA").fill("19")
    press(page, "Finish and see results")

    follow(page, "Report")
    expect(page.get_by_text("Read the report, add your")).to_be_visible(timeout=PATIENCE_MS)
    settle(page)
    page.get_by_label("Your interpretation").fill("Memory clinic review in six months.")
    page.get_by_label("Signed by").fill("Dr Example")
    tick(page, "I have read the report")
    press(page, "Sign the report")
    expect(page.get_by_text("Signed by Dr Example")).to_be_visible()
    page.reload()
    expect(page.get_by_alt_text("Page 1 of the report")).to_be_visible()
    pdf = downloaded(page, "Download the PDF")
    (text,) = pages_of(pdf)
    for part in (
        *("Zoë Müller", "3 Apr 1950", "Memory clinic review in six months.", "by Dr Example"),
        *("Animal naming 4 Not compared", "Words with F 3 Not compared", "Words with L Skipped"),
        *("Content units", "Jitter", "expected for age and education: MoCA total."),
    ):
        assert part in text

    follow(page, "History")
    follow(page, "Details")
    tick(page, "Whole record")
    settle(page)
    press(page, "Prepare the file")
    record = ZipFile(io.BytesIO(downloaded(page, "Download")))
    assert record.read(f"visit-01-{date.today()}/signed-report-1.pdf") == pdf
    assert json.loads(record.read("fhir.json"))["entry"][0]["resource"]["birthDate"] == "1950-04-03"

    follow(page, "Settings")
    expect(page.get_by_text("Export the whole clinic")).to_be_visible()
    tick(page, "De-identified")
    settle(page)
    press(page, "Prepare the file")
    table = parse_table(downloaded(page, "Download"), "export", ["participant"])
    assert "name" not in table.columns and table.number(table.rows[0], "moca") == 19
    assert len(read_log(clinic, AuditFilter(action="exported"))) == 3


def test_older_recordings_are_filed_by_their_dates_and_a_bad_one_stops_no_other(room):
    clinic, server, page, _ = room
    patient = new_patient(clinic)
    page.goto(f"{server.origin}/new-visit?patient={patient.id}")
    expect(page.get_by_role("button", name="Start the visit")).to_be_visible()
    settle(page)
    page.get_by_role("tab", name="Upload recordings").click()
    good = ["2021-03-04 vowel.wav", "27.03.2020 vowel.wav", "05-06-2018 vowel.wav"]
    upload(page, {name: some_audio() for name in good} | {"2019-01-01.docx": b"PK"})
    expect(page.get_by_text("An examiner speaks too")).to_have_count(4)
    settle(page)
    press(page, "Save and analyse")
    expect(page.get_by_text("2 files saved")).to_be_visible()
    expect(page.get_by_text("2018 vowel.wav was not saved. Give the date")).to_be_visible()
    expect(page.get_by_text("docx was not saved. This is not audio")).to_be_visible()
    expect(page.get_by_text("An examiner speaks too")).to_have_count(2)
    days = [findings.visit.day for findings in get_history(clinic, patient.id).visits]
    assert days == [date(2020, 3, 27), date(2021, 3, 4)]
