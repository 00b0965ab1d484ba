"""Errors whose message is written for the user: what is wrong, and what to do."""


class CogvoxError(Exception):
    """Shown to the user as it stands. Any other exception is a fault in Cogvox."""


class InputError(CogvoxError):
    """A file or a value can't be used as given; trying again would not help."""


class ModelUnavailableError(CogvoxError):
    """A speech model isn't on this computer and can't be fetched now; a later try may work."""


class NotFoundError(CogvoxError):
    """The record was deleted, or the address is mistyped."""


class ConflictError(CogvoxError):
    """Someone else changed the record after it was read."""


class StorageError(CogvoxError):
    """The disk is full or the database is out of reach; what was stored before is intact."""


class ForbiddenError(CogvoxError):
    """The user is signed out, or their role does not allow this."""
