"""The settings of a shared server: its address, its sign-in provider, and who may come in."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from ipaddress import ip_address
from typing import Any

from pydantic import HttpUrl, ValidationError

from core.errors import InputError
from core.extras import require_extra
from core.settings import Settings

_NEEDED = ("public_url", "oidc_issuer", "oidc_client_id", "oidc_client_secret", "administrators")
_LONGEST_NAME = 80


@dataclass(frozen=True)
class Member:
    name: str
    is_administrator: bool


@dataclass(frozen=True)
class Team:
    origin: str
    issuer: str
    client_id: str
    client_secret: str = field(repr=False)
    clinicians: frozenset[str]
    administrators: frozenset[str]
    idle_s: float

    def member(self, claims: Mapping[str, Any]) -> Member | None:
        """Who the provider says this is, if they are listed."""
        known_as = {claims["sub"], verified_email(claims)}
        if known_as & (self.administrators | self.clinicians):
            return Member(name_of(claims), bool(known_as & self.administrators))
        return None


def verified_email(claims: Mapping[str, Any]) -> str | None:
    """Some providers let people type any address, so only a verified one counts."""
    verified = claims.get("email_verified") in (True, "true")
    return str(claims["email"]).lower() if verified and claims.get("email") else None


def name_of(claims: Mapping[str, Any]) -> str:
    """With the account, as people can share a name, or choose their own."""
    account, name = _tidy(verified_email(claims) or claims["sub"]), _tidy(claims.get("name") or "")
    return f"{name} ({account})" if name else account


def read_team(settings: Settings, host: str) -> Team | None:
    """None for a clinic on one computer. Half a set-up is refused, and never served unlocked."""
    missing = [f"COGVOX_{name.upper()}" for name in _NEEDED if not getattr(settings, name)]
    if len(missing) == len(_NEEDED) and not settings.clinicians and is_loopback(host):
        return None
    if missing:
        raise InputError(
            "Cogvox serves other computers only with sign-in and an HTTPS address. "
            f"Set {', '.join(missing)}, as docs/deployment.md describes."
        )
    assert settings.public_url and settings.oidc_issuer
    assert settings.oidc_client_id and settings.oidc_client_secret
    public, issuer = _parsed(settings.public_url), _parsed(settings.oidc_issuer)
    if not public or public.scheme != "https" or public.path != "/":
        raise InputError(
            "COGVOX_PUBLIC_URL must be an HTTPS address without a path, such as "
            "https://cogvox.example.org. Browsers allow the microphone only over HTTPS."
        )
    if not issuer or not (issuer.scheme == "https" or is_loopback(issuer.host or "")):
        raise InputError("COGVOX_OIDC_ISSUER must be the HTTPS address of your sign-in provider.")
    if not _listed(settings.administrators):
        raise InputError("COGVOX_ADMINISTRATORS names nobody. List at least one person.")
    require_extra("team", "authlib", "Sign-in")
    return Team(
        str(public).rstrip("/"),
        settings.oidc_issuer.strip().rstrip("/"),
        settings.oidc_client_id,
        settings.oidc_client_secret.get_secret_value(),
        _listed(settings.clinicians),
        _listed(settings.administrators),
        60 * settings.idle_minutes,
    )


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host.strip("[]").removeprefix("::ffff:")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _parsed(address: str) -> HttpUrl | None:
    try:
        url = HttpUrl(address)
    except ValidationError:
        return None
    return None if url.username or url.query or url.fragment else url


def _listed(people: str) -> frozenset[str]:
    # Case matters in a subject identifier, and not in an email address.
    return frozenset(p.lower() if "@" in p else p for p in re.findall(r"[^,;\s]+", people))


def _tidy(claim: object) -> str:
    return "".join(filter(str.isprintable, " ".join(str(claim).split())))[:_LONGEST_NAME]
