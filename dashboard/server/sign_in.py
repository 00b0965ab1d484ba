"""Signing in through the clinic's OpenID Connect provider, and out again."""

import logging
import re
import secrets
from typing import Any
from urllib.parse import urlencode

from authlib.integrations.starlette_client import OAuth, OAuthError
from httpx2 import HTTPError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.middleware.sessions import SessionMiddleware
from starlette.requests import HTTPConnection, Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from dashboard.server.notice import notice
from dashboard.server.sessions import Sessions, session_id
from dashboard.server.team import Team, name_of, verified_email

PREFIX = "/session/"
COOKIE = "__Host-cogvox"

_COOKIE_FLAGS: dict[str, Any] = {"secure": True, "httponly": True, "samesite": "lax"}
_SIGN_IN_WITHIN_S = 600
_OWN_PAGE = re.compile(r"/[a-z-]*(\?[\w=&-]{0,300})?", re.ASCII)
# ValueError and RuntimeError: the address answers, but not as a provider would.
_PROVIDER_FAULTS = (HTTPError, ValueError, RuntimeError)


class SignIn:
    def __init__(self, team: Team, sessions: Sessions) -> None:
        self._team, self._sessions = team, sessions
        self._provider = OAuth().register(
            "provider",
            client_id=team.client_id,
            client_secret=team.client_secret,
            server_metadata_url=f"{team.issuer}/.well-known/openid-configuration",
            client_kwargs={
                "scope": "openid email profile",
                "code_challenge_method": "S256",
                "timeout": 15,
            },
        )
        under_way = Middleware(
            SessionMiddleware,
            secret_key=secrets.token_urlsafe(32),
            session_cookie=f"{COOKIE}-sign-in",
            max_age=_SIGN_IN_WITHIN_S,
            https_only=True,
        )
        routes = [
            Route(f"{PREFIX}start", self._start, middleware=[under_way]),
            Route(f"{PREFIX}callback", self._callback, middleware=[under_way]),
            Route(f"{PREFIX}state", self._state, methods=["GET", "POST"]),
            Route(f"{PREFIX}end", self._end, methods=["POST"]),
        ]
        self.app = Starlette(routes=routes)

    async def _start(self, request: Request) -> Response:
        wanted = request.query_params.get("next", "")
        request.session["next"] = wanted if _OWN_PAGE.fullmatch(wanted) else "/"
        callback = f"{self._team.origin}{PREFIX}callback"
        try:
            # Unless asked to, the provider would let whoever sits down next straight back in.
            sent: Response = await self._provider.authorize_redirect(
                request, callback, prompt="login"
            )
        except (OAuthError, *_PROVIDER_FAULTS) as error:
            return _unreachable(error)
        return sent

    async def _callback(self, request: Request) -> Response:
        try:
            claims = await self._claims(request)
        except OAuthError as error:
            logging.getLogger("cogvox").warning("A sign-in failed: %.60r", error.error)
            text = "It was cancelled, took too long, or was not confirmed by the provider."
            return notice(401, "The sign-in did not complete", text, f"{PREFIX}start")
        except _PROVIDER_FAULTS as error:
            return _unreachable(error)
        await run_in_threadpool(self._sessions.end, cookie_session(request))
        member = self._team.member(claims)
        if member is None:
            await run_in_threadpool(self._sessions.refuse, name_of(claims))
            text = f"Ask an administrator to list you as {verified_email(claims) or claims['sub']}"
            return notice(403, "You are not on this clinic's list", text, f"{PREFIX}start")
        response = RedirectResponse(request.session.pop("next", "/"), 303)
        secret = await run_in_threadpool(self._sessions.begin, member)
        response.set_cookie(COOKIE, secret, **_COOKIE_FLAGS)
        return response

    async def _claims(self, request: Request) -> dict[str, Any]:
        token = await self._provider.authorize_access_token(request)
        if "id_token" not in token:  # Then nothing has been verified.
            raise OAuthError("missing_id_token")
        claims = dict(token["userinfo"])
        if "email" not in claims and "userinfo_endpoint" in self._provider.server_metadata:
            claims |= await self._provider.userinfo(token=token)
        return claims

    async def _state(self, request: Request) -> Response:
        """The page asks how long is left and, by POST, says that somebody is using it."""
        session = self._sessions.find(cookie_session(request))
        if session is None:
            return Response(status_code=401)
        if request.method == "POST":
            session.note_activity()
        return JSONResponse({"left_s": session.left_s})

    def _end(self, request: Request) -> Response:
        self._sessions.end(cookie_session(request))
        response = Response(status_code=204)
        response.delete_cookie(COOKIE, **_COOKIE_FLAGS)
        return response


def cookie_session(connection: HTTPConnection) -> str:
    return session_id(connection.cookies.get(COOKIE, ""))


def signed_out(connection: HTTPConnection) -> Response:
    page = f"{connection.url.path}?{connection.url.query}".rstrip("?")
    text = "You are signed out. Sign in with your clinic account."
    return notice(401, "Cogvox", text, f"{PREFIX}start?{urlencode({'next': page})}")


def _unreachable(error: Exception) -> Response:
    logging.getLogger("cogvox").error(
        "The sign-in provider gave no usable answer (%s). Check COGVOX_OIDC_ISSUER.",
        type(error).__name__,
    )
    text = "Try again in a moment. If it lasts, tell an administrator."
    return notice(503, "The sign-in provider can't be reached", text, f"{PREFIX}start")
