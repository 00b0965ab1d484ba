"""The pictures that a patient can describe: those that ship, and the clinic's own."""

import io

from PIL import Image, ImageOps
from sqlalchemy import select
from sqlalchemy.orm import Session

from core.clinic.clinic import Clinic, find
from core.clinic.schema import OwnPicture
from core.clinic.text import one_line
from core.clinic.vocabulary import Action
from core.errors import InputError
from core.measures.pictures.builtin import PICTURES
from core.measures.pictures.units import ContentUnit, parse_units

_LARGEST_SIDE_PX = 2000


def picture_names(clinic: Clinic) -> dict[str, str]:
    """By the key that a recording stores."""
    with clinic.reading() as session:
        own = session.scalars(select(OwnPicture).order_by(OwnPicture.name))
        return {key: each.name for key, each in PICTURES.items()} | {p.id: p.name for p in own}


def content_units(session: Session, key: str | None) -> tuple[ContentUnit, ...]:
    if key is None:
        return ()
    return PICTURES[key].units if key in PICTURES else find(session, OwnPicture, key).units


def picture_image(clinic: Clinic, key: str) -> tuple[bytes, str] | None:
    """The image and its media type; None for a picture that the clinic holds as a printed card."""
    if key in PICTURES:
        svg = PICTURES[key].svg
        return (svg.encode(), "image/svg+xml") if svg else None
    with clinic.reading() as session:
        png = find(session, OwnPicture, key).png
    return (png, "image/png") if png else None


def add_picture(clinic: Clinic, name: str, units_text: str, image: bytes | None) -> str:
    picture = OwnPicture(
        name=one_line(name, "picture's name"),
        units=parse_units(units_text),
        png=_as_png(image) if image else None,
    )
    if picture.name in picture_names(clinic).values():
        raise InputError("A picture already has this name. Choose another.")
    with clinic.writing() as session:
        session.add(picture)
        clinic.audit(session, Action.CREATED, "picture", None)
    return picture.id


def _as_png(content: bytes) -> bytes:
    png = io.BytesIO()
    try:
        with Image.open(io.BytesIO(content), formats=["JPEG", "PNG", "WEBP"]) as image:
            image.thumbnail((_LARGEST_SIDE_PX, _LARGEST_SIDE_PX))
            ImageOps.exif_transpose(image).convert("RGBA").save(png, "PNG")
    except (OSError, Image.DecompressionBombError) as error:
        raise InputError("The picture can't be read. Use a PNG, JPEG or WebP file.") from error
    return png.getvalue()
