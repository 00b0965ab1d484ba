import pytest
from typer.testing import CliRunner

from cli.app import app
from core import extras
from core.errors import CogvoxError, InputError
from core.settings import Settings
from dashboard.server.team import Member, read_team

COMPLETE = {
    "public_url": "https://Cogvox.example:443/",
    "oidc_issuer": "https://id.example/realm/",
    "oidc_client_id": "cogvox",
    "oidc_client_secret": "hunter2",
    "administrators": "Ada@clinic.example",
    "clinicians": "cleo@clinic.example; Subject-7,\n",
}


def team(**changes):
    return read_team(Settings(**COMPLETE | changes), "0.0.0.0")


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "cogvox.example"])
def test_beyond_loopback_nothing_starts_without_sign_in(tmp_path, host):
    command = ["serve", "--host", host, "--data-dir", str(tmp_path / "clinic")]
    with pytest.raises(InputError, match="only with sign-in and an HTTPS address"):
        CliRunner().invoke(app, command, catch_exceptions=False)
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("name", COMPLETE)
def test_half_a_set_up_is_refused_even_on_loopback(name):
    with pytest.raises(InputError, match="Set COGVOX_"):
        read_team(Settings(**{name: COMPLETE[name]}), "127.0.0.1")


@pytest.mark.parametrize(
    "wrong",
    [
        {"public_url": "http://cogvox.example"},
        {"public_url": "cogvox.example"},
        {"public_url": "https://clinic.example/cogvox"},
        {"oidc_issuer": "http://id.example"},
        {"oidc_client_secret": None},
        {"administrators": " , "},
    ],
)
def test_a_wrong_setting_is_named(wrong):
    with pytest.raises(InputError, match=f"COGVOX_{next(iter(wrong)).upper()}"):
        team(**wrong)


def test_the_address_is_spelt_as_browsers_send_it():
    assert team().origin == "https://cogvox.example"
    assert "hunter2" not in repr(team())


def test_people_are_listed_by_verified_email_or_by_subject():
    ada = {"sub": "1", "name": " Ada\n\x00Admin", "email": "ADA@clinic.example"}
    member = team().member
    assert member(ada | {"email_verified": True}) == Member("Ada Admin (ada@clinic.example)", True)
    assert member({"sub": "Subject-7"}) == Member("Subject-7", False)
    for claims in (ada, ada | {"email_verified": "false"}, {"sub": "subject-7"}, {"sub": ""}):
        assert member(claims) is None


def test_without_the_extra_sign_in_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda _name: None)
    assert read_team(Settings(), "localhost") is None
    with pytest.raises(CogvoxError, match='pip install "authlib'):
        team()
