"""Admitting only the browsers that opened the link which `cogvox serve` printed."""

import hashlib
import secrets
from pathlib import Path

from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from core.clinic.database import storage_errors
from dashboard.server.guard import instead, is_open_to_all
from dashboard.server.notice import notice

_LOCKED = (
    "Open the link that Cogvox printed when it started. If it is lost, stop Cogvox and start it "
    "again for a new one."
)


class TokenLink:
    """Each start has a new link. An open browser stays admitted, so a restart can't cost a take."""

    def __init__(self, app: ASGIApp, token: str, key: str) -> None:
        self._app, self._token, self._key = app, token, key
        # Cookies are shared between ports, so each clinic needs its own name.
        self._cookie = f"cogvox-{hashlib.sha256(key.encode()).hexdigest()[:8]}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = None if is_open_to_all(scope) else self._turn_away(HTTPConnection(scope))
        await (instead(answer, scope) if answer else self._app)(scope, receive, send)

    def _turn_away(self, connection: HTTPConnection) -> Response | None:
        if _same(connection.query_params.get("token"), self._token):
            response = RedirectResponse("/", 303)
            response.set_cookie(self._cookie, self._key, httponly=True, samesite="lax")
            return response
        if _same(connection.cookies.get(self._cookie), self._key):
            return None
        return notice(401, "Cogvox is locked", _LOCKED)


def browser_key(folder: Path) -> str:
    """What an admitted browser holds."""
    file = folder / "browser.key"
    with storage_errors():
        file.touch(mode=0o600)
        if not file.stat().st_size:
            file.write_text(secrets.token_urlsafe(32), "ascii")
        return file.read_text("ascii")


def _same(given: str | None, secret: str) -> bool:
    return secrets.compare_digest((given or "").encode(), secret.encode())
