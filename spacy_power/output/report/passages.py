"""The stretches of text around the page's events, with the places of their words and whom their pronouns mean."""

from __future__ import annotations

from bisect import bisect_right
from typing import Any

import numpy as np
import pandas as pd

from spacy_power.analysis.filtered import FilteredStudy

MAX_CHARACTERS = 16_000_000
CONTEXT = 500  # Characters on each side of a sentence.
_LONGEST_HALF = 2000  # Of a sentence, on each side of its verb.
_OFFSETS = ["sentence_start", "sentence_end", "start_char", "end_char", "verb_start", "verb_end"]


class Passages:
    """The texts behind some events.

    Args:
        filtered: The study.
        kept: The positions in `filtered.events` of the events that the page holds, in order.
        order: The same positions, those that most need a quotation first.
    """

    def __init__(self, filtered: FilteredStudy, kept: np.ndarray, order: np.ndarray) -> None:
        self._linked = filtered.linked
        events = filtered.events[["row", "doc"]].take(kept).reset_index(drop=True)
        columns = [*_OFFSETS, "modality", "in_quote", "negated", "speaker"]
        events = pd.concat(filtered.detailed(events, columns)).sort_index()
        events[_OFFSETS] = events[_OFFSETS].fillna(0).astype(int)
        events["sentence_start"] = events["sentence_start"].clip(lower=events["verb_start"] - _LONGEST_HALF)
        events["sentence_end"] = events["sentence_end"].clip(upper=events["verb_end"] + _LONGEST_HALF)
        events.loc[np.searchsorted(kept, order), "place"] = np.arange(len(order))
        self._events = events.sort_values(["doc", "sentence_start"], kind="stable")
        self._budget = min(self._size(len(events)), MAX_CHARACTERS)

    def build(self, share: float) -> dict[str, Any]:
        """Return the passages of as many events as a share of the budget allows."""
        count = bisect_right(range(1, len(self._events) + 1), self._budget * share, key=self._size)
        events, passages = self._cover(count)
        start = events["sentence_start"]
        quotes = {
            "event": events.index.to_series(),
            "passage": events["passage"],
            "start": start - passages["start"].to_numpy()[events["passage"]],
            "length": events["sentence_end"] - start,
            "mention": events["start_char"] - start,
            "mention_length": events["end_char"] - events["start_char"],
            "verb": events["verb_start"] - start,
            "verb_length": events["verb_end"] - events["verb_start"],
        }
        table = pd.DataFrame(quotes).join(events[["modality", "in_quote", "negated", "speaker"]])
        table["event"] = table["event"].diff().fillna(table["event"]).astype(int)
        return {"quotes": table, "passages": self._texts(passages), **self._pronouns(passages)}

    def _size(self, count: int) -> int:
        passages = self._cover(count)[1]
        return int((passages["end"] - passages["start"]).sum())

    def _cover(self, count: int) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Return the first `count` events with their `passage`, and the passages, which do not overlap."""
        events = self._events[self._events["place"] < count]
        start, end = (events["sentence_start"] - CONTEXT).clip(lower=0), events["sentence_end"] + CONTEXT
        reached = end.groupby(events["doc"]).cummax().groupby(events["doc"]).shift(fill_value=-1)
        events = events.assign(passage=(start > reached).cumsum() - 1, start=start, end=end)
        return events, events.groupby("passage").agg(doc=("doc", "first"), start=("start", "min"), end=("end", "max"))

    def _texts(self, passages: pd.DataFrame) -> pd.DataFrame:
        rows = []
        for part in self._linked.stored.parts("documents", ["text"]):
            inside = passages[passages["doc"].between(part.index.start, part.index.stop - 1)]
            for doc, spans in inside.groupby("doc"):
                text = part.at[doc, "text"]
                rows += [(text[a:b], a > 0, b < len(text)) for a, b in zip(spans["start"], spans["end"], strict=True)]
        return pd.DataFrame(rows, columns=["text", "cut_before", "cut_after"])

    def _pronouns(self, passages: pd.DataFrame) -> dict[str, Any]:
        """Find the pronouns in the passages that stand for someone with a name, or for a narrator."""
        linked = self._linked
        local = linked.local_entities
        known = (local["named_by"].ne("pronoun").fillna(False) | local["narrator"]).to_numpy(bool)
        found = linked.mentions[linked.mentions["form"].eq("PRONOUN") & known[linked.mentions["local_entity"]]]
        found = found[["doc", "start_char", "wording", "local_entity"]].astype({"start_char": int})
        found = pd.merge_asof(
            found.sort_values("start_char"),
            passages.reset_index().sort_values("start").astype({"doc": found["doc"].dtype, "start": int}),
            left_on="start_char",
            right_on="start",
            by="doc",
        )
        found = found[found["start_char"] < found["end"]].sort_values(["passage", "start_char"])
        meant = local.take(found["local_entity"].to_numpy())
        names = linked.entities["plain_name"].take(meant["entity_id"].to_numpy()).to_numpy(object)
        numbers, names = pd.factorize(np.where(meant["named_by"].eq("pronoun"), "the narrator", names))
        start = found["start_char"] - found["start"]
        table = pd.DataFrame(
            {
                "passage": found["passage"],
                "step": start - start.groupby(found["passage"]).shift(fill_value=0),
                "length": found["wording"].str.len(),
                "name": numbers,
            }
        )
        return {"pronouns": table.astype(int), "names": names.tolist()}
