"""Telling the patient from the others by the names that a transcript gives its speakers."""

import re
from collections.abc import Mapping

_PATIENT = re.compile(
    r"\b(par\d*|pat|pt|p|patient|participant|subject|client|interviewee|target.(child|adult))\b",
    re.IGNORECASE,
)
_EXAMINER = re.compile(
    r"\b(inv\d*|int|exa?|e|i|examiner|investigator|interviewer|experimenter|clinician|doctor|dr"
    r"|nurse|therapist|tester|researcher|carer|caregiver)\b",
    re.IGNORECASE,
)


def names_an_examiner(name: str) -> bool:
    return bool(_EXAMINER.search(name)) and not _PATIENT.search(name)


def names_a_role(name: str) -> bool:
    return bool(_PATIENT.search(name) or _EXAMINER.search(name))


def patient_among(word_counts: Mapping[str, int], roles: Mapping[str, str]) -> str | None:
    """Whoever is named as the patient, or else speaks most without being named an examiner."""

    def is_a(role: re.Pattern[str], name: str) -> bool:
        return bool(role.search(f"{name} {roles.get(name, '')}"))

    named = [name for name in (*word_counts, *roles) if is_a(_PATIENT, name)]
    candidates = named or [name for name in word_counts if not is_a(_EXAMINER, name)]
    return max(candidates, key=lambda name: word_counts.get(name, 0), default=None)
