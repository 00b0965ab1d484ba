"""The packaged word lists: `[section]` headings over lines of comma-separated entries."""

from functools import cache
from importlib.resources import files


@cache
def sections(name: str) -> dict[str, list[str]]:
    text = files("core.measures.fluency").joinpath("lists", f"{name}.txt").read_text("utf-8")
    found: dict[str, list[str]] = {}
    for line in text.splitlines():
        if line.startswith("["):
            entries = found[line.strip("[]")] = []
        elif line and not line.startswith("#"):
            entries.extend(line.split(", "))
    return found


@cache
def listed(name: str, section: str) -> frozenset[str]:
    return frozenset(sections(name)[section])


@cache
def spellings(name: str, section: str) -> dict[str, str]:
    """From each later part of the entries "word/spelling/spelling" to its word."""
    entries = (entry.split("/") for entry in sections(name)[section])
    return {spelling: word for word, *others in entries for spelling in others}
