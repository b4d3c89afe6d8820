"""The column `key` of a blind sheet: which event a row is, how it was drawn, and our own answers.

It is compressed JSON in base 32, so that the marker cannot read it and a spreadsheet leaves it alone.
"""

from __future__ import annotations

import base64
import json
import re
import zlib
from collections.abc import Iterable
from typing import NamedTuple

from spacy_power.connotation.scores import IN_CONTEXT
from spacy_power.errors import PowerError

_VERSION = "k2"
_MAX_BYTES = 100_000


class Key(NamedTuple):
    """What a blind sheet hides.

    Attributes:
        row: The event's position in the stored study. With the next two, it is how format 1 finds the event.
        doc_id: Its document.
        frame_id: Its frame.
        stratum: The name of the events that it was drawn from.
        stratum_events: How many those are.
        subjects: The positions in `names` of those that we credited it to.
        role: Our role for it.
        score: Our score.
        dimension: What is rated.
        names: The groups or entities to choose from.
        filters: The `fingerprints` of the filters that the sheet was drawn under.
        event_id: The event's. Format 1 lacks this and the rest, and its ratings in context run from -1 to 1.
        draw: A number for the sizes of all the strata, which differs once the texts are analysed in another way.
        n_events: The events of all the strata.
        graded: Whether it is rated in five steps, as the scores in context and the user's own are.
    """

    row: int
    doc_id: str
    frame_id: int
    stratum: str
    stratum_events: int
    subjects: list[int]
    role: str
    score: float
    dimension: str
    names: list[str]
    filters: list[int]
    event_id: str = ""
    draw: int = 0
    n_events: int = 0
    graded: bool = False

    def encode(self) -> str:
        """Write the cell."""
        return _VERSION + base64.b32encode(zlib.compress(json.dumps(self).encode())).decode().rstrip("=").lower()

    @classmethod
    def decode(cls, cell: str) -> Key | None:
        """Read a cell, or return None if it was changed."""
        version, text = cell[:2].lower(), cell[2:]
        if re.fullmatch("k[3-9]", version):
            raise PowerError("it was drawn by a later release. Upgrade spacy_power.")
        try:
            packed = base64.b32decode(text + "=" * (-len(text) % 8), casefold=True)
            unpacker = zlib.decompressobj()
            key = cls(*json.loads(unpacker.decompress(packed, _MAX_BYTES)))
        except (ValueError, TypeError, RecursionError, zlib.error):
            return None
        return key._replace(graded=key.graded or key.dimension in IN_CONTEXT) if unpacker.eof else None


def fingerprints(filters: Iterable[str]) -> list[int]:
    """Return a short stand-in for each filter."""
    return [zlib.crc32("".join(text.split()).encode()) for text in filters]
