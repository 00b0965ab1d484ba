"""The small parts that FHIR resources are built from."""

from typing import Any
from uuid import UUID, uuid5

Json = dict[str, Any]

LOINC = "http://loinc.org"
TERMINOLOGY = "http://terminology.hl7.org/CodeSystem"
OWN_CODES = "urn:cogvox:codes"
"""For what has no LOINC code. A measure's code is its key in the catalogue."""

_UCUM = {
    "": "1",
    "%": "%",
    "s": "s",
    "\u00b5s": "us",
    "Hz": "Hz",
    "dB": "dB",
    "Zipf": "{Zipf}",
    "points": "{score}",
    "words": "{words}",
    "per min": "/min",
    "words/min": "{words}/min",
    "syllables/s": "{syllables}/s",
    "per 100 words": "/100{words}",
}


def resource_id(owner_id: str, name: str) -> str:
    """The same in every export, so that a receiver can tell an update from a new resource."""
    return str(uuid5(UUID(owner_id), name))


def reference(resource: Json) -> Json:
    return {"reference": f"urn:uuid:{resource['id']}"}


def concept(system: str, code: str, text: str) -> Json:
    return {"coding": [{"system": system, "code": code}], "text": text}


def quantity(value: float, unit: str = "") -> Json:
    coded = {"value": value, "system": "http://unitsofmeasure.org", "code": _UCUM[unit]}
    return filled(coded | {"unit": unit})


def filled(element: Json) -> Json:
    """FHIR allows no null, empty text or empty list."""
    return {key: value for key, value in element.items() if value not in (None, "", [])}


def notes(*texts: str | None) -> list[Json]:
    return [{"text": text} for text in texts if text]
