import pytest

from core.errors import InputError
from core.extras import require_extra


def hint():
    with pytest.raises(InputError) as refusal:
        require_extra("cluster", "not_installed", "This")
    return [line.strip().partition(' "distributed')[0] for line in str(refusal.value).splitlines()]


@pytest.mark.parametrize(
    ("system", "python", "command"),
    [
        ("Linux", "/my env/bin/python", "'/my env/bin/python'"),
        ("Windows", r"C:\cogvox\.venv\python.exe", r"C:\cogvox\.venv\python.exe"),
        ("Windows", r"C:\Ann Lee\python.exe", r'& "C:\Ann Lee\python.exe"'),
    ],
)
def test_the_hint_suits_the_shell(monkeypatch, system, python, command):
    monkeypatch.setattr("platform.system", lambda: system)
    monkeypatch.setattr("sys.executable", python)
    assert hint()[1] == f"{command} -m pip install"


def test_a_pipx_install_is_told_to_inject(monkeypatch, tmp_path):
    (tmp_path / "cogvox").mkdir()
    (tmp_path / "cogvox" / "pipx_metadata.json").touch()
    monkeypatch.setattr("sys.prefix", str(tmp_path / "cogvox"))
    assert hint()[1:] == ["pipx inject cogvox"]
