"""Keeps text in a CSV file from running as a spreadsheet formula, reversibly."""

import re

# A spreadsheet set to another separator than ours starts a cell after a semicolon, tab or line end.
_CELL_START = r"(^|[;\t\r\n])"
_FORMULA = r"(?='*[^\S\t\r\n]*\"*[=+\-@\uff1d\uff0b\uff0d\uff20])"
_BARE = re.compile(_CELL_START + _FORMULA)
_GUARDED = re.compile(f"{_CELL_START}'{_FORMULA}")


def guarded(text: str) -> str:
    return _BARE.sub(r"\1'", text)


def unguarded(text: str) -> str:
    return _GUARDED.sub(r"\1", text) if "'" in text else text
