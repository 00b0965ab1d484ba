"""The closed sets of values in a clinic's records. Their values are stored: never change one."""

from enum import StrEnum


class Sex(StrEnum):
    FEMALE = "female"
    MALE = "male"


class Diagnosis(StrEnum):
    """The clinician's own. Cogvox never sets it."""

    NO_IMPAIRMENT = "no cognitive impairment"
    MILD_IMPAIRMENT = "mild cognitive impairment"
    DEMENTIA = "dementia"
    OTHER = "other"


class Sense(StrEnum):
    """Hearing or vision on the day of a visit."""

    ADEQUATE = "adequate"
    AIDED = "adequate with an aid"
    IMPAIRED = "impaired"


class Route(StrEnum):
    BROWSER = "browser"
    UPLOAD = "upload"


class Stage(StrEnum):
    """What a recording waits for. Unfinished work is found again from this after a restart."""

    RECEIVING = "receiving"
    VOICE = "voice"
    WORDS = "words"
    DONE = "done"
    FAILED = "failed"


class Action(StrEnum):
    VIEWED = "viewed"
    CREATED = "created"
    CHANGED = "changed"
    EXPORTED = "exported"
    ERASED = "erased"
    SIGNED_IN = "signed in"
    SIGNED_OUT = "signed out"
    REFUSED = "was refused"
