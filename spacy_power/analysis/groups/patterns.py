"""Search with users' regular expressions, within limits of size and time."""

from __future__ import annotations

import re
from collections.abc import Sequence
from math import prod
from time import process_time

import regex

from spacy_power.errors import PowerError
from spacy_power.phrasing import clip

MAX_LENGTH = 20_000
MAX_REPEATS = 100_000
# A pattern may take this long, and a little more for each wording, which is fifty times what a plain one needs.
MAX_SECONDS = 1.0
_SECONDS_PER_WORDING = 1e-4

_LEAST_REPEATS = re.compile(r"\{(\d{1,12})")
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")
_SHOWN = 80


def compile_pattern(pattern: str) -> regex.Pattern[str]:
    """Compile a pattern that matches in any letter case, or say what is wrong with it."""
    shown = repr(clip(pattern, _SHOWN))
    if _CONTROL.search(pattern):
        raise PowerError(
            f"The regex {shown} holds a control character, which is what \\b becomes between double quotes. "
            "Put the pattern in single quotes, or in Python write r'...'."
        )
    # Compiling writes counted repeats out, so nested ones multiply.
    if len(pattern) > MAX_LENGTH or prod(int(n) or 1 for n in _LEAST_REPEATS.findall(pattern)) > MAX_REPEATS:
        raise PowerError(
            f"The regex {shown} is too large. The limits are {MAX_LENGTH:,} characters, and {MAX_REPEATS:,} for the "
            "product of its {counts}. Split it into several."
        )
    try:
        return regex.compile(pattern, regex.IGNORECASE)
    except (regex.error, RecursionError) as error:
        raise PowerError(f"{shown} is not a regular expression: {error}.") from None


def search(pattern: str, texts: Sequence[str]) -> list[int]:
    """Return the positions of the texts in which a pattern is found."""
    compiled = compile_pattern(pattern)
    start = process_time()
    found = []
    try:
        for number, text in enumerate(texts):
            if process_time() - start > MAX_SECONDS + number * _SECONDS_PER_WORDING:
                raise TimeoutError
            if compiled.search(text, timeout=MAX_SECONDS):
                found.append(number)
    except TimeoutError:
        raise PowerError(
            f"The regex {clip(pattern, _SHOWN)!r} ran past its limit of {MAX_SECONDS:g} s. The usual cause is a repeat "
            "within a repeat, as in (\\w+\\s?)+. Write it more simply: it need not match the whole mention."
        ) from None
    return found
