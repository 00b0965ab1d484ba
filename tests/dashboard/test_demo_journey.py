import os
import re

import pytest
from playwright.sync_api import expect

from core.analysis.setup import Setup
from core.analysis.voice import measure_voice
from core.clinic.clinic import Clinic
from core.clinic.recordings import open_recording
from core.clinic.visits import get_visit
from core.tasks import Task
from tests.support import visiting
from tests.support.server import Server, browser_page, follow, press

SCORED = re.compile(r"This recording .* of the training cohort \(score 0\.\d\d\)\. .* synthetic")


def test_record_score_explain_and_find_in_the_history(shared, tmp_path):
    speech, microphone = visiting.reading(shared, "1998", 21), tmp_path / "microphone.wav"
    seconds = visiting.cue(speech, microphone)
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with (
        Server("demo", "--no-browser", "--port", 0, env=environment) as server,
        browser_page(microphone) as page,
    ):
        page.goto(server.link)
        expect(page.get_by_text("nothing that you enter is kept")).to_be_visible()
        expect(page.get_by_role("row").nth(1)).to_contain_text("Reliable decline")
        press(page, "Ben Sample")
        expect(page.get_by_text("4 visits since")).to_contain_text("No reliable change detected")
        follow(page, "New visit")
        visiting.start_visit(page)
        press(page, "Next: Picture description")
        visiting.record(page, seconds)
        expect(page.get_by_text("score", exact=False)).to_have_count(0)
        visiting.finish_visit(page)
        visiting.await_analysis(page)
        sentence = page.get_by_text(SCORED).inner_text()
        expect(page.get_by_text("Predicted MMSE")).to_be_visible()
        visit_id = re.search(r"visit=(\w+)", page.url)[1]

        page.reload()
        expect(page.get_by_text(sentence)).to_be_visible()
        follow(page, "Explanation")
        expect(page.locator(".js-plotly-plot").first).to_be_visible()
        expect(page.get_by_text(sentence)).to_be_visible()
        follow(page, "History")
        expect(page.get_by_text("5 visits since")).to_be_visible()
        page.reload()
        expect(page.get_by_text("5 visits since")).to_be_visible()
        expect(page.get_by_role("heading", name="Ben Sample")).to_be_visible()

        (folder,) = tmp_path.glob("cogvox-demo-*")
        clinic = Clinic.open(folder, is_demo=True)
        take = open_recording(clinic, get_visit(clinic, visit_id).chosen[Task.PICTURE].id)
        clinic.close()
    assert not folder.exists()
    assert not take.recording.capture.processed
    original = measure_voice(speech, Setup()).measured.values
    assert take.analysis.voice.measured.values == pytest.approx(original, rel=0.02)
