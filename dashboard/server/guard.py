"""The first check that every request passes: pages, sockets, audio and downloads alike."""

from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from dashboard.server.team import is_loopback

POLICY_VIOLATION = 1008
_HEALTH = "/_stcore/health"
_HEADERS = {
    # Whatever text a user types, the browser fetches nothing from anywhere else.
    "Content-Security-Policy": (
        "default-src 'self' blob: data:; "
        "script-src 'self' blob: 'unsafe-inline' 'wasm-unsafe-eval'; "
        "style-src 'self' 'unsafe-inline'; object-src 'none'; base-uri 'self'; "
        "form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """Answers at `origin` alone or, without one, to this computer alone."""

    def __init__(self, app: ASGIApp, origin: str | None) -> None:
        self._app, self._origin = app, origin
        self._headers = _HEADERS | (
            {"Strict-Transport-Security": "max-age=31536000"} if origin else {}
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(self._headers)
                if message["status"] >= 400 or not scope["path"].startswith("/static/"):
                    headers["Cache-Control"] = "no-store"
            await send(message)

        refusal = self._refusal(HTTPConnection(scope))
        await (instead(refusal, scope) if refusal else self._app)(scope, receive, send_with_headers)

    def _refusal(self, connection: HTTPConnection) -> Response | None:
        host = connection.headers.get("host", "")
        if self._origin and host != urlsplit(self._origin).netloc:
            return PlainTextResponse(f"Cogvox answers only at {self._origin}.", 400)
        if not self._origin:
            name = host if host.endswith("]") else host.rsplit(":", 1)[0]
            if not (
                is_loopback(name) and connection.client and is_loopback(connection.client.host)
            ):
                return PlainTextResponse("Cogvox answers only on this computer's own address.", 400)
        own = self._origin or f"http://{host}"
        if connection.headers.get("origin", own) != own:
            return PlainTextResponse("Cogvox answers only its own pages.", 403)
        return None


def is_open_to_all(scope: Scope) -> bool:
    return bool(scope["type"] == "lifespan" or scope["path"] == _HEALTH)


def instead(response: Response, scope: Scope) -> ASGIApp:
    """A socket can't be given a page, so it is closed."""
    return WebSocketClose(POLICY_VIOLATION) if scope["type"] == "websocket" else response
