import pytest
from typer.testing import CliRunner

from cli.app import app
from core.clinic.folder import only_server
from core.clinic.models import get_active_model, list_models
from core.learning.bundle import save_bundle
from tests.support.trainees import voice_model


@pytest.fixture
def serve(clinic, tmp_path, monkeypatch):
    monkeypatch.setattr("streamlit.App.run", lambda *_, **__: None)
    save_bundle(voice_model(), tmp_path / "model")
    arguments = ["serve", "--data-dir", str(clinic.folder), "--model", str(tmp_path / "model")]
    return lambda: CliRunner().invoke(app, arguments)


def test_a_running_clinic_is_left_as_it_was(clinic, serve):
    with only_server(clinic.folder):
        assert "already running" in str(serve().exception)
    assert not list_models(clinic)


def test_activation_is_announced_with_the_models_caveats(clinic, serve):
    said = serve().stderr
    assert f"Activated model {get_active_model(clinic).card.id}" in said
    assert "background noise could not be checked" in said
