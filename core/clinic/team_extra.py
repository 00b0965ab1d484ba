"""Saying how to install what sign-in and PostgreSQL need."""

import sys
from importlib.metadata import requires
from importlib.util import find_spec

from core.errors import CogvoxError


def require_team_extra(module: str, purpose: str) -> None:
    if find_spec(module) is None:
        # The packages themselves, as Cogvox is on no index and its checkout may be gone.
        needs = (line.partition(";") for line in requires("cogvox") or ())
        packages = " ".join(f'"{name.strip()}"' for name, _, when in needs if "team" in when)
        raise CogvoxError(
            f"{purpose} needs Cogvox's team extra. Install it with:\n"
            f'    "{sys.executable}" -m pip install {packages}'
        )
