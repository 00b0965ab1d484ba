"""Users' text stays text, nothing leaves the app's origin, and nothing of a patient is logged."""

import re
from contextlib import closing
from dataclasses import dataclass

import pytest
from playwright.sync_api import Page as Tab
from playwright.sync_api import expect

from core.clinic.clinic import Clinic
from core.clinic.erasure import erase_patient
from core.clinic.patients import get_patient
from core.clinic.preferences import get_preferences
from core.clinic.visits import get_visit
from core.tasks import Task
from dashboard.navigation import Page
from tests.support import visiting
from tests.support.clinics import analysed, new_patient
from tests.support.server import Server, browser_page, follow, press, serve, settle, tick
from tests.support.storage import files_of

WORD = "Quillfeather"
# Not the app's origin, though it is the app's own server. The test's browser never sends it.
OUTSIDE = "//localhost:{}/outside"
TEXT_FIELDS = "input:is([type=text], [type=search]):not([role=combobox]):enabled, textarea:enabled"


@dataclass
class Room:
    clinic: Clinic
    server: Server
    page: Tab
    recordings: dict
    outside: list

    def goto(self, address, page=None):
        (page or self.page).goto(f"{self.server.origin}/{address}")
        expect((page or self.page).get_by_role("heading").first).to_be_visible()
        settle(page or self.page)

    @property
    def text(self):
        url = OUTSIDE.format(self.server.port)
        return f"=1+1 {WORD} ![a]({url}) <img src={url}> [b]({url}) $x^2$ **c**"

    def fill_all(self):
        settle(self.page)
        fields = self.page.locator(TEXT_FIELDS).filter(visible=True).all()
        assert fields
        for field in fields:
            field.fill(self.text)
            field.blur()
        settle(self.page)

    def assert_only_text(self):
        settle(self.page)
        assert self.outside == []
        made = '[src*="/outside"], [href*="/outside"], .katex, strong:text-is("c")'
        assert self.page.locator(made).count() == 0, self.page.url
        assert self.page.get_by_text("met a fault").count() == 0, self.page.url


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    """Without the content policy, which would hide from the test what it is looking for."""
    clinic, outside = Clinic.open(tmp_path_factory.mktemp("privacy")), []
    recordings = {
        "text": analysed(clinic, new_patient(clinic)),
        "erased": analysed(clinic, new_patient(clinic, name="Thistlewood"), task=Task.VOWEL),
    }

    def stop(route):
        outside.append(route.request.url)
        route.abort()

    with serve(clinic.folder) as server, browser_page(bypass_csp=True) as page, closing(clinic):
        page.context.route(re.compile(f"^(?!{re.escape(server.origin)}/)http"), stop)
        page.goto(server.link)
        yield Room(clinic, server, page, recordings, outside)
    assert not re.search(f"{WORD}|Thistlewood|Test Patient", server.output, re.IGNORECASE)


def patient_of(room, recording):
    return get_visit(room.clinic, recording.visit_id).patient


def choose_file(room, suffix, content):
    name = f"{room.text.replace('/', '')}.{suffix}"
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    room.page.locator("input[type=file]").first.set_input_files(file)


def test_markdown_html_and_formulas_stay_text_in_every_field(room):
    page, text, recording = room.page, room.text, room.recordings["text"]
    patient = patient_of(room, recording)
    where = f"patient={patient.id}&visit={recording.visit_id}"

    def submit(button, expected):
        room.fill_all()
        press(page, button)
        expect(page.get_by_text(expected).first).to_be_visible()
        room.assert_only_text()

    def open_page(name):
        follow(page, name)
        room.assert_only_text()

    room.goto("settings")
    submit("Save", "Saved")
    tick(page, "Add your own picture")
    room.fill_all()
    page.get_by_label("Content units").fill(text.replace(":", "&#58;") + ": dog")
    press(page, "Add it and use it")
    expect(page.get_by_text("Added", exact=True)).to_be_visible()
    room.assert_only_text()

    room.goto(f"result?{where}")
    press(page, "thing.")
    page.get_by_label("What was said").fill(text)
    page.keyboard.press("Enter")
    expect(page.get_by_text("before 1 correction")).to_be_visible()
    settle(page)
    press(page, "Mark as reviewed")
    expect(page.get_by_text("Reviewed by")).to_contain_text("<img src=")
    other = new_patient(room.clinic, name=f"{text} the second")
    open_page("Visit details")
    tick(page, "Move this visit to another patient")
    expect(page.get_by_label("Find the right patient")).to_be_visible()
    submit("Save", "Saved")
    expect(page.get_by_role("radiogroup", name="Move the visit to")).to_contain_text("<img src=")
    erase_patient(room.clinic, other.id)

    open_page("History")
    open_page("Details")
    page.get_by_role("combobox", name="Test language").fill(text)
    page.keyboard.press("Enter")
    page.get_by_text("Erase this patient", exact=True).click()
    submit("Save", "Saved")
    expect(page.get_by_role("heading", name=text)).to_be_visible()
    assert get_patient(room.clinic, patient.id).language == text

    open_page("New visit")
    page.get_by_role("tab", name="Upload recordings").click()
    choose_file(room, "wav", text.encode())
    press(page, "Save and analyse")
    expect(page.get_by_text("was not saved")).to_contain_text("<img src=")
    room.assert_only_text()
    page.get_by_role("tab", name="Record now").click()
    room.fill_all()
    visiting.start_visit(page)
    press(page, "Picture description")
    expect(page.get_by_text("your printed card")).to_contain_text("<img src=")

    open_page("Patients")
    room.fill_all()
    expect(page.get_by_role("row").filter(has_text=text)).to_be_visible()
    press(page, "Register a patient")
    expect(page.get_by_label("Record number")).to_be_visible()
    submit("Register", "Another patient has this record number")

    room.goto("import-patients")
    choose_file(room, "csv", f"record number,name,sex,{text}\n7,{text},{text},{text}\n".encode())
    expect(page.get_by_text("1 row")).to_be_visible()
    open_page("Models")
    tick(page, "A cohort on this computer")
    expect(page.get_by_label("Path of the folder")).to_be_visible()
    submit("Start training", "Nothing can be read at")

    room.goto(f"report?{where}")
    tick(page, "I have read the report")
    submit("Sign the report", "Signed by =1+1")
    for each in (Page.AUDIT, Page.HISTORY, Page.RESULT, Page.EXPLANATION, Page.VISIT):
        room.goto(f"{each.address}?{where}")
        room.assert_only_text()


def test_that_check_sees_a_request_which_would_leave(room):
    room.goto("settings")
    with room.page.expect_event("requestfailed"):
        other_origin = f"https://127.0.0.1:{room.server.port}/outside"
        room.page.evaluate("url => { new Image().src = url }", other_origin)
    assert room.outside.pop().endswith("/outside")


@pytest.mark.parametrize(("address", "field"), [("details", "Name"), ("settings", "Clinic's name")])
def test_two_tabs_never_overwrite_each_other(room, address, field):
    patient = new_patient(room.clinic)
    with room.page.context.new_page() as other:
        for tab, name in ((room.page, "First"), (other, "Second")):
            room.goto(f"{address}?patient={patient.id}", tab)
            tab.get_by_role("textbox", name=field).first.fill(name)
        press(room.page, "Save")
        expect(room.page.get_by_text("Saved", exact=True)).to_be_visible()
        press(other, "Save")
        expect(other.get_by_text("your change was not saved")).to_be_visible()
        expect(other.get_by_role("textbox", name=field).first).to_have_value("First")
    stored = {get_patient(room.clinic, patient.id).name, get_preferences(room.clinic).clinic_name}
    assert "First" in stored
    assert "Second" not in stored


def test_erasing_audio_and_then_the_patient(room):
    page, recording = room.page, room.recordings["erased"]
    patient = patient_of(room, recording)
    room.goto(f"details?patient={patient.id}")
    tick(page, "Erase this patient's audio")
    tick(page, "I want to erase the audio")
    press(page, "Erase the audio")
    expect(page.get_by_text("The audio was erased")).to_be_visible()
    assert not room.clinic.audio_path(recording.audio_name).exists()

    page.get_by_text("Erase this patient", exact=True).click()
    expect(page.get_by_text("Backups and exports kept elsewhere are not reached")).to_be_visible()
    for typed, said in (
        ("other", "Nothing was erased"),
        (patient.record_number, "patient was erased"),
    ):
        settle(page)
        page.get_by_label("type their record number").fill(typed)
        press(page, "Erase the patient for good")
        expect(page.get_by_text(said)).to_be_visible()
    stored = files_of(room.clinic.folder)
    assert [name for name in stored if b"thistlewood" in stored[name].lower()] == []

    follow(page, "Audit log")
    theirs = page.get_by_role("row").filter(has_text=f"Erased patient {patient.id[:6]}")
    for what in ("Viewed patient", "Erased audio of every visit", "Created recording"):
        expect(theirs.filter(has_text=what)).to_have_count(1)


def test_a_fault_shows_and_logs_nothing_of_the_record(room):
    patient = new_patient(room.clinic)
    with room.clinic.writing() as session:
        # Reading this value raises an error that quotes it.
        damage = f"UPDATE patient SET born = '{WORD}' WHERE id = '{patient.id}'"
        session.connection().exec_driver_sql(damage)
    room.page.goto(f"{room.server.origin}/details?patient={patient.id}")
    expect(room.page.get_by_text("Cogvox met a fault on this page")).to_be_visible()
    assert WORD not in room.page.content()
    assert "Unexpected ValueError" in room.server.output
    assert WORD not in room.server.output
