"""Keep patient data out of the server's log."""

import logging
import traceback
from typing import Any


def hide_exception_messages() -> None:
    """Log where an exception arose and its type. Its message may quote an id or a cell."""
    make_record = logging.getLogRecordFactory()

    def make_discreet_record(*args: Any, **kwargs: Any) -> logging.LogRecord:
        record = make_record(*args, **kwargs)
        if isinstance(record.args, tuple):
            record.args = tuple(
                type(arg).__name__ if isinstance(arg, BaseException) else arg for arg in record.args
            )
        if record.exc_info:
            record.exc_text, record.exc_info = _without_messages(record.exc_info[1]), None
        return record

    logging.setLogRecordFactory(make_discreet_record)


def _without_messages(error: BaseException | None) -> str:
    if error is None:
        return ""
    cause = f"{_without_messages(error.__cause__)}\nwhich caused:\n" if error.__cause__ else ""
    return cause + "".join(traceback.format_tb(error.__traceback__)) + type(error).__name__
