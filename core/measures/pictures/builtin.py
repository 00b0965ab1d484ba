"""The pictures that every clinic has."""

from dataclasses import dataclass
from importlib.resources import files

from core.measures.pictures.units import ContentUnit, parse_units


@dataclass(frozen=True)
class Picture:
    key: str
    name: str
    units: tuple[ContentUnit, ...]
    svg: str | None
    """None where the clinic shows its own printed card."""


def _text(name: str) -> str:
    return files("core.measures.pictures").joinpath(name).read_text("utf-8")


DEFAULT_PICTURE = "park"

PICTURES = {
    picture.key: picture
    for picture in (
        Picture(
            "park", "A windy day in the park", parse_units(_text("park.txt")), _text("park.svg")
        ),
        Picture(
            "cookie-theft",
            "Cookie Theft (your own printed card)",
            parse_units(_text("cookie-theft.txt")),
            None,
        ),
    )
}
