"""The limits on users' files, and the checks that refuse a file before it fills the memory."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from spacy_power.errors import PowerError

MAX_CHARS = 10_000_000
MAX_DEPTH = 50
MAX_SETTINGS_CHARS = 2_000_000
# Prose packs to a third of its size, and a dull spreadsheet to a twentieth. Below these sizes any ratio is harmless.
MAX_PACKING_RATIO = 100
HARMLESS_STREAMED_BYTES = 500_000_000
HARMLESS_LOADED_BYTES = 30_000_000

BLOCK = 2**20
# A line holds more than its longest cell, and escapes make a cell longer in the file than it is.
ROOM_FOR_MARKUP = 3


def cell_too_long(where: object, limit: int) -> PowerError:
    """Word the refusal of a cell or a text that is over the limit."""
    return PowerError(
        f"{where} has a text of more than {limit:,} characters. Split it, or raise --max-chars (max_chars= in Python)."
    )


def too_deep(path: Path) -> PowerError:
    """Word the refusal of YAML or JSON that is nested too deeply."""
    return PowerError(f"{path} is nested more than {MAX_DEPTH} levels deep, which is the limit. Check its brackets.")


def require_unpacked_size(path: Path, n_bytes: int, harmless: int) -> None:
    """Refuse a packed file that grows out of all proportion."""
    if n_bytes > max(harmless, MAX_PACKING_RATIO * path.stat().st_size):
        raise PowerError(
            f"{path} unpacks to more than {harmless // 10**6} MB and {MAX_PACKING_RATIO} times its own size, which is "
            "the limit. If you trust it, unpack it or save it as plain text or CSV."
        )


def require_short_texts(path: Path, blocks: Iterable[str], mark: str, limit: int) -> None:
    """Refuse JSON or XML that goes on for too long without the `mark` that ends a text, before a parser loads it."""
    length = 0
    for block in blocks:
        length = 0 if mark in block else length + len(block)
        if length > ROOM_FOR_MARKUP * limit:
            raise cell_too_long(path, limit)
