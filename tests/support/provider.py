"""A small OpenID Connect provider on loopback: the code flow with PKCE, and signed ID tokens.

`oidc-provider-mock` 0.3.4 fails under Authlib 1.10, and its page loads a stylesheet from the web.
"""

import base64
import hashlib
import secrets
import threading
import time
from contextlib import contextmanager
from urllib.parse import urlencode

import uvicorn
from joserfc import jwt
from joserfc.jwk import ECKey, KeySet
from starlette.applications import Starlette
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse
from starlette.routing import Route

from tests.support.ports import free_port
from tests.support.waiting import wait_for

CLIENT_ID, CLIENT_SECRET = "cogvox", "made-up-for-tests"


def new_key():
    return ECKey.generate_key("P-256", {"kid": "only"})


class Provider:
    def __init__(self, issuer, people):
        self.issuer, self.people = issuer, people
        self.key = self.signing_key = new_key()
        self.wrong_claims = {}
        self._codes, self._tokens = {}, {}

    def discovery(self, _request):
        paths = {
            "authorization_endpoint": "authorize",
            "token_endpoint": "token",
            "userinfo_endpoint": "userinfo",
            "jwks_uri": "keys",
        }
        about = {"issuer": self.issuer, "id_token_signing_alg_values_supported": ["ES256"]}
        return JSONResponse(about | {key: f"{self.issuer}/{path}" for key, path in paths.items()})

    def keys(self, _request):
        return JSONResponse(KeySet([self.key]).as_dict(private=False))

    async def authorize(self, request):
        if request.method == "GET":
            buttons = (f'<button name="sub" value="{sub}">{sub}</button>' for sub in self.people)
            return HTMLResponse(f'<form method="post">{"".join(buttons)}</form>')
        asked, code = request.query_params, secrets.token_hex()
        self._codes[code] = asked, (await request.form())["sub"]
        answer = urlencode({"code": code, "state": asked["state"]})
        return RedirectResponse(f"{asked['redirect_uri']}?{answer}", 303)

    async def token(self, request):
        form = await request.form()
        asked, subject = self._codes.pop(form["code"])
        client = base64.b64decode(request.headers["authorization"].removeprefix("Basic "))
        proof = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest())
        assert client.decode() == f"{CLIENT_ID}:{CLIENT_SECRET}"
        assert proof.decode().rstrip("=") == asked["code_challenge"]
        assert form["redirect_uri"] == asked["redirect_uri"]
        now, access = int(time.time()), secrets.token_hex()
        self._tokens[access] = subject
        claims = {"iss": self.issuer, "sub": subject, "aud": CLIENT_ID, "nonce": asked["nonce"]}
        claims |= {"iat": now, "exp": now + 300, "auth_time": now} | self.wrong_claims
        signed = jwt.encode({"alg": "ES256", "kid": "only"}, claims, self.signing_key)
        return JSONResponse({"access_token": access, "token_type": "Bearer", "id_token": signed})

    def userinfo(self, request):
        subject = self._tokens[request.headers["authorization"].removeprefix("Bearer ")]
        return JSONResponse({"sub": subject} | self.people[subject])


@contextmanager
def running_provider(people):
    port = free_port()
    provider = Provider(f"http://127.0.0.1:{port}", people)
    routes = [
        Route("/.well-known/openid-configuration", provider.discovery),
        Route("/keys", provider.keys),
        Route("/authorize", provider.authorize, methods=["GET", "POST"]),
        Route("/token", provider.token, methods=["POST"]),
        Route("/userinfo", provider.userinfo),
    ]
    server = uvicorn.Server(uvicorn.Config(Starlette(routes=routes), port=port, log_config=None))
    (thread := threading.Thread(target=server.run, daemon=True)).start()
    try:
        wait_for(lambda: server.started)
        yield provider
    finally:
        server.should_exit = True
        thread.join()
