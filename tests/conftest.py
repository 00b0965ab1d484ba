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


@pytest.fixture(scope="session")
def new_postgresql():
    from tests.support.postgresql import running_postgresql

    with running_postgresql() as new_database:
        yield new_database


def pytest_addoption(parser):
    parser.addoption("--postgresql", action="store_true", help="keep every clinic in PostgreSQL")


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("both_databases"):
        metafunc.parametrize("database_url", ["sqlite", "postgresql"], indirect=True)


@pytest.fixture
def database_url(request):
    usual = "postgresql" if request.config.getoption("postgresql") else "sqlite"
    on_postgresql = getattr(request, "param", usual) == "postgresql"
    return request.getfixturevalue("new_postgresql")() if on_postgresql else None


@pytest.fixture
def clinic(tmp_path, database_url):
    from core.clinic.clinic import Clinic

    opened = Clinic.open(tmp_path / "clinic", database_url)
    yield opened
    opened.close()
