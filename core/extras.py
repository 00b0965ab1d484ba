"""Saying how to install an optional part."""

import sys
from importlib.metadata import requires
from importlib.util import find_spec

from core.errors import InputError


def require_extra(extra: str, module: str, purpose: str) -> None:
    if find_spec(module) is None:
        # The packages themselves, as Cogvox is on no index and its checkout may be gone.
        needs = (line.partition(";") for line in requires("cogvox") or ())
        packages = " ".join(f'"{name.strip()}"' for name, _, when in needs if extra in when)
        raise InputError(
            f"{purpose} needs Cogvox's {extra} extra. Install it with:\n"
            f'    "{sys.executable}" -m pip install {packages}'
        )
