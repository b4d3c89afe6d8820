"""A stored study's numbers in memory, with every event credited to an entity. Texts and sentences stay on disk."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from hashlib import blake2b

import numpy as np
import pandas as pd

from spacy_power.analysis.columns import own_name
from spacy_power.errors import PowerError
from spacy_power.phrasing import short
from spacy_power.store.schema import TableName
from spacy_power.store.stored import StoredStudy

PASSAGE_TOKENS = 500
IDENTIFYING = ["doc_id", "verb_start", "verb_end", "start_char", "end_char", "role"]

_LOCAL_ENTITY = ["local_name", "kind", "pronouns", "named_by", "narrator", "base_name", "namesake", "in_cast"]
_MENTION = ["wording", "head", "form", "start_char", "end_char", "sentence_id", "usage", "descriptor"]
_EVENT = ["frame_id", "role", "predicate", "token", "start_char", "negated", "reflexive", "has_theme", "source"]


class LinkedStudy:
    """What does not depend on a study's groups, filters or rescoring. Rows point at each other by position.

    Attributes:
        documents: Each `doc`, with its id, size, metadata and `copy_of`.
        originals: For each document, the position of the first among it and its copies.
        local_entities: Each document's own entities, with their `entity_id`. A `joint` one stands for its members.
        members: Each `member` of each joint `local_entity`, such as Helen in "Helen and Thomas".
        entities: Each `entity_id`, with its name, its kind and the `public_id` that users see, which a filtered
            copy of the study keeps.
        mentions: Each stored mention, by its `mention_id`, with its `local_entity`.
        events: Each stored `row`, once for each `local_entity` that it credits. `via` is the one that the text
            mentions, which differs for the members of a joint entity.
    """

    def __init__(self, stored: StoredStudy) -> None:
        self.stored = stored
        self.documents = stored.table("documents", ["doc_id", "n_tokens", "n_sentences", *stored.metadata])
        self._doc_ids = pd.Index(self.documents["doc_id"])
        copies = stored.across("copies").to_pandas().set_index("doc_id")["copy_of"]
        copy_of = copies.reindex(self._doc_ids).astype(object).set_axis(self.documents.index)
        self.documents[own_name("copy_of", stored.metadata)] = copy_of.where(copy_of.notna(), None)
        families = pd.factorize(copy_of.where(copy_of.notna(), self.documents["doc_id"]))[0]
        self.originals = np.unique(families, return_index=True)[1][families]

        self.local_entities = self._read("mentions", [*_LOCAL_ENTITY, "members"], distinct=True).sort_values(
            "key", ignore_index=True
        )
        self.members = self._members(self.local_entities.pop("members"))
        self.local_entities["joint"] = self.local_entities.index.isin(self.members["local_entity"])
        self.local_entities[["narrator", "in_cast"]] = self.local_entities[["narrator", "in_cast"]].eq(True)

        self.mentions = self._read("mentions", _MENTION)
        self.mentions["local_entity"] = self._find(self.mentions.pop("key"))
        self.mentions["mention_id"] = np.arange(len(self.mentions))
        self.local_entities["first_mention"] = np.unique(self.mentions["local_entity"], return_index=True)[1]
        self.local_entities["n_mentions"] = np.bincount(
            self.mentions["local_entity"], minlength=len(self.local_entities)
        )
        self.local_entities["entity_id"], self.entities = self._identities()
        self.events = self._credit(self._read("events", [*_EVENT, "counterpart_kind", "trigger", *stored.dimensions]))

    @property
    def knows_usage(self) -> bool:
        """Whether the study says how each mention is used, which format 1 did not."""
        return self.stored.first_format > 1

    @cached_property
    def identified(self) -> pd.DataFrame:
        """The `doc`, `doc_id` and `event_id` of each stored `row`."""
        table = self.stored.table("events", IDENTIFYING)
        docs = self._doc_ids.get_indexer(table["doc_id"])
        return table[["doc_id"]].assign(doc=docs, row=table.index, event_id=event_ids(table))

    def local_entity_of(self, docs: np.ndarray, local_ids: np.ndarray) -> np.ndarray:
        """Look local entities up by their number in their document."""
        return self._find(_key(docs, local_ids))

    def title_of(self, doc: int) -> str:
        """Name a document by its id and, if it has one, its title."""
        titles = (self.documents[name][doc] for name in self.stored.metadata if name.lower() in ("title", "headline"))
        return repr(short(self.documents["doc_id"][doc])) + "".join(
            [f" ({short(each, 60)})" for each in titles if pd.notna(each)][:1]
        )

    def name_of(self, local_entities: np.ndarray) -> np.ndarray:
        """Return the names of the local entities' entities."""
        return (
            self.entities["entity"]
            .take(self.local_entities["entity_id"].to_numpy()[local_entities])
            .to_numpy(dtype=object)
        )

    def _identities(self) -> tuple[np.ndarray, pd.DataFrame]:
        table = self.stored.across("entities").to_pandas()
        keys = _key(self._doc_ids.get_indexer(table["doc_id"]), table["local_id"])
        if not np.array_equal(keys, self.local_entities["key"]):
            raise PowerError(f"The study in {self.stored.folder} is unfinished. Run the same analysis again.")
        _, firsts, entity_ids = np.unique(table["entity_id"], return_index=True, return_inverse=True)
        entities = table.take(firsts).reset_index(drop=True).rename(columns={"entity_id": "public_id"})
        return entity_ids, entities[["entity", "kind", "plain_name", "public_id"]]

    def _find(self, keys: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.local_entities["key"], keys)

    def _read(self, table: TableName, columns: Sequence[str], distinct: bool = False) -> pd.DataFrame:
        parts = []
        for part in self.stored.parts(table, ["doc_id", "local_id", *columns]):
            part["doc"] = self._doc_ids.get_indexer(part.pop("doc_id"))
            part["key"] = _key(part["doc"], part.pop("local_id"))
            parts.append(part.drop_duplicates("key") if distinct else part)
        return pd.concat([part for part in parts if len(part)] or parts[:1])

    def _members(self, lists: pd.Series) -> pd.DataFrame:
        local_ids = lists.explode().dropna()
        local_entities = local_ids.index.to_numpy(dtype=int)
        members = self.local_entity_of(self.local_entities["doc"].to_numpy()[local_entities], local_ids.to_numpy())
        return pd.DataFrame({"local_entity": local_entities, "member": members})

    def _credit(self, events: pd.DataFrame) -> pd.DataFrame:
        events["via"] = self._find(events.pop("key"))
        place = ["local_entity", "start_char"]
        forms = self.mentions[[*place, "form", "mention_id"]].drop_duplicates(place)
        events = events.rename_axis("row").reset_index()
        events = events.merge(forms.rename(columns={"local_entity": "via"}), how="left", on=["via", "start_char"])
        events = events.merge(self.members.rename(columns={"local_entity": "via"}), how="left", on="via")
        events["local_entity"] = events.pop("member").fillna(events["via"]).astype(int)
        events = events.drop_duplicates(["local_entity", "frame_id", "role"], ignore_index=True)
        events["entity_id"] = self.local_entities["entity_id"].to_numpy()[events["local_entity"]]
        events["original"] = self.originals[events["doc"]]
        events["passage"] = _key(events["original"], events["token"] // PASSAGE_TOKENS)
        events["position"] = events.pop("token") / self.documents["n_tokens"].to_numpy()[events["doc"]]
        return events.drop(columns="start_char")


def event_ids(events: pd.DataFrame) -> pd.Series:
    """Return ids that show nothing of their events, and that no spreadsheet takes for numbers. Sheets store them."""
    places = zip(*(events[column].tolist() for column in IDENTIFYING), strict=True)
    digests = (blake2b("\n".join(map(str, place)).encode(), digest_size=8).hexdigest() for place in places)
    return pd.Series([f"ev{digest}" for digest in digests], events.index, str)


def _key(docs: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    return np.asarray(docs, dtype=np.int64) << 32 | np.asarray(numbers, dtype=np.int64)
