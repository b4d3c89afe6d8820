"""The columns of a stored study.

The tables of the parts hold facts about single documents, and those of `ACROSS` what took all of them to decide.
All offsets count characters of the user's own text, so `text[start_char:end_char]` is the mention.
`sentence_id` and `token` count the text as it was parsed, and do not change with line wrapping.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Literal

import pyarrow as pa

from spacy_power.connotation.scores import IN_CONTEXT
from spacy_power.errors import PowerError

FORMAT = "spacy_power.study"
FORMAT_VERSION = 3

TableName = Literal["documents", "mentions", "events"]
TABLES: tuple[TableName, ...] = ("documents", "mentions", "events")

METADATA_TYPES = {
    "text": pa.string(),
    "integer": pa.int64(),
    "number": pa.float64(),
    "boolean": pa.bool_(),
    "date": pa.timestamp("us"),
}

DOCUMENTS = {
    "doc_id": pa.string(),
    "text": pa.large_string(),
    "n_tokens": pa.int32(),
    "n_sentences": pa.int32(),
}

MENTIONS = {
    "doc_id": pa.string(),
    "local_id": pa.int32(),  # The entity's number in its document; 0 is the most mentioned.
    "local_name": pa.string(),
    "kind": pa.string(),
    "pronouns": pa.string(),
    "named_by": pa.string(),
    "narrator": pa.bool_(),
    "members": pa.list_(pa.int32()),
    "start_char": pa.int32(),
    "end_char": pa.int32(),
    "text": pa.string(),
    "wording": pa.string(),  # `text` as it was parsed: no line breaks or odd spaces.
    "head": pa.string(),
    "head_lemma": pa.string(),
    "form": pa.string(),  # "NAME", "NOUN" or "PRONOUN".
    "sentence_id": pa.int32(),
    "base_name": pa.string(),  # `local_name` without the suffix that a namesake has.
    "namesake": pa.int32(),  # 0 for the entity that keeps the plain name in its document.
    "in_cast": pa.bool_(),
    "usage": pa.string(),
    "descriptor": pa.string(),
}

EVENTS = {
    "doc_id": pa.string(),
    "frame_id": pa.int32(),  # The frame's number in its document.
    "local_id": pa.int32(),
    "role": pa.string(),
    "predicate": pa.string(),
    "verb": pa.string(),
    "verb_start": pa.int32(),
    "verb_end": pa.int32(),
    "token": pa.int32(),  # The verb's position, out of the document's `n_tokens`.
    "mention": pa.string(),
    "start_char": pa.int32(),
    "end_char": pa.int32(),
    "form": pa.string(),
    "sentence": pa.large_string(),
    "sentence_id": pa.int32(),
    "sentence_start": pa.int32(),
    "sentence_end": pa.int32(),
    "passive": pa.bool_(),
    "negated": pa.bool_(),
    "reflexive": pa.bool_(),
    "has_theme": pa.bool_(),
    "modality": pa.string(),
    "in_quote": pa.bool_(),
    "source": pa.string(),
    "counterparts": pa.list_(pa.int32()),
    "counterpart_kind": pa.string(),
    "speaker": pa.int32(),
    "trigger": pa.string(),
    "section": pa.int32(),
    "section_title": pa.string(),
}

ACROSS = {
    # Each entity of each document. `plain_name` lacks the suffix that says which document a name is from.
    "entities": pa.schema(
        {"doc_id": pa.string(), "local_id": pa.int32(), "entity_id": pa.int64()}
        | dict.fromkeys(("entity", "kind", "plain_name"), pa.string())
    ),
    "copies": pa.schema({"doc_id": pa.string(), "copy_of": pa.string()}),
    # The labels of the verbs that have a target, for scoring targets later: a row for each verb and dimension.
    "labels": pa.schema(
        dict.fromkeys(("predicate", "source", "dimension"), pa.string())
        | dict.fromkeys(("agent", "theme", "confidence"), pa.float64())
    ),
}

# Each dimension of the user's own is one more such table, named by its checksum.
OWN_SCORES = pa.schema(
    {"doc_id": pa.string(), "event_id": pa.string(), "score": pa.float64(), "held_out": pa.float64()}
)

# Columns that studies compute and put beside the stored ones.
_COMPUTED = {"entity", "entity_id", "group", "position", "n_events", "n_documents", "n_mentions"}
_COMPUTED |= {"event_id", "copy_of"}
_FIXED = frozenset({*DOCUMENTS, *MENTIONS, *EVENTS, *_COMPUTED})
# These came after the first release, and a user's column of the same name keeps it.
_YIELDING = frozenset(
    {"base_name", "namesake", "in_cast", "usage", "descriptor", "trigger", "section", "section_title"}
    | {"event_id", "copy_of"}
)


def score_columns(dimensions: Iterable[str]) -> list[str]:
    """Name the events' score and confidence columns."""
    dimensions = list(dimensions)
    if clashes := sorted(_FIXED.intersection(dimensions)):
        raise PowerError(f"The lexicon's dimension {clashes[0]!r} has the name of a column of events. Rename it.")
    return [*dimensions, *(f"confidence_{name}" for name in dimensions if name not in IN_CONTEXT)]


def reserved_names(dimensions: Iterable[str]) -> frozenset[str]:
    """Return the names that a metadata column cannot keep."""
    dimensions = list(dimensions)
    return (_FIXED - _YIELDING).union(score_columns(dimensions), (f"n_{dimension}" for dimension in dimensions))


def schemas(dimensions: Iterable[str], metadata: Mapping[str, str]) -> dict[TableName, pa.Schema]:
    """Build each table's schema.

    Args:
        dimensions: What the events are scored on.
        metadata: Each metadata column's type, a key of `METADATA_TYPES`.
    """
    return {
        "documents": pa.schema({**DOCUMENTS, **{name: METADATA_TYPES[kind] for name, kind in metadata.items()}}),
        "mentions": pa.schema(MENTIONS),
        "events": pa.schema({**EVENTS, **dict.fromkeys(score_columns(dimensions), pa.float64())}),
    }
