import os
from contextlib import contextmanager

import httpx
import psutil
import pytest
from starlette.responses import Response
from starlette.testclient import TestClient

from core.clinic.clinic import Clinic
from core.tasks import Task
from dashboard.server.guard import Guard
from tests.support.clinics import analysed, new_patient
from tests.support.needs import ROOT
from tests.support.routes import HEALTH, socket_opens, statuses
from tests.support.server import Server, serve


@contextmanager
def streamlit_run(folder):
    arguments = ("run", "dashboard/app.py", "--server.port", 0)
    env = os.environ | {"COGVOX_DATA_DIR": str(folder)}
    with Server(*arguments, module="streamlit", env=env, cwd=ROOT) as server:
        yield server


@pytest.fixture(scope="module", params=[serve, streamlit_run])
def running(request, tmp_path_factory):
    clinic = Clinic.open(tmp_path_factory.mktemp("guard"))
    recording = analysed(clinic, new_patient(clinic), task=Task.VOWEL)
    clinic.close()
    with request.param(clinic.folder) as server:
        yield server, recording.id


@pytest.fixture
def client(running):
    with httpx.Client(base_url=running[0].origin, timeout=60) as client:
        yield client


def test_without_the_link_every_route_is_locked(running, client):
    server, recording_id = running
    assert client.get(server.link[:-1]).status_code == 401
    assert client.get("/?token=").status_code == client.get("/?token=é").status_code == 401
    assert statuses(client, recording_id) == {401}
    assert not socket_opens(client)
    assert client.get(HEALTH).text == "ok"


def test_the_link_admits_and_leaves_the_address_bar(running, client):
    server, recording_id = running
    admitted = client.get(server.link)
    assert admitted.headers["location"] == "/"
    assert "httponly" in admitted.headers["set-cookie"].lower()
    audio = client.get(f"/api/recordings/{recording_id}/audio")
    assert audio.content.startswith(b"RIFF")
    assert audio.headers["cache-control"] == "no-store"
    assert "default-src 'self'" in client.get("/").headers["content-security-policy"]
    assert socket_opens(client, Origin=server.origin)

    (cookie,) = (each for each in client.cookies.jar if each.name.startswith("cogvox"))
    cookie.value = cookie.value[:-1]
    assert client.get("/").status_code == 401


def test_an_admitted_browser_is_refused_under_another_name_or_from_another_page(running, client):
    server, recording_id = running
    client.get(server.link)
    for host in ("clinic.example", "127.0.0.1.clinic.example", f"clinic.example:{server.port}"):
        assert statuses(client, recording_id, Host=host) == {400}
    for origin in ("null", "http://127.0.0.1", server.origin.replace("http", "https")):
        assert statuses(client, recording_id, Origin=origin) == {403}
        assert not socket_opens(client, Origin=origin)


def test_it_listens_on_loopback_only(running):
    sockets = psutil.Process(running[0].process.pid).net_connections()
    assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}


def test_a_malformed_take_is_refused_plainly(running, client):
    client.get(running[0].link)
    for body in (b"", b"{", b'{"visit": 1}', b"\xff"):
        assert client.post("/api/takes", content=body).status_code == 400
    assert client.put("/api/takes/absent/pieces?offset=x").status_code == 400
    assert client.put("/api/takes/absent/pieces?offset=0").status_code == 404
    assert "Unexpected" not in running[0].output


@pytest.mark.parametrize(("peer", "status"), [("::1", 200), ("192.0.2.1", 400)])
def test_another_computer_is_refused_whatever_name_it_asks_for(peer, status):
    """Started from another folder, `streamlit run` listens everywhere. No socket is used here."""
    client = TestClient(Guard(Response(), None), "http://localhost", client=(peer, 1))
    assert client.get("/").status_code == status
