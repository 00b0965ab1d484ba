"""Admitting only the browsers that opened the link which `cogvox serve` printed."""

import hashlib
import secrets
from pathlib import Path

from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, RedirectResponse, Response

_LOCKED = """<!doctype html><html lang="en"><title>Cogvox</title>
<body style="font: 1.1rem/1.5 system-ui; max-width: 34rem; margin: 15vh auto; padding: 1rem">
<h1>Cogvox is locked</h1>
<p>Open the link that <code>cogvox serve</code> printed when it started. If it is lost, stop Cogvox
and start it again for a new one.</p>"""


class TokenLink:
    """Each start has a new link. An open browser stays admitted, so a restart can't cost a take."""

    def __init__(self, folder: Path) -> None:
        self._token = secrets.token_urlsafe(24)
        key_file = folder / "browser.key"
        key_file.touch(mode=0o600)
        if not key_file.stat().st_size:
            key_file.write_text(secrets.token_urlsafe(32), "ascii")
        self._key = key_file.read_text("ascii")
        # Cookies are shared between ports, so each clinic needs its own name.
        self._cookie = f"cogvox-{hashlib.sha256(self._key.encode()).hexdigest()[:8]}"

    @property
    def query(self) -> str:
        return f"?token={self._token}"

    def turn_away(self, connection: HTTPConnection) -> Response | None:
        if _same(connection.query_params.get("token"), self._token):
            response = RedirectResponse("/", 303)
            response.set_cookie(self._cookie, self._key, httponly=True, samesite="lax")
            return response
        if _same(connection.cookies.get(self._cookie), self._key):
            return None
        return HTMLResponse(_LOCKED, 401)


def _same(given: str | None, secret: str) -> bool:
    return secrets.compare_digest((given or "").encode(), secret.encode())
