from dataclasses import replace

import pytest
from playwright.sync_api import expect
from streamlit.testing.v1 import AppTest

from core.clinic.clinic import Clinic
from core.clinic.models import get_active_model, install
from core.clinic.scores import rescore_some
from core.learning.bundle import load_bundle, zip_bundle
from core.learning.methods import Method, Protocol
from core.learning.train import train
from dashboard import running
from dashboard.views import training_form
from tests.support.clinics import analysed, new_patient
from tests.support.cohorts import cohort
from tests.support.needs import ROOT
from tests.support.server import PATIENCE_MS, browser_page, follow, press, serve, settle
from tests.support.trainees import age_model, diagnosed_patients, voice_model

NAME = "**Our** <b>study</b> ![](http://example.invalid/a.png)"


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    """The recordings are filed before the server starts, or it would analyse them for real."""
    clinic = Clinic.open(tmp_path_factory.mktemp("models"))
    visits = {
        "trainee": diagnosed_patients(clinic, 30)[0][1].visit_id,
        "odd": analysed(clinic, new_patient(clinic), jitter_local_pct=25).visit_id,
    }
    with serve(clinic.folder) as server, browser_page() as page:
        page.goto(server.link)
        yield clinic, visits, page, lambda address: page.goto(f"{server.origin}/{address}")
    clinic.close()


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()
    settle(page)


def added_to_the_score(page):
    open_tab(page, "Every measure")
    expect(page.get_by_role("row", name="Starting point")).to_be_visible()
    table = page.get_by_role("region", name="Every measure's contribution")
    cells = table.locator("td:last-child").all_inner_texts()
    return [float(text.replace("\u2212", "-")) for text in cells]


def test_from_the_clinics_patients_to_an_explained_score(room):
    clinic, visits, page, goto = room
    goto(f"explanation?visit={visits['trainee']}")
    follow(page, "Train, import or activate a model")
    expect(page.get_by_text("15 patients with no cognitive impairment and 15 with")).to_be_visible()
    page.get_by_role("textbox", name="Name, if you like").fill(NAME)
    page.keyboard.press("Enter")
    settle(page)
    press(page, "Start training")
    expect(page.get_by_role("button", name="Cancel training")).to_be_visible()
    page.reload()
    expect(page.get_by_text("The new model is trained.")).to_be_visible(timeout=PATIENCE_MS)
    press(page, "Read its card")
    expect(page.get_by_role("heading", name="**Our** <b>study</b>")).to_be_visible()
    expect(page.get_by_text("The model beats chance")).to_be_visible()
    press(page, "Activate")
    expect(page.get_by_text("This model is active.")).to_be_visible()

    with page.expect_download() as exported:
        press(page, "Export")
    assert load_bundle(exported.value.path()).card == get_active_model(clinic).card
    with page.expect_download() as report:
        press(page, "Full report")
    assert "&lt;b&gt;study" in report.value.path().read_text(encoding="utf-8")
    for tab, text in [
        ("In this clinic", "Of 100 flagged"),
        ("By sex and age", "Women"),
        ("How it was made", "Identifier"),
    ]:
        open_tab(page, tab)
        expect(page.get_by_text(text)).to_be_visible()

    goto(f"explanation?visit={visits['trainee']}")
    expect(page.get_by_text("training set")).to_be_visible()
    expect(page.get_by_text("weighed most towards")).to_be_visible()
    *steps, score = added_to_the_score(page)
    assert sum(steps) == pytest.approx(score)
    open_tab(page, "The voice")
    expect(page.locator(".js-plotly-plot")).to_have_count(5)

    goto(f"explanation?visit={visits['odd']}")
    expect(page.get_by_text("Not scored. The voice lies far outside")).to_be_visible()
    expect(page.get_by_role("heading", name="1 measure out of range")).to_be_visible()


def test_an_imported_model_of_age_is_refused_compared_and_removed(room):
    clinic, _, page, goto = room
    install(clinic, voice_model())

    def upload(content):
        goto("models")
        open_tab(page, "Import")
        file = {"name": "model.zip", "mimeType": "application/zip", "buffer": content}
        with page.expect_response("**/upload_file/**"):
            page.locator("input[type=file]").set_input_files(file)
        settle(page)
        press(page, "Import")

    upload(b"not a zip")
    expect(page.get_by_text("This is not a Cogvox model")).to_be_visible()
    upload(zip_bundle(age_model()))
    expect(page.get_by_text("Train on a corpus whose groups are matched")).to_be_visible()
    expect(page.get_by_role("button", name="Export")).to_be_visible()
    expect(page.get_by_role("button", name="Activate")).to_have_count(0)
    follow(page, "All models")
    open_tab(page, "Compare")
    expect(page.get_by_role("row", name="State")).to_contain_text("May be age, sex or noise")
    open_tab(page, "All models")
    page.get_by_role("button", name=age_model().card.id[:6]).click()
    page.get_by_role("button", name="Remove").click()
    press(page, "Remove this model")
    expect(page.get_by_role("row", name="Active")).to_be_visible()
    expect(page.get_by_text(age_model().card.id[:6])).to_have_count(0)


def test_an_ensemble_shows_each_members_vote(room):
    clinic, visits, page, goto = room
    signal = {"acoustic": 4, "interventions": 4}
    dataset = cohort(40, signal=signal, inputs=list(signal))
    install(clinic, train(dataset, Method.ENSEMBLE_HARD, Protocol(folds=2)))
    while rescore_some(clinic):
        pass
    goto(f"explanation?visit={visits['trainee']}")
    for text in ("Acoustics (", "Interventions (", "The majority decides", "(not measured)"):
        expect(page.get_by_text(text).first).to_be_visible()
    *steps, score = added_to_the_score(page)
    assert len(steps) == 3
    assert sum(steps) == pytest.approx(score)


def models_page(clinic, monkeypatch):
    monkeypatch.setattr(running, "clinic", lambda: clinic)
    app = AppTest.from_file(ROOT / "dashboard/app_pages/models.py", default_timeout=120).run()
    assert not app.exception
    return app


def test_a_clinician_is_offered_no_training(clinic, monkeypatch):
    app = models_page(replace(clinic, is_administrator=False), monkeypatch)
    assert not app.tabs
    assert "An administrator" in app.caption[0].value


def test_a_large_clinic_counts_its_patients_only_when_asked(clinic, monkeypatch):
    monkeypatch.setattr(training_form, "_COUNTED_UNASKED", -1)
    app = models_page(clinic, monkeypatch)
    count, start = app.button
    assert not start.disabled
    count.click().run()
    assert app.button[1].disabled
    assert "at least 5 patients in each group" in app.markdown[0].value
