"""`cogvox serve` and `cogvox demo`."""

import signal
import sys
import tempfile
from pathlib import Path
from typing import Annotated

import typer

COMMAND_LINE = "Command line"
"""Who the audit log says did what a command does."""

Port = Annotated[
    int | None, typer.Option(min=0, max=65535, help="By default, the first free one from 8501.")
]
NoBrowser = Annotated[bool, typer.Option("--no-browser", help="Only print the address.")]
DataDir = Annotated[
    Path | None, typer.Option(help="The clinic's folder. By default, in your user data folder.")
]


def serve(
    port: Port = None,
    no_browser: NoBrowser = False,
    data_dir: DataDir = None,
    host: Annotated[
        str, typer.Option(help="Where to listen. Beyond this computer, sign-in must be set up.")
    ] = "127.0.0.1",
    model: Annotated[
        Path | None, typer.Option(help="Activate the model in this folder or zip file.")
    ] = None,
) -> None:
    """Open the dashboard of a real clinic."""
    from cli.terminal import say
    from core.clinic.models import install
    from core.learning.shipped import open_model
    from core.settings import read_settings
    from dashboard.server import launch

    served = launch.real_clinic(read_settings(data_dir), host)
    if model:
        launch.require_startable(served)
        opened = open_model(model)
        install(served.clinic.acting_as(COMMAND_LINE), opened)
        say(f"Activated model {opened.card.id}.", *opened.card.caveats, "", stderr=True)
    launch.serve(served, port, open_browser=not no_browser)


def demo(port: Port = None, no_browser: NoBrowser = False) -> None:
    """Open a throwaway clinic of synthetic patients."""
    from core.clinic.demo import open_demo
    from dashboard.server import launch

    # Ending by exception lets the folder be removed, so that nothing entered is kept.
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda *_: sys.exit())
    with tempfile.TemporaryDirectory(prefix="cogvox-demo-", ignore_cleanup_errors=True) as folder:
        launch.serve(launch.Launch(open_demo(Path(folder))), port, open_browser=not no_browser)
