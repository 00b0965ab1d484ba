import os

import pytest
from hypothesis import settings

from tests.support.needs import SHARED_DATA, require

os.environ["COGVOX_WHISPER"] = "openai/whisper-base"

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    require(SHARED_DATA.is_dir(), "the public test data is not in ../shared/data")
    return SHARED_DATA


@pytest.fixture
def clinic(tmp_path):
    from core.clinic.clinic import Clinic

    opened = Clinic.open(tmp_path / "clinic")
    yield opened
    opened.close()
