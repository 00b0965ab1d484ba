"""The throwaway clinic of `cogvox demo`."""

from pathlib import Path

from core.clinic.clinic import Clinic


def open_demo(folder: Path) -> Clinic:
    return Clinic.open(folder, is_demo=True)
