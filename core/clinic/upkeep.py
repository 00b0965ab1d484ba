"""What a running clinic makes good now and then, after a crash, a backup or a full disk."""

import logging

from core.clinic.audit import save_waiting_entries
from core.clinic.clinic import Clinic
from core.clinic.erasure import erase_unconsented_audio, finish_erasure
from core.errors import StorageError
from core.faults import log_fault


def catch_up(clinic: Clinic) -> None:
    for chore in (save_waiting_entries, erase_unconsented_audio, finish_erasure):
        try:
            chore(clinic)
        except StorageError as error:
            logging.getLogger("cogvox").error("%s", error)
        except Exception as error:  # A fault in one must not end the others.
            log_fault(error)
