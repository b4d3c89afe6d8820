"""Counts and names as messages, figures and the report write them."""

import re

# What a terminal would obey, what XML forbids, and what reverses the text that follows it.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: object) -> str:
    """Replace the characters that are commands, or that no file may hold, by the replacement character."""
    return _UNPRINTABLE.sub("\ufffd", str(text))


def counted(number: int, noun: str) -> str:
    """Write "1 event" or "1,200 events"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def clip(text: object, length: int) -> str:
    """Cut the end off a text that is too long."""
    text = str(text)
    return text if len(text) <= length else f"{text[: length - 1]}…"


def short(name: object, length: int = 40) -> str:
    """Fit a name on one line. The middle goes, since names with a document's id differ at the end."""
    text = printable(" ".join(str(name).split()))
    return text if len(text) <= length else f"{text[: length // 2]}…{text[-((length - 1) // 2) :]}"
