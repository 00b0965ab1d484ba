"""A team's server, whole: nginx with HTTPS, a sign-in provider, PostgreSQL and a browser."""

from datetime import date
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosed

from core.audio.decode import decode
from core.clinic.audit import AuditFilter, read_log
from core.clinic.clinic import Clinic
from core.clinic.visits import VisitDetails, get_visit, start_visit
from core.tasks import Task
from tests.support import visiting
from tests.support.clinics import analysed, new_patient
from tests.support.provider import new_key
from tests.support.routes import page_socket, socket_opens, statuses
from tests.support.server import browser_page, follow, press, settle, tick
from tests.support.team import choose_account, sign_in, team_server
from tests.support.waiting import wait_for

CLEO = "Cleo Clinician (cleo@clinic.example)"


@pytest.fixture(scope="module")
def shared_clinic(tmp_path_factory, new_postgresql):
    clinic = Clinic.open(tmp_path_factory.mktemp("team"), url := new_postgresql())
    patient = new_patient(clinic, name="Quillfeather")
    recording = analysed(clinic, patient)
    with team_server(clinic.folder, tmp_path_factory.mktemp("nginx"), database_url=url) as team:
        yield team, clinic, patient, recording
    clinic.close()
    assert "Unexpected" not in team.server.output


@pytest.fixture(scope="module")
def browser():
    with browser_page(ignore_https_errors=True) as page:
        yield page


@pytest.fixture
def page(browser):
    yield browser
    browser.goto("about:blank")
    browser.context.clear_cookies()


def logged(clinic, **wanted):
    entries = read_log(clinic, AuditFilter(**wanted), limit=500)
    return [f"{entry.action} {entry.subject}".strip() for entry, _ in entries]


def assert_locked_out(team, client, recording_id):
    assert statuses(client, recording_id) == {401}
    assert client.post("/session/state").status_code == 401
    assert not socket_opens(client, team.trust)


def test_without_a_session_every_route_is_locked(shared_clinic):
    team, _, _, recording = shared_clinic
    assert_locked_out(team, team.client(), recording.id)
    assert_locked_out(team, team.client(cookies={"__Host-cogvox": "made-up"}), recording.id)


@pytest.mark.parametrize("subject", ["stranger", "unverified"])
def test_someone_who_is_not_listed_reaches_no_route(shared_clinic, subject):
    team, clinic, _, recording = shared_clinic
    client = team.client()
    refusal = client.get(team.callback_for(client, subject))
    assert refusal.status_code == 403
    assert f"list you as {subject}" in refusal.text
    assert logged(clinic)[0] == "was refused sign-in"
    assert_locked_out(team, client, recording.id)


def test_signing_out_ends_open_sockets_and_a_kept_cookie(shared_clinic):
    team, clinic, _, recording = shared_clinic
    client = team.signed_in("Subject-7")
    assert client.get(f"/api/recordings/{recording.id}/audio").content.startswith(b"RIFF")
    assert statuses(client, recording.id, Origin="https://127.0.0.1") == {403}
    assert client.get("/", headers={"Host": "127.0.0.1"}).status_code == 400
    kept = team.client(cookies=client.cookies)
    with page_socket(client, team.trust) as socket:
        client.post("/session/end")
        with pytest.raises(ConnectionClosed):
            socket.recv(30)
    assert_locked_out(team, kept, recording.id)
    log = logged(clinic, actor="Subject-7")
    assert log == ["signed out", "viewed audio", "signed in as clinician"]


def test_a_sign_in_works_once_and_only_in_the_browser_that_began_it(shared_clinic):
    team, client = shared_clinic[0], shared_clinic[0].client()
    asked = parse_qs(urlsplit(client.get("/session/start").headers["location"]).query)
    assert (asked["prompt"], asked["code_challenge_method"]) == (["login"], ["S256"])
    callback = team.callback_for(client, "ada", next="//clinic.example/")
    assert team.client().get(callback).status_code == 401
    admitted = client.get(callback)
    assert admitted.headers["location"] == "/"
    cookie = next(c for c in admitted.headers.get_list("set-cookie") if "-cogvox=" in c)
    assert {"httponly", "secure", "samesite=lax"} < set(cookie.lower().split("; "))
    for again in (callback, "/session/callback", "/session/callback?error=access_denied"):
        assert client.get(again).status_code == 401


@pytest.mark.parametrize(
    "fault",
    [
        ("wrong_claims", {"aud": "another program"}),
        ("wrong_claims", {"iss": "another provider"}),
        ("wrong_claims", {"nonce": "another sign-in"}),
        ("wrong_claims", {"exp": 1}),
        ("signing_key", new_key()),
    ],
)
def test_a_token_that_is_not_meant_for_us_admits_nobody(shared_clinic, monkeypatch, fault):
    team, client = shared_clinic[0], shared_clinic[0].client()
    monkeypatch.setattr(team.provider, *fault)
    assert "did not complete" in client.get(team.callback_for(client, "ada")).text
    assert client.get("/").status_code == 401


def test_a_clinician_works_under_their_own_name_and_is_no_administrator(shared_clinic, page):
    team, clinic, patient, recording = shared_clinic
    page.goto(f"{team.origin}/result?visit={recording.visit_id}")
    sign_in(page, "cleo")
    expect(page.get_by_role("heading", name="Quillfeather")).to_be_visible()
    press(page, "Download the transcript")
    with page.expect_download() as download:
        press(page, "CHAT")
    assert "@Begin" in download.value.path().read_text("utf-8")
    assert team.client().get(download.value.url).status_code == 401
    assert {"viewed visit", "exported transcript"} < {*logged(clinic, actor=CLEO)}

    expect(page.get_by_role("link", name="Audit log")).to_have_count(0)
    for address in ("settings", f"audit?patient={patient.id}"):
        page.goto(f"{team.origin}/{address}")
        expect(page.get_by_text("This is for administrators only")).to_be_visible()
    assert logged(clinic, actor=CLEO)[:2] == ["was refused audit log", "was refused settings"]
    page.goto(f"{team.origin}/details?patient={patient.id}")
    tick(page, "Erase this patient's audio")
    page.get_by_text("Erase this patient", exact=True).click()
    expect(page.get_by_text("Only an administrator can erase a patient")).to_be_visible()

    press(page, "Sign out")
    sign_in(page, "ada")
    follow(page, "Audit log")
    expect(page.get_by_role("row", name=f"{CLEO} Exported transcript")).to_contain_text("Quill")


def open_recorder(team, clinic, page):
    visit = start_visit(clinic, new_patient(clinic).id, VisitDetails(date.today()))
    page.goto(f"{team.origin}/visit?visit={visit.id}&step=animals")
    sign_in(page, "cleo")
    return visit


def seconds_saved(clinic, visit):
    take = wait_for(lambda: get_visit(clinic, visit.id).chosen.get(Task.ANIMALS))
    return decode(clinic.audio_path(take.audio_name)).duration_s


def test_a_take_outlasts_the_end_of_its_session(shared_clinic, page):
    team, clinic, _, _ = shared_clinic
    visit = open_recorder(team, clinic, page)
    visiting.start_recording(page)
    page.wait_for_timeout(1000)
    page.evaluate("fetch('/session/end', {method: 'POST'})")
    page.wait_for_timeout(3000)
    page.get_by_role("button", name="Stop", exact=True, include_hidden=True).dispatch_event("click")
    expect(page.get_by_role("heading", name="You are signed out")).to_be_visible()
    assert not get_visit(clinic, visit.id).chosen
    with page.expect_popup() as opened:
        follow(page, "Sign in, in a new tab")
    choose_account(opened.value, "cleo")
    opened.value.close()
    expect(page.get_by_role("heading", name="You are signed out")).to_be_hidden()
    assert seconds_saved(clinic, visit) > 3.5


def test_the_idle_timeout_spares_a_recording_and_then_ends_everything(clinic, tmp_path, page):
    with team_server(clinic.folder, tmp_path, idle_minutes=0.1) as team:
        visit = open_recorder(team, clinic, page)
        # However slowly the page loads, that is not the idling under test.
        page.evaluate("busy = setInterval(() => fetch('/session/state', {method: 'POST'}), 500)")
        settle(page)
        visiting.start_recording(page)
        page.evaluate("clearInterval(busy)")
        page.wait_for_timeout(9000)
        press(page, "Stop")
        expect(page.get_by_text("about to be signed out")).to_be_visible()
        kept = team.client(cookies={c["name"]: c["value"] for c in page.context.cookies()})
        with page_socket(kept, team.trust) as socket, pytest.raises(ConnectionClosed):
            socket.recv(60)
        expect(page.get_by_role("link", name="Sign in")).to_be_visible()
        expect(page.get_by_text("Test Patient")).to_have_count(0)
        assert_locked_out(team, kept, get_visit(clinic, visit.id).recordings[0].id)
    assert seconds_saved(clinic, visit) > 8.5
