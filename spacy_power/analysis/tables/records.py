"""The documents, mentions and events as users see them, a part at a time."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import pandas as pd

from spacy_power.analysis.columns import YIELDING
from spacy_power.analysis.filtered import SEPARATOR, FilteredStudy
from spacy_power.connotation.scores import IN_CONTEXT

_TRACE = ["start_char", "end_char", "sentence", "mention", "verb", "verb_start", "verb_end"]
_PLACE = ["sentence_id", "sentence_start", "sentence_end"]
_FLAGS = ["passive", "negated", "reflexive", "has_theme", "modality", "in_quote"]
_OTHERS = ["counterparts", "counterpart_kind", "speaker"]


def event_parts(filtered: FilteredStudy, events: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """Yield events with their names, sentences and their documents' metadata."""
    linked = filtered.linked
    by_verb = [name for name in filtered.dimensions if name not in IN_CONTEXT]
    confidences = [f"confidence_{dimension}" for dimension in by_verb]
    last = [*YIELDING.values(), *(name for name in filtered.dimensions if name in IN_CONTEXT)]
    on_disk = [*_TRACE, *_PLACE, "passive", "modality", "in_quote", "counterparts", "speaker", *confidences]
    order = ["doc_id", "frame_id", "entity_id", "entity", "role", "predicate", *by_verb, "source", *_TRACE]
    order += [*_PLACE, "position", *_FLAGS, *_OTHERS, *confidences, "kind", "form"]
    for part in filtered.detailed(events, [*on_disk, "section", "section_title"]):
        documents = linked.documents.take(part["doc"].to_numpy()).set_axis(part.index)
        table = part.join(linked.entities, on="entity_id").assign(doc_id=documents["doc_id"])[order]
        if filtered.settings.groups:
            table = table.assign(group=_joined(filtered.in_groups(part)))
        metadata = documents[list(linked.stored.metadata)]
        table = table.join(metadata.rename(columns={name: f"{name}_" for name in table}))
        yield table.join(part[last].rename(columns=filtered.own_name))


def mention_parts(filtered: FilteredStudy) -> Iterator[pd.DataFrame]:
    """Yield the mentions of the documents that pass the filters, with their entities."""
    linked = filtered.linked
    for part in linked.stored.parts("mentions"):
        known = linked.mentions.iloc[part.index.start : part.index.stop]
        local_entities = known["local_entity"].to_numpy()
        part.insert(1, "entity_id", linked.local_entities["entity_id"].to_numpy()[local_entities])
        part.insert(2, "entity", linked.name_of(local_entities))
        yield part[filtered.kept[known["doc"]]]


def _joined(flags: pd.DataFrame) -> pd.Series:
    kinds, kind_of = np.unique(flags.to_numpy(bool), axis=0, return_inverse=True)
    names = np.array([SEPARATOR.join(flags.columns[kind]) or None for kind in kinds], dtype=object)
    return pd.Series(names[kind_of.ravel()], index=flags.index, dtype="string")
