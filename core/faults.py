"""Logging a fault in Cogvox without the patient data that its message might quote."""

import logging
import traceback
from typing import Any


def log_fault(error: BaseException) -> None:
    logging.getLogger("cogvox").error("%s", _kind_and_place(error))


def keep_messages_out_of_logs() -> None:
    """Have every library in this process log an exception as `log_fault` does."""

    def new_record(*args: Any, **kwargs: Any) -> logging.LogRecord:
        record = logging.LogRecord(*args, **kwargs)
        if record.exc_info and (error := record.exc_info[1]):
            record.msg, record.args, record.exc_info = _kind_and_place(error), (), None
        return record

    logging.setLogRecordFactory(new_record)


def _kind_and_place(error: BaseException) -> str:
    frames = "".join(traceback.format_tb(error.__traceback__))
    return f"Unexpected {type(error).__name__}\n{frames.rstrip()}"
