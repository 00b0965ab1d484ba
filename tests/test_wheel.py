"""The built wheel, used from a folder of its own."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder
from playwright.sync_api import expect

from tests.support.needs import ROOT
from tests.support.server import Server, browser_page, follow, press
from tests.support.sounds import saved, vowel


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """Where to run a command so that the wheel's packages hide the checkout's."""
    folder = tmp_path_factory.mktemp("wheel")
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder / "site")
    place = {"cwd": folder, "env": os.environ | {"PYTHONPATH": str(folder / "site")}}
    found = subprocess.check_output(
        [sys.executable, "-c", "import core; print(core.__file__)"], text=True, **place
    )
    assert Path(found.strip()).is_relative_to(folder)
    return place


def test_the_wheel_holds_every_file_of_the_packages(installed):
    def files(root):
        folders = ("cli", "core", "dashboard", "models", ".streamlit")
        found = (path for folder in folders for path in (root / folder).rglob("*.*"))
        return {path.relative_to(root) for path in found if path.suffix != ".pyc"}

    assert files(installed["cwd"] / "site") == files(ROOT)


def test_analyze_runs_from_the_wheel(installed):
    audio = saved(vowel(f0_hz=150), installed["cwd"] / "vowel.wav")
    command = [sys.executable, "-m", "cli", "analyze", audio, "--task", "vowel", "--json"]
    result = json.loads(subprocess.check_output(command, **installed))
    assert result["measures"]["f0_mean_hz"] == pytest.approx(150, rel=0.01)


def test_the_demo_runs_from_the_wheel_with_its_theme_and_report(installed):
    with Server("demo", "--no-browser", "--port", 0, **installed) as server, browser_page() as page:
        page.goto(server.link)
        register = page.get_by_role("button", name="Register a patient")
        expect(register).to_have_css("background-color", "rgb(15, 107, 122)")
        press(page, "Ada Example")
        page.get_by_role("region", name="Visits").get_by_role("button").first.click()
        expect(page.get_by_role("button", name="Play", exact=True)).to_be_enabled()
        follow(page, "Report")
        expect(page.locator('[data-testid="stImage"] img').first).to_be_visible()
