"""The one check that every request passes: pages, sockets, audio and downloads alike."""

from typing import Protocol

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

_LOOPBACK_NAMES = ("127.0.0.1", "localhost", "::1")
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


class Admission(Protocol):
    def turn_away(self, connection: HTTPConnection) -> Response | None:
        """None admits the request; otherwise, what it gets instead."""


class Guard:
    def __init__(self, app: ASGIApp, admission: Admission | None) -> None:
        self._app = app
        self._admission = admission

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                if not scope["path"].startswith("/static/"):
                    headers["Cache-Control"] = "no-store"
            await send(message)

        refusal = self._refusal(HTTPConnection(scope))
        if refusal and scope["type"] == "websocket":
            await WebSocketClose(1008)(scope, receive, send)
        else:
            await (refusal or self._app)(scope, receive, send_with_headers)

    def _refusal(self, connection: HTTPConnection) -> Response | None:
        host = connection.headers.get("host", "")
        name = host.rsplit(":", 1)[0] if not host.endswith("]") else host
        peer = connection.client.host.removeprefix("::ffff:") if connection.client else ""
        if name.strip("[]").lower() not in _LOOPBACK_NAMES or peer not in _LOOPBACK_NAMES:
            return PlainTextResponse("Cogvox answers only on this computer's own address.", 400)
        if connection.headers.get("origin", f"http://{host}") != f"http://{host}":
            return PlainTextResponse("Cogvox answers only its own pages.", 403)
        if self._admission is None or connection.scope["path"] == "/_stcore/health":
            return None
        return self._admission.turn_away(connection)
