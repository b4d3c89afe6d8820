"""The error that every part of the package raises for bad input."""

from collections.abc import Collection
from difflib import get_close_matches
from typing import Any

_LISTED = 50


class PowerError(ValueError):
    """Input or settings that cannot be used. The message names the value and the fix."""


def require(value: Any, known: Collection[str], what: str, advice: str = "") -> str:
    """Return the value if it is known, or raise with the nearest known ones."""
    if isinstance(value, str) and value in known:
        return value
    text = str(value).casefold()
    near = [each for each in known if text in each.casefold()][:5] or get_close_matches(str(value), known)
    if near:
        choices = f" Did you mean {' or '.join(map(repr, near))}?"
    else:
        choices = f" Choose from: {', '.join(known)}." if 0 < len(known) <= _LISTED else ""
    raise PowerError(f"There is no {what} {value!r}.{choices}{advice}")
