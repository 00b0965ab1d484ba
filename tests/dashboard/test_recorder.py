from datetime import date
from time import monotonic

import pytest
from playwright.sync_api import expect

from core.audio.decode import decode
from core.clinic.clinic import Clinic
from core.clinic.visits import VisitDetails, get_visit, start_visit
from core.tasks import Task
from tests.support import visiting
from tests.support.clinics import new_patient
from tests.support.server import browser_page, follow, press, serve
from tests.support.sounds import vowel


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recorder")
    clinic, microphone = Clinic.open(folder / "clinic"), folder / "microphone.wav"
    visiting.cue(vowel(12, rate=visiting.MICROPHONE_RATE), microphone)
    with serve(clinic.folder) as server, browser_page(microphone) as page:
        page.goto(server.link)
        yield clinic, server, page
    clinic.close()


def open_visit(room, page=None):
    clinic, server, usual_page = room
    visit = start_visit(clinic, new_patient(clinic).id, VisitDetails(date.today()))
    (page or usual_page).goto(f"{server.origin}/visit?visit={visit.id}&step=vowel")
    return visit


def take_of(clinic, visit):
    return get_visit(clinic, visit.id).chosen[Task.VOWEL]


def seconds_in(clinic, take):
    return decode(clinic.audio_path(take.audio_name)).duration_s


def test_it_stops_by_itself_and_marks_the_examiners_turn(room):
    (clinic, _, page), visit = room, open_visit(room)
    visiting.start_recording(page)
    page.wait_for_timeout(2000)
    page.keyboard.press("Space", delay=1000)
    expect(page.get_by_role("button", name="Record again")).to_be_visible()
    expect(page.get_by_label("Listen back")).to_be_visible()
    take = take_of(clinic, visit)
    assert seconds_in(clinic, take) == pytest.approx(Task.VOWEL.protocol.limit_s, abs=1)
    (turn,) = take.examiner_turns
    assert 1.5 < turn.start_s < turn.end_s - 0.9


def test_a_reload_loses_at_most_two_seconds(room):
    (clinic, _, page), visit = room, open_visit(room)
    visiting.start_recording(page)
    started = monotonic()
    page.wait_for_timeout(3500)
    spoken_s = monotonic() - started
    page.reload()
    press(page, "Keep it")
    expect(page.get_by_role("button", name="Record again")).to_be_visible()
    assert seconds_in(clinic, take_of(clinic, visit)) > spoken_s - 2


def test_a_take_never_follows_to_the_next_patient(room):
    (clinic, _, page), first = room, open_visit(room)
    following = new_patient(clinic, name="Next Patient")
    visiting.start_recording(page)
    page.wait_for_timeout(2000)
    follow(page, "Patients")
    press(page, following.name)
    follow(page, "New visit")
    visiting.start_visit(page)
    press(page, "Sustained vowel")
    expect(page.get_by_role("button", name="Start recording")).to_be_visible()
    expect(page.get_by_label("Listen back")).to_be_hidden()
    assert seconds_in(clinic, take_of(clinic, first)) > 1.5
    assert get_visit(clinic, page.url.partition("visit=")[2][:32]).recordings == []


def test_a_browser_without_lossless_webm_records_wav(room):
    clinic, _, usual_page = room
    with usual_page.context.new_page() as page:
        page.add_init_script("delete window.MediaRecorder")
        visit = open_visit(room, page)
        visiting.record(page, 3)
    assert seconds_in(clinic, take_of(clinic, visit)) > 2


def test_a_refused_microphone_is_explained(room):
    clinic, _, page = room
    page.context.grant_permissions([])
    page.context.clear_permissions()
    visit = open_visit(room)
    press(page, "Start recording")
    expect(page.get_by_text("allow the microphone, and try again")).to_be_visible()
    page.context.grant_permissions(["microphone"])
    assert get_visit(clinic, visit.id).recordings == []
