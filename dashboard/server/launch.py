"""Putting the app together, and running it."""

import asyncio
import gc
import logging
import secrets
import socket
import threading
import tomllib
import webbrowser
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.middleware import Middleware
from streamlit import config

from core.clinic.clinic import Clinic
from core.clinic.folder import only_server
from core.clinic.jobs import Jobs
from core.clinic.upkeep import catch_up
from core.errors import InputError
from core.faults import keep_messages_out_of_logs
from core.settings import Settings
from dashboard import running
from dashboard.main import main, show_error
from dashboard.server.guard import Guard
from dashboard.server.routes import ROUTES
from dashboard.server.sessions import SESSION_HEADER, Sessions
from dashboard.server.team import Team, read_team
from dashboard.server.token_link import TokenLink, browser_key

LOOPBACK = "127.0.0.1"

_CONFIG = Path(__file__).parents[2] / ".streamlit" / "config.toml"
_UPKEEP_EVERY_S = 30


@dataclass(frozen=True)
class Launch:
    clinic: Clinic
    team: Team | None = None
    host: str = LOOPBACK


def real_clinic(settings: Settings, host: str = LOOPBACK) -> Launch:
    team = read_team(settings, host)
    return Launch(Clinic.open(settings.data_dir, settings.database), team, host)


def require_startable(launch: Launch) -> None:
    """Refuse now, with a plain message, what would otherwise fail inside the server."""
    with only_server(launch.clinic.folder):
        _require_own_address(launch.host)


def serve(launch: Launch, port: int | None, *, open_browser: bool) -> None:
    """Without a port, on the first free one from 8501."""
    require_startable(launch)
    options = dict(_options()) | {"server.address": launch.host}
    # A proxy looks for a team's server at one port, so that must not wander.
    if port is not None or launch.team:
        options["server.port"] = 8501 if port is None else port
    st.App(main, **app_parts(launch, open_browser=open_browser)).run(config=options)


def apply_config() -> None:
    """Streamlit reads our configuration only if it was started in the project's folder."""
    for key, value in _options():
        if not key.startswith("server.") or key == "server.maxUploadSize":
            config.set_option(key, value)


def app_parts(launch: Launch, *, open_browser: bool = False) -> dict[str, Any]:
    clinic, team = launch.clinic, launch.team
    middleware = [Middleware(Guard, team.origin if team else None)]
    sessions, query = None, ""
    if team:
        from dashboard.server.members_only import MembersOnly  # Needs the team extra.

        sessions = Sessions(clinic, team.idle_s)
        middleware.append(Middleware(MembersOnly, team, sessions))
    elif not clinic.is_demo:
        token = secrets.token_urlsafe(24)
        query = f"?token={token}"
        middleware.append(Middleware(TokenLink, token, browser_key(clinic.folder)))

    @asynccontextmanager
    async def lifespan(_app: st.App) -> AsyncIterator[None]:
        keep_messages_out_of_logs()
        # A long history makes many objects, and at the usual threshold each page would stop for
        # a full collection.
        gc.set_threshold(50_000)
        logging.getLogger("streamlit.error_util").disabled = True  # `show_error` logs these.
        if team:
            config.set_option("server.trustedUserHeaders", {SESSION_HEADER: "session"})
        with only_server(clinic.folder), Jobs(clinic) as jobs:
            running.begin(clinic, jobs, sessions)
            upkeep = asyncio.create_task(_keep_up(clinic, sessions))
            _announce(launch, query, open_browser)
            yield
            upkeep.cancel()
        catch_up(clinic)
        clinic.close()

    return {
        "lifespan": lifespan,
        "routes": ROUTES,
        "middleware": middleware,
        "on_script_error": show_error,
    }


async def _keep_up(clinic: Clinic, sessions: Sessions | None) -> None:
    while True:
        await asyncio.to_thread(catch_up, clinic)
        if sessions:
            await asyncio.to_thread(sessions.forget_expired)
        await asyncio.sleep(_UPKEEP_EVERY_S)


def _require_own_address(host: str) -> None:
    try:
        with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET) as trial:
            trial.bind((host, 0))
    except OSError as error:
        raise InputError(
            f"Cogvox can't listen on {host} ({error.strerror}). Give --host one of this "
            "computer's own addresses."
        ) from None


def _announce(launch: Launch, query: str, open_browser: bool) -> None:
    host = f"[{launch.host}]" if ":" in launch.host else launch.host
    own = f"http://{host}:{config.get_option('server.port')}"
    address = f"{launch.team.origin if launch.team else own}/{query}"
    what = "The Cogvox demo" if launch.clinic.is_demo else "Cogvox"
    where = f" at {own}, for your proxy to reach" if launch.team else ""
    print(f"{what} is running{where}. Open this address, and press Ctrl+C here to stop:\n")
    print(f"    {address}\n", flush=True)
    if open_browser and not launch.team:
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()


def _options(table: dict[str, Any] | None = None, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in (table or tomllib.loads(_CONFIG.read_text("utf-8"))).items():
        if isinstance(value, dict):
            yield from _options(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
