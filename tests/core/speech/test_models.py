import shutil
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from core.errors import ModelUnavailableError
from core.speech import models

LOAD = """
import sys
from core.speech.listen import warm_up
from core.speech.models import models_ready
assert models_ready()
warm_up()
assert not {"torch", "transformers", "core.speech.download"} & set(sys.modules)
"""


@pytest.fixture
def empty_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("COGVOX_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache" / "speech-models"


@pytest.fixture
def no_hub(monkeypatch):
    """Points the hub's client at a port of our own on which nothing listens."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{closed.getsockname()[1]}"
        monkeypatch.setattr(
            "huggingface_hub.constants.HUGGINGFACE_CO_URL_TEMPLATE",
            address + "/{repo_id}/resolve/{revision}/{filename}",
        )
        yield


def test_exported_models_load_with_no_hub_no_cache_and_no_torch(monkeypatch, tmp_path):
    models.export_models(tmp_path / "stick")
    monkeypatch.setenv("COGVOX_WHISPER", str(tmp_path / "stick"))
    monkeypatch.setenv("COGVOX_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    subprocess.run([sys.executable, "-c", LOAD], check=True)
    assert not (tmp_path / "cache").exists()
    shutil.rmtree(tmp_path / "stick")


def test_with_no_connection_the_error_says_what_to_do(empty_cache, no_hub):
    assert not models.models_ready()
    with pytest.raises(ModelUnavailableError, match="Connect to the internet once"):
        models.ensure_models()
    assert [path for path in empty_cache.iterdir() if path.suffix != ".lock"] == []


def test_a_missing_folder_is_named_and_not_looked_up(empty_cache, no_hub, monkeypatch, tmp_path):
    monkeypatch.setenv("COGVOX_WHISPER", str(tmp_path / "unplugged"))
    with pytest.raises(ModelUnavailableError, match="unplugged holds no speech model"):
        models.ensure_models()


def test_callers_at_once_share_one_download_and_a_broken_one_leaves_nothing(
    empty_cache, monkeypatch
):
    calls = []

    def download(name, file, folder, progress):
        calls.append(name)
        (folder / "file").write_bytes(b"half" if len(calls) == 1 else b"whole")
        if len(calls) == 1:
            raise ModelUnavailableError("The connection broke.")
        return folder / "file"

    monkeypatch.setattr(models, "_download", download)
    with pytest.raises(ModelUnavailableError):
        models.segmenter_file()
    with ThreadPoolExecutor(4) as pool:
        paths = list(pool.map(lambda _: models.segmenter_file(), range(4)))
    assert {path.read_bytes() for path in paths} == {b"whole"}
    assert len(calls) == 2
