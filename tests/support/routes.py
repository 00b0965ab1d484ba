"""Every address that the server answers, Streamlit's own included, so that none is forgotten."""

import re
from unittest.mock import MagicMock

from starlette.routing import Mount, Route
from streamlit.web.server.starlette.starlette_app import create_streamlit_routes
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from dashboard.navigation import Page
from dashboard.server.routes import ROUTES

HEALTH = "/_stcore/health"


def every_request(record_id):
    """(method, path) pairs, with `record_id` wherever a path takes a name."""
    requests = {("GET", "/"), *(("GET", f"/{page.address}") for page in Page)}
    for route in (*ROUTES, *create_streamlit_routes(MagicMock())):
        path = re.sub(r"{.*?}", record_id, route.path)
        if isinstance(route, Route):
            requests |= {(method, path) for method in route.methods or ["GET"]}
        elif isinstance(route, Mount):
            requests.add(("GET", f"{path}/index.html"))
    assert {("GET", f"/media/{record_id}"), ("POST", "/api/takes")} < requests
    return sorted(request for request in requests if request[1] != HEALTH)


def statuses(client, record_id, **headers):
    requests, headers = every_request(record_id), headers | {"Connection": "close"}
    return {client.request(*request, headers=headers).status_code for request in requests}


def page_socket(client, trust=None, **headers):
    """The socket that draws the pages, opened as `client`."""
    cookies = "; ".join(f"{cookie.name}={cookie.value}" for cookie in client.cookies.jar)
    address = str(client.base_url.join("/_stcore/stream")).replace("http", "ws", 1)
    return connect(address, ssl=trust, additional_headers={"Cookie": cookies} | headers, proxy=None)


def socket_opens(client, trust=None, **headers):
    try:
        with page_socket(client, trust, **headers):
            return True
    except InvalidStatus:
        return False
