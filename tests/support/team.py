"""A shared server on loopback: a sign-in provider, and nginx as docs/deployment.md sets it up."""

import os
import re
import ssl
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass

import httpx

from tests.support.needs import ROOT, program
from tests.support.ports import free_port
from tests.support.provider import CLIENT_ID, CLIENT_SECRET, Provider, running_provider
from tests.support.server import Server, press, serve
from tests.support.waiting import wait_for

PEOPLE = {
    "ada": {"name": "Ada Admin", "email": "Ada@clinic.example", "email_verified": True},
    "cleo": {"name": "Cleo Clinician", "email": "cleo@clinic.example", "email_verified": True},
    "Subject-7": {},
    "stranger": {"email": "stranger@clinic.example", "email_verified": True},
    "unverified": {"email": "ada@clinic.example", "email_verified": False},
}


@dataclass(frozen=True)
class Team:
    server: Server
    provider: Provider
    trust: ssl.SSLContext

    @property
    def origin(self):
        return self.server.origin

    def client(self, **options):
        return httpx.Client(base_url=self.origin, verify=self.trust, timeout=60, **options)

    def callback_for(self, client, subject, **start):
        """Where the provider sends a browser back to, once `subject` has signed in there."""
        provider = client.get("/session/start", params=start).headers["location"]
        return client.post(provider, data={"sub": subject}).headers["location"]

    def signed_in(self, subject):
        client = self.client()
        client.get(self.callback_for(client, subject))
        return client


def sign_in(page, subject, link="Sign in"):
    page.get_by_role("link", name=link).click()
    choose_account(page, subject)


def choose_account(page, subject):
    press(page, subject)
    page.wait_for_url(re.compile("^https:"))


@contextmanager
def team_server(clinic_folder, proxy_folder, *arguments, **settings):
    port, public_port = free_port(), free_port()
    with running_provider(PEOPLE) as provider:
        settings = {
            "public_url": f"https://127.0.0.1:{public_port}",
            "oidc_issuer": provider.issuer,
            "oidc_client_id": CLIENT_ID,
            "oidc_client_secret": CLIENT_SECRET,
            "administrators": "ada@Clinic.example",
            "clinicians": "cleo@clinic.example, Subject-7",
        } | settings
        env = {f"COGVOX_{name.upper()}": str(value) for name, value in settings.items() if value}
        with (
            _nginx(proxy_folder, public_port, port) as trust,
            serve(clinic_folder, *arguments, port=port, env=os.environ | env) as server,
        ):
            yield Team(server, provider, trust)


@contextmanager
def _nginx(folder, public_port, port):
    certificate = folder / "certificate.pem"
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    files = ["-keyout", folder / "key.pem", "-out", certificate]
    command = [program("openssl"), *request.split(), "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*command, *files], check=True, capture_output=True)
    manual = (ROOT / "docs" / "deployment.md").read_text("utf-8")
    site = re.search(r"```nginx\n(.*?)```", manual, re.DOTALL)[1]
    site = site.replace("listen 443", f"listen 127.0.0.1:{public_port}")
    site = site.replace(":8501", f":{port}").replace("/etc/cogvox", str(folder))
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"daemon off; pid {folder}/pid; events {{}} http {{ access_log off; {scratch} {site} }}"
    )
    command = [program("nginx"), "-c", folder / "nginx.conf", "-e", folder / "errors"]
    with subprocess.Popen(command) as nginx:
        try:
            wait_for((folder / "pid").exists)
            yield ssl.create_default_context(cafile=certificate)
        finally:
            nginx.terminate()
