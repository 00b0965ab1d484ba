"""Admitting only those who are signed in, and only for as long as they are."""

import asyncio
from contextlib import suppress

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from dashboard.server.guard import POLICY_VIOLATION, instead, is_open_to_all
from dashboard.server.sessions import SESSION_HEADER, Sessions, request_session
from dashboard.server.sign_in import PREFIX, SignIn, cookie_session, signed_out
from dashboard.server.team import Team

_LOOK_EVERY_S = 1


class MembersOnly:
    def __init__(self, app: ASGIApp, team: Team, sessions: Sessions) -> None:
        self._app, self._sessions = app, sessions
        self._sign_in = SignIn(team, sessions).app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if is_open_to_all(scope):
            return await self._app(scope, receive, send)
        if scope["path"].startswith(PREFIX):
            return await self._sign_in(scope, receive, send)
        connection = HTTPConnection(scope)
        session = self._sessions.find(cookie_session(connection))
        if session is None:
            return await instead(signed_out(connection), scope)(scope, receive, send)
        # A recording is activity, with nobody touching the keys. A page that polls is not.
        if scope["path"].startswith("/api/takes"):
            session.note_activity()
        request_session.set(session.id)
        if scope["type"] == "websocket":
            return await self._socket(session.id, scope, receive, send)
        return await self._app(scope, receive, send)

    async def _socket(self, session_id: str, scope: Scope, receive: Receive, send: Send) -> None:
        """Nothing passes either way once the session has ended."""

        async def receive_until_ended() -> Message:
            while self._sessions.find(session_id):
                with suppress(TimeoutError):
                    async with asyncio.timeout(_LOOK_EVERY_S):
                        message = await receive()
                    if message["type"] != "websocket.receive" or self._sessions.find(session_id):
                        return message
            with suppress(OSError):  # The browser has gone already.
                await send({"type": "websocket.close", "code": POLICY_VIOLATION})
            return {"type": "websocket.disconnect", "code": POLICY_VIOLATION}

        async def send_until_ended(message: Message) -> None:
            if message["type"] != "websocket.send" or self._sessions.find(session_id):
                await send(message)

        MutableHeaders(scope=scope)[SESSION_HEADER] = session_id
        await self._app(scope, receive_until_ended, send_until_ended)
