"""Logging a fault in Cogvox without the patient data that its message might quote."""

import logging
import traceback


def log_fault(error: BaseException) -> None:
    frames = "".join(traceback.format_tb(error.__traceback__))
    logging.getLogger("cogvox").error("Unexpected %s\n%s", type(error).__name__, frames.rstrip())
