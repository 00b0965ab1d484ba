"""Saying how to install an optional part."""

import platform
import re
import shlex
import sys
from importlib.metadata import requires
from importlib.util import find_spec
from pathlib import Path

from core.errors import InputError


def require_extra(extra: str, module: str, purpose: str) -> None:
    if find_spec(module) is None:
        # The packages themselves, as Cogvox is on no index and its checkout may be gone.
        needs = (line.partition(";") for line in requires("cogvox") or ())
        packages = " ".join(f'"{name.strip()}"' for name, _, when in needs if extra in when)
        raise InputError(
            f"{purpose} needs Cogvox's {extra} extra. Install it with:\n"
            f"    {_install_command(packages)}"
        )


def _install_command(packages: str) -> str:
    if Path(sys.prefix, "pipx_metadata.json").exists():
        return f"pipx inject {Path(sys.prefix).name} {packages}"
    arguments = f"-m pip install {packages}"
    if platform.system() != "Windows":
        return f"{shlex.quote(sys.executable)} {arguments}"
    if re.fullmatch(r"[\w.:\\-]+", sys.executable):
        return f"{sys.executable} {arguments}"
    # PowerShell runs a quoted path only after "&", which the Command Prompt refuses.
    quoted = f'"{sys.executable}" {arguments}'
    return f"& {quoted}\nor, in the Command Prompt:\n    {quoted}"
