"""How results are stored on a Doc: plain data, as the values of Span extensions.

That is the only storage that survives serializing, `Doc.from_docs`, `Span.as_doc` and retokenizing alike. spaCy
shifts a value's key but never its content, so every offset in a record is relative to the record's own start.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from spacy.tokens import Doc

from spacy_power.errors import PowerError

FORMAT = 1

FRAME = "power_frame_record"  # on a verb
MENTION = "power_mention_record"  # on a mention
SPEAKER = "power_speaker_record"  # on a quoted verb


def write(doc: Doc, name: str, start: int, end: int, record: dict[str, Any]) -> None:
    """Store a record on the span with these character offsets."""
    _store(doc)["._.", name, start, end] = {"format": FORMAT, **record}


def read(doc: Doc, name: str) -> Iterator[tuple[int, int, dict[str, Any]]]:
    """Yield the offsets and content of each record of one kind that lies within the Doc, in order."""
    length = doc[-1].idx + len(doc[-1]) if len(doc) else 0
    for key in sorted(_keys(doc, name)):
        record = _store(doc)[key]
        if record["format"] != FORMAT:
            raise PowerError(f"The Doc's results have format {record['format']!r}, not {FORMAT}. Upgrade spacy_power.")
        if key[2] >= 0 and key[3] <= length:
            yield key[2], key[3], record


def has(doc: Doc, name: str) -> bool:
    """Whether the Doc holds any record of one kind."""
    return next(_keys(doc, name), None) is not None


def clear(doc: Doc, *names: str) -> None:
    """Remove the records of these kinds."""
    for key in [key for name in names for key in _keys(doc, name)]:
        del _store(doc)[key]


def _store(doc: Doc) -> dict[Any, Any]:
    return doc.user_data


def _keys(doc: Doc, name: str) -> Iterator[tuple[str, str, int, int]]:
    keys = (key for key in _store(doc) if isinstance(key, tuple) and key[:2] == ("._.", name))
    return (key for key in keys if _store(doc)[key] is not None)
