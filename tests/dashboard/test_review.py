from datetime import date

import pytest
from playwright.sync_api import expect

from core.clinic.audio_erasure import count_audio
from core.clinic.clinic import Clinic
from core.clinic.history import get_history
from core.clinic.recordings import open_recording
from core.tasks import Task
from tests.support import hearings
from tests.support.clinics import ANIMALS, analysed, naming, new_patient, some_audio
from tests.support.server import browser_page, follow, press, serve, settle, tick


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    """The recordings are filed before the server starts, or it would analyse them for real."""
    clinic = Clinic.open(tmp_path_factory.mktemp("review"))
    words = [*ANIMALS[:11], "dog", "snorkack"]
    filed = {
        "picture": analysed(clinic, new_patient(clinic)),
        "animals": analysed(clinic, new_patient(clinic), task=Task.ANIMALS, hearing=naming(words)),
        "withdrawn": analysed(clinic, new_patient(clinic)),
        "misfiled": analysed(clinic, new_patient(clinic)),
    }
    with serve(clinic.folder) as server, browser_page() as page:
        page.goto(server.link)
        yield clinic, filed, page, lambda address: page.goto(f"{server.origin}/{address}")
    clinic.close()


def value_of(page, name):
    return (
        page.get_by_role("row").filter(has=page.get_by_text(name, exact=True)).locator("td").first
    )


def test_correcting_words_and_speakers(room):
    clinic, filed, page, goto = room
    goto(f"result?visit={filed['picture'].visit_id}")
    expect(page.get_by_text("Not yet reviewed")).to_be_visible()
    expect(value_of(page, "Words")).to_have_text("14")
    press(page, "thing.")
    page.get_by_label("What was said").fill("park bench")
    page.keyboard.press("Enter")
    expect(value_of(page, "Words")).to_have_text("15")
    expect(page.get_by_role("row", name="Mentioned (")).to_contain_text("Bench")
    expect(page.get_by_text("As recognised, before 1 correction")).to_be_visible()

    press(page, "He")
    page.get_by_role("button", name="falls.").click(modifiers=["Shift"])
    press(page, "Said by the examiner")
    expect(value_of(page, "Words")).to_have_text("13")
    settle(page)
    press(page, "Undo")
    expect(value_of(page, "Words")).to_have_text("15")
    settle(page)
    press(page, "Mark as reviewed")
    expect(page.get_by_text("Reviewed by")).to_be_visible()
    expect(page.get_by_text("Not yet reviewed")).to_be_hidden()
    assert "park bench" in hearings.said(
        open_recording(clinic, filed["picture"].id).analysis.hearing
    )


def test_an_unknown_animal_is_put_to_the_clinician(room):
    _, filed, page, goto = room
    goto(f"result?visit={filed['animals'].visit_id}")
    expect(page.get_by_role("button", name="Decide 1 word first")).to_be_disabled()
    expect(value_of(page, "Correct words")).to_have_text("11")
    press(page, "Accept snorkack")
    expect(page.get_by_role("row", name="Animal")).to_contain_text("-1.27")
    for animal in ("cat", "cow"):
        page.get_by_role("group", name="Answers").get_by_role("button", name=animal).click()
    expect(value_of(page, "Correct words")).to_have_text("10")
    expect(page.get_by_text("Below the range expected for age and education")).to_be_visible()


def test_moving_a_misfiled_visit_and_deleting_it(room):
    clinic, filed, page, goto = room
    right = new_patient(clinic, name="Rightful Owner")
    goto(f"visit-details?visit={filed['misfiled'].visit_id}")
    tick(page, "Move this visit to another patient")
    page.get_by_label("Find the right patient").fill("nobody")
    expect(page.get_by_text("No other patient matches")).to_be_visible()
    page.get_by_label("Find the right patient").fill("rightful")
    tick(page, right.name)
    settle(page)
    press(page, "Move the visit")
    expect(page.get_by_role("heading", name=right.name)).to_be_visible()
    page.get_by_text("Delete this visit", exact=True).click()
    tick(page, "I want to delete this visit")
    settle(page)
    press(page, "Delete the visit")
    expect(page.get_by_text("There are no visits yet")).to_be_visible()


def test_withdrawing_consent_asks_before_it_erases_the_audio(room):
    clinic, filed, page, goto = room
    patient_id = open_recording(clinic, filed["withdrawn"].id).recording.visit.patient_id
    goto(f"details?patient={patient_id}")
    tick(page, "The audio being kept")
    press(page, "Save")
    expect(page.get_by_role("dialog")).to_contain_text("audio of 1 recording is erased for good")
    assert count_audio(clinic, patient_id) == 1
    press(page, "Save, and erase the audio")
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()
    assert count_audio(clinic, patient_id) == 0


def test_uploading_older_recordings_with_their_dates(room):
    clinic, _, page, goto = room
    patient = new_patient(clinic)
    goto(f"history?patient={patient.id}")
    follow(page, "New visit")
    page.get_by_role("tab", name="Upload recordings").click()
    files = {
        "2022-03-04 vowel.wav": some_audio(),
        "2023-05-06 vowel.wav": some_audio(),
        "2023-05-07 letter.pdf": b"%PDF-1.4" * 99,
    }
    page.locator("input[type=file]").set_input_files(
        [{"name": name, "mimeType": "audio/wav", "buffer": data} for name, data in files.items()]
    )
    expect(page.get_by_test_id("stDateInput")).to_have_count(3)
    press(page, "Save and analyse")
    expect(page.get_by_text("letter.pdf was not saved. This is not audio")).to_be_visible()
    follow(page, "2 files saved")
    expect(page.get_by_text("2 visits since 4 Mar 2022")).to_be_visible()
    visits = [findings.visit for findings in get_history(clinic, patient.id).visits]
    assert [(visit.day, *visit.chosen) for visit in visits] == [
        (date(2022, 3, 4), Task.VOWEL),
        (date(2023, 5, 6), Task.VOWEL),
    ]
