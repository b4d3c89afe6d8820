"""Gather the numbers that the page shows, and cut them down to a share of their budget."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from spacy_power.analysis.breakdown import label
from spacy_power.analysis.selection import Selection
from spacy_power.analysis.stats.contrasts import MAX_COMPARISONS
from spacy_power.analysis.tables import pairs
from spacy_power.analysis.tables.scores import baselines
from spacy_power.connotation.scores import IN_CONTEXT
from spacy_power.output.labels import column_named
from spacy_power.output.report import axes, evidence, subjects
from spacy_power.output.report.comparisons import comparison_rows, most_telling
from spacy_power.output.report.passages import Passages
from spacy_power.output.result_tables import ResultTables, ScoredSelection
from spacy_power.phrasing import clip

MOST = {
    "entities": 40_000,
    "names": 400_000,
    "events": 250_000,
    "pairs": 30_000,
    "cells": 20_000,
    "admissions": 10_000,
    "comparisons": MAX_COMPARISONS,
}
_TESTED_ENTITIES = 6  # Without groups, a breakdown is tested for the entities that are in the most documents.
_LONGEST_VALUE = 2000
_PAIR = ["dimension", "subject", "other"]


class Content:
    """The page's tables, each with its most important rows first."""

    def __init__(self, results: ResultTables) -> None:
        self._results, self._filtered = results, results.filtered
        groups = results.groups
        self._entities = subjects.entity_rows(results.entities)
        self._groups = subjects.group_rows(groups) if groups else None
        self._admissions = subjects.admission_rows(groups) if groups else None
        self._credits = evidence.credits(results)
        self._pairs, self._encounters = self._find_pairs()
        self._comparisons = {"groups": comparison_rows(groups, across_cells=False)} if groups else {}
        self._axes = []
        for axis in axes.find_axes(results):
            selection, scores = axes.axis_scores(results, axis)
            self._axes.append((axis, scores))
            if axis.key == "by":
                self._comparisons |= self._compare_along(axis, selection)
        self._sampled = self._credits

    def build(self, share: float) -> dict[str, Any]:
        """Return the data for the page's scripts, with a share of the rows that `MOST` allows."""
        filtered, results = self._filtered, self._results
        most = {name: max(int(limit * share), 1) for name, limit in MOST.items()}
        entities, unlisted = self._entities[: most["entities"]], self._entities[most["entities"] :]
        listed = np.r_[: subjects.first_entity(filtered), entities["subject"]]
        self._sampled = evidence.sample(self._credits[self._credits["subject"].isin(listed)], most["events"])
        kept = np.unique(self._sampled["event"])
        lists = evidence.gaps(self._sampled, ["subject"], kept)
        events = filtered.events.take(kept)
        admissions = None if self._admissions is None else self._admissions[: most["admissions"]]
        docs: list[Any] = [events["doc"], entities["doc"].dropna(), [] if admissions is None else admissions["doc"]]
        return {
            "dimensions": filtered.dimensions,
            "leading": filtered.leading,
            "in_context": [name for name in IN_CONTEXT if name in filtered.dimensions],
            "graded": filtered.graded,
            "baselines": pd.DataFrame({name: baselines(results.entities, name) for name in filtered.dimensions}),
            "groups": None if self._groups is None else self._groups.join(lists, on="subject"),
            "entities": entities.join(lists, on="subject"),
            "unlisted": unlisted["name"][: most["names"]],
            "admissions": admissions,
            "unscored": results.groups and subjects.unscored_rows(results.groups),
            "comparisons": {kind: most_telling(rows, most["comparisons"]) for kind, rows in self._comparisons.items()},
            "axes": [
                {
                    **axes.describe(axis),
                    "scores": scores[scores["subject"].isin(listed)][: most["cells"]],
                    "cells": pd.Series(axis.breakdown.of_event[kept]),
                }
                for axis, scores in self._axes
            ],
            "pairs": self._pair_rows(listed, most["pairs"], kept),
            "events": self._event_rows(events),
            "documents": self._document_rows(np.unique(np.concatenate(docs)).astype(int)),
            "totals": {
                "entities": len(self._entities),
                "events": len(filtered.events),
                "pairs": len(self._pairs),
                "documents": int(filtered.kept.sum()),
            },
        }

    def passages(self) -> Passages:
        """Return the texts behind the events of the last `build`."""
        order = evidence.quoting_order(self._filtered, self._sampled)
        return Passages(self._filtered, np.sort(order), order)

    def _compare_along(self, axis: axes.Axis, groups: ScoredSelection | None) -> dict[str, pd.DataFrame | None]:
        if groups:
            return {"across": comparison_rows(groups, True), "within": comparison_rows(groups, False)}
        named = self._entities[~self._entities["unnamed"] & (self._entities["n_events"] > 0)]
        main = named.nlargest(_TESTED_ENTITIES, ["n_documents", "n_events"])["subject"].tolist()
        if not main:
            return {}
        names = self._filtered.linked.entities["entity"][main].tolist()
        return {"across": comparison_rows(ScoredSelection(self._filtered, names, axis.breakdown), True, main)}

    def _find_pairs(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Return each subject's power in its events with each other one, in both kinds of score, and those events."""
        filtered = self._filtered
        selections: list[tuple[Selection, int]] = [(self._results.entities, subjects.first_entity(filtered))]
        selections += [(self._results.groups, 0)] if self._results.groups else []
        tables, encounters = [], []
        powers = ["power", IN_CONTEXT[0], *(own.name for own in filtered.settings.own)]
        for selection, first in selections:
            for name in filter(filtered.dimensions.__contains__, powers):
                table, met = pairs.pair_table(selection, name), pairs.encounters(selection, name)
                table = table.join(
                    met.groupby(["subject", "other"])[name].sem().fillna(1).rename("error"), on=["subject", "other"]
                )
                table = _renumbered(table.rename(columns={name: "score"}), first, name)
                tables.append(table[[*_PAIR, "score", "error", "n", "n_documents"]])
                encounters.append(_renumbered(met, first, name)[[*_PAIR, "event"]])
        table = pd.concat(tables, ignore_index=True)
        return table.sort_values("n", ascending=False, kind="stable"), pd.concat(encounters, ignore_index=True)

    def _pair_rows(self, listed: np.ndarray, limit: int, kept: np.ndarray) -> pd.DataFrame:
        table = self._pairs[self._pairs[["subject", "other"]].isin(listed).all(axis=1)][:limit]
        met = self._encounters.merge(table[_PAIR]).merge(self._sampled[["subject", "event"]])
        return table.merge(evidence.gaps(met, _PAIR, kept).reset_index(), how="left")

    def _event_rows(self, events: pd.DataFrame) -> pd.DataFrame:
        filtered = self._filtered
        return events[["doc", "role"]].assign(
            entity=events["entity_id"] + subjects.first_entity(filtered),
            predicate=events["predicate"].str[:_LONGEST_VALUE],
            between_people=events["counterpart_kind"].eq("entity"),
            **{f"score:{name}": events[name].round(3) for name in filtered.dimensions},
        )

    def _document_rows(self, docs: np.ndarray) -> pd.DataFrame:
        linked = self._filtered.linked
        documents = linked.documents.take(docs)
        columns = {
            "id": "doc_id",
            "title": column_named(linked, "title", "headline"),
            "url": column_named(linked, "url", "link", "permalink") or "doc_id",
            "date": axes.time_column(self._filtered),
        }
        texts = {
            key: documents[column].map(lambda value: clip(label(value), _LONGEST_VALUE), na_action="ignore")
            for key, column in columns.items()
            if column
        }
        return pd.DataFrame({"doc": docs, **texts}, index=documents.index)


def _renumbered(table: pd.DataFrame, first: int, dimension: str) -> pd.DataFrame:
    table = table[table["subject"] != table["other"]]
    return table.assign(subject=table["subject"] + first, other=table["other"] + first, dimension=dimension)
