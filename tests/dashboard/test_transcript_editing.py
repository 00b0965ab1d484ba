from dataclasses import replace
from unittest.mock import patch

import pytest
from playwright.sync_api import expect

from core.audio.encode import encode
from core.clinic.clinic import Clinic
from core.clinic.recordings import open_recording
from core.tasks import Task
from tests.support import hearings
from tests.support.clinics import ANIMALS, analysed, naming, new_patient
from tests.support.server import browser_page, press, serve, settle
from tests.support.sounds import vowel

LIST = ["dog", "tiger", "shark", "elephant", "seal", "spider", "monkey", "cow", "snorkack"]


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    """The recordings are filed before the server starts, or it would analyse them for real."""
    clinic = Clinic.open(tmp_path_factory.mktemp("editing"))
    heard = {
        "list": naming(LIST),
        "long": hearings.hearing_of(30, hearings.patient(0, 30, ", ".join(ANIMALS * 4))),
        "empty": hearings.hearing_of(30),
    }
    # The audio must be as long as the hearing, for the playhead to move through it.
    audio = (encode(vowel(30, seed=seed), "wav") for seed in range(len(heard)))
    with patch("tests.support.clinics.some_audio", side_effect=audio):
        filed = {
            name: analysed(clinic, new_patient(clinic), task=Task.ANIMALS, hearing=hearing)
            for name, hearing in heard.items()
        }
    with serve(clinic.folder) as server, browser_page() as page:
        page.goto(server.link)

        def show(name):
            page.goto(f"{server.origin}/result?visit={filed[name].visit_id}")
            expect(page.get_by_role("button", name="Play", exact=True)).to_be_enabled()
            settle(page)
            return lambda: open_recording(clinic, filed[name].id).analysis.words

        yield page, show
    clinic.close()


def correct_words(page):
    name = page.get_by_text("Correct words", exact=True)
    return page.get_by_role("row").filter(has=name).locator("td").first


def test_fixing_one_word_of_a_whole_turn_leaves_the_others(room):
    page, show = room
    words = show("list")
    before = words()
    press(page, "Accept snorkack")
    expect(correct_words(page)).to_have_text("9")
    settle(page)
    page.get_by_title("Select this whole turn").click()
    box = page.get_by_label("What was said")
    expect(box).to_have_value(", ".join(LIST) + ",")
    box.fill(box.input_value().replace("cow", "crow"))
    page.keyboard.press("Enter")
    expect(page.get_by_text("before 1 correction")).to_be_visible()
    expect(correct_words(page)).to_have_text("9")
    assert list(words()) == [replace(w, text="crow") if w.text == "cow" else w for w in before]


def test_a_long_turn_can_be_typed_in(room):
    page, show = room
    words = show("long")
    page.get_by_title("Select this whole turn").click()
    page.keyboard.press("End")
    page.keyboard.type(", yak")
    page.keyboard.press("Enter")
    expect(correct_words(page)).to_have_text("31")
    assert words()[-1].text == "yak"


def test_adding_words_at_the_playhead_by_keyboard_and_by_mouse(room):
    page, show = room
    words = show("empty")
    expect(page.get_by_text("No words were heard.")).to_be_visible()
    timeline = page.get_by_role("slider", name="Playhead")
    timeline.focus()
    for key in ("PageUp", "ArrowRight", "ArrowRight", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_text("At 0:12, the patient said")).to_be_visible()
    page.keyboard.type("dog, cat")
    page.keyboard.press("Enter")
    expect(correct_words(page)).to_have_text("2")
    settle(page)
    add = page.get_by_role("button", name="Add words at the playhead")
    expect(add).to_be_focused()

    add.click()
    timeline.click(position={"x": timeline.bounding_box()["width"] / 10, "y": 40})
    page.get_by_label("What was said").fill("cow")
    press(page, "Save")
    expect(correct_words(page)).to_have_text("3")
    settle(page)
    timeline.press("End")
    add.click()
    page.keyboard.type("pig\n")
    expect(correct_words(page)).to_have_text("4")
    assert [word.text for word in words()] == ["cow", "dog", "cat", "pig"]
    assert [word.start_s for word in words()] == pytest.approx([3, 12, 12.3, 29.7], abs=0.2)
