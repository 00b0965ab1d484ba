"""Putting the app together, and running it."""

import logging
import threading
import tomllib
import webbrowser
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import streamlit as st
from filelock import FileLock, Timeout
from starlette.middleware import Middleware
from streamlit import config

from core.clinic.clinic import Clinic
from core.clinic.jobs import Jobs
from core.errors import CogvoxError
from core.settings import Settings
from dashboard import running
from dashboard.main import main, show_error
from dashboard.server.guard import Guard
from dashboard.server.routes import ROUTES
from dashboard.server.token_link import TokenLink

_CONFIG = Path(__file__).parents[2] / ".streamlit" / "config.toml"


@dataclass(frozen=True)
class Launch:
    clinic: Clinic
    port: int | None = None
    """None takes the first free one from 8501."""
    open_browser: bool = False


def open_clinic(settings: Settings) -> Clinic:
    return Clinic.open(settings.data_dir.expanduser())


def serve(launch: Launch) -> None:
    with _only_server(launch.clinic):
        pass  # Refuses now, with a plain message, what would otherwise fail inside the server.
    options = dict(_options()) | ({} if launch.port is None else {"server.port": launch.port})
    st.App(main, **app_parts(launch)).run(config=options)


def apply_config() -> None:
    """Streamlit reads our configuration only if it was started in the project's folder."""
    for key, value in _options():
        if not key.startswith("server.") or key == "server.maxUploadSize":
            config.set_option(key, value)


def app_parts(launch: Launch) -> dict[str, Any]:
    clinic = launch.clinic
    link = None if clinic.is_demo else TokenLink(clinic.folder)

    @asynccontextmanager
    async def lifespan(_app: st.App) -> AsyncIterator[None]:
        # Streamlit would log an error's message, which may quote a patient. We log its place only.
        logging.getLogger("streamlit.error_util").disabled = True
        with _only_server(clinic), Jobs(clinic) as jobs:
            running.begin(clinic, jobs)
            _announce(launch, link)
            yield
        clinic.close()

    return {
        "lifespan": lifespan,
        "routes": ROUTES,
        "middleware": [Middleware(Guard, admission=link)],
        "on_script_error": show_error,
    }


@contextmanager
def _only_server(clinic: Clinic) -> Iterator[None]:
    try:
        held = FileLock(clinic.folder / "server.lock", mode=0o600).acquire(timeout=0)
    except Timeout:
        raise CogvoxError(
            "Cogvox is already running for this clinic. Use its link, or stop it first."
        ) from None
    with held:
        yield


def _announce(launch: Launch, link: TokenLink | None) -> None:
    address = f"http://127.0.0.1:{config.get_option('server.port')}/{link.query if link else ''}"
    what = "The Cogvox demo" if launch.clinic.is_demo else "Cogvox"
    print(f"{what} is running. Open this address, and press Ctrl+C here to stop:\n")
    print(f"    {address}\n", flush=True)
    if launch.open_browser:
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()


def _options(table: dict[str, Any] | None = None, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in (table or tomllib.loads(_CONFIG.read_text("utf-8"))).items():
        if isinstance(value, dict):
            yield from _options(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
