"""How results are stored on a Doc: plain data, as the values of Span extensions.

That is the only storage that survives serializing, `Doc.from_docs`, `Span.as_doc` and retokenizing alike. spaCy
shifts a value's key but never its content, so every offset in a record is relative to the record's own start.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from spacy.tokens import Doc

from spacy_power.errors import PowerError

FORMAT = 3

FRAME = "power_frame_record"  # on a verb, or the noun or state that names an event
MENTION = "power_mention_record"  # on a mention
CREDIT = "power_credit_record"  # on a frame that credits someone
SPEAKER = "power_speaker_record"  # on a quoted frame
# On the empty span at the start, so that a text with nothing in it differs from one that was never analysed.
FRAMES_FOUND = "power_frames_found_record"
ENTITIES_FOUND = "power_entities_found_record"
NAMES = (FRAME, MENTION, CREDIT, SPEAKER, FRAMES_FOUND, ENTITIES_FOUND)

# What the fields that later formats added are in an older record.
_DEFAULTS: dict[str, dict[str, Any]] = {
    FRAME: {"trigger": "verb", "in_context": {}, "owner": []},
    MENTION: {"in_cast": False, "usage": None, "descriptor": None},
}


class Located(NamedTuple):
    """A record, and the character offsets of the span that it is stored on."""

    start: int
    end: int
    record: dict[str, Any]


def write(doc: Doc, name: str, start: int, end: int, record: dict[str, Any]) -> None:
    """Store a record on the span with these character offsets."""
    _store(doc)["._.", name, start, end] = {"format": FORMAT, **record}


def read(doc: Doc, name: str) -> list[Located]:
    """Return the records of one kind that lie within the Doc, in order, with all of the present format's fields."""
    length = doc[-1].idx + len(doc[-1]) if len(doc) else 0
    found = []
    for key in sorted(_keys(doc, name)):
        record = _store(doc)[key]
        if record["format"] in (1, 2):
            record = _DEFAULTS.get(name, {}) | record
        elif record["format"] != FORMAT:
            raise PowerError(f"The Doc's results have format {record['format']!r}, not {FORMAT}. Upgrade spacy_power.")
        if key[2] >= 0 and key[3] <= length and not record.get("light"):  # In format 2, a verb that is no frame.
            found.append(Located(key[2], key[3], record))
    return found


def has(doc: Doc, *names: str) -> bool:
    """Whether the Doc holds any record of these kinds."""
    return next(_keys(doc, *names), None) is not None


def clear(doc: Doc, *names: str) -> None:
    """Remove the records of these kinds."""
    for key in list(_keys(doc, *names)):
        del _store(doc)[key]


def _store(doc: Doc) -> dict[Any, Any]:
    return doc.user_data


def _keys(doc: Doc, *names: str) -> Iterator[tuple[str, str, int, int]]:
    return (
        key
        for key, record in _store(doc).items()
        if isinstance(key, tuple) and len(key) == 4 and key[1] in names and key[0] == "._." and record is not None
    )
