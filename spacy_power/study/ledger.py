"""A stored study's numbers in memory, with every event credited to an entity. Texts and sentences stay on disk."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd

from spacy_power.study.identity import identify
from spacy_power.study.schema import TableName
from spacy_power.study.store import Stored

PASSAGE_TOKENS = 500

_FIGURE = ["local_name", "kind", "pronouns", "named_by", "narrator"]
_MENTION = ["wording", "head", "form", "start_char"]
_EVENT = ["frame_id", "role", "predicate", "token", "start_char", "negated", "reflexive", "has_theme", "source"]


class Ledger:
    """What does not depend on a study's groups, filters or rescoring. Rows point at each other by position.

    Attributes:
        documents: Each `doc`, with its id, size and metadata.
        figures: Each `figure`: an entity of one document, with its `entity_id`. A `joint` one stands for its members.
        members: The `member` figures of each joint `figure`.
        entities: Each `entity_id`, with its name and kind.
        mentions: Each stored mention, with its `figure`.
        events: Each stored `row`, once for each figure that it credits; `via` is the figure that the text mentions.
    """

    def __init__(self, stored: Stored) -> None:
        self.stored = stored
        self.documents = stored.table("documents", ["doc_id", "n_tokens", "n_sentences", *stored.metadata])
        self._doc_ids = pd.Index(self.documents["doc_id"])

        self.figures = self._read("mentions", [*_FIGURE, "members"], distinct=True).sort_values(
            "key", ignore_index=True
        )
        self.members = self._members(self.figures.pop("members"))
        self.figures["joint"] = self.figures.index.isin(self.members["figure"])
        self.figures["narrator"] = self.figures["narrator"].eq(True)

        self.mentions = self._read("mentions", _MENTION)
        self.mentions["figure"] = self._find(self.mentions.pop("key"))
        self.figures["n_mentions"] = np.bincount(self.mentions["figure"], minlength=len(self.figures))
        names = self.mentions.loc[self.mentions["form"] == "NAME", ["figure", "wording"]]
        self.figures["entity_id"], self.entities = identify(self.figures, names, self.documents["doc_id"])
        self.events = self._credit(self._read("events", [*_EVENT, "counterpart_kind", *stored.dimensions]))

    def figure_of(self, docs: np.ndarray, local_ids: np.ndarray) -> np.ndarray:
        """Look figures up by their number in their document."""
        return self._find(_key(docs, local_ids))

    def name_of(self, figures: np.ndarray) -> np.ndarray:
        """Return the names of the figures' entities."""
        return self.entities["entity"].take(self.figures["entity_id"].to_numpy()[figures]).to_numpy(dtype=object)

    def _find(self, keys: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.figures["key"], keys)

    def _read(self, table: TableName, columns: Sequence[str], distinct: bool = False) -> pd.DataFrame:
        parts = []
        for part in self.stored.parts(table, ["doc_id", "local_id", *columns]):
            part["doc"] = self._doc_ids.get_indexer(part.pop("doc_id"))
            part["key"] = _key(part["doc"], part.pop("local_id"))
            parts.append(part.drop_duplicates("key") if distinct else part)
        return pd.concat([part for part in parts if len(part)] or parts[:1])

    def _members(self, lists: pd.Series) -> pd.DataFrame:
        local_ids = lists.explode().dropna()
        figures = local_ids.index.to_numpy(dtype=int)
        members = self.figure_of(self.figures["doc"].to_numpy()[figures], local_ids.to_numpy())
        return pd.DataFrame({"figure": figures, "member": members})

    def _credit(self, events: pd.DataFrame) -> pd.DataFrame:
        events["via"] = self._find(events.pop("key"))
        forms = self.mentions[["figure", "start_char", "form"]].drop_duplicates(["figure", "start_char"])
        events = events.rename_axis("row").reset_index()
        events = events.merge(forms.rename(columns={"figure": "via"}), how="left", on=["via", "start_char"])
        events = events.merge(self.members.rename(columns={"figure": "via"}), how="left", on="via")
        events["figure"] = events.pop("member").fillna(events["via"]).astype(int)
        events = events.drop_duplicates(["figure", "frame_id", "role"], ignore_index=True)
        events["entity_id"] = self.figures["entity_id"].to_numpy()[events["figure"]]
        events["passage"] = _key(events["doc"], events["token"] // PASSAGE_TOKENS)
        events["position"] = events.pop("token") / self.documents["n_tokens"].to_numpy()[events["doc"]]
        return events.drop(columns="start_char")


def _key(docs: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    return np.asarray(docs, dtype=np.int64) << 32 | np.asarray(numbers, dtype=np.int64)
