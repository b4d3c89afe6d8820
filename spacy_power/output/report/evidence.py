"""Choose the verbs and sentences that the report shows behind each score, within a budget."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd

from spacy_power.analysis.filtered import FilteredStudy
from spacy_power.analysis.highlight import SENTENCE_COLUMNS, pieces
from spacy_power.phrasing import clip

BETWEEN_PEOPLE = "power_between_people"
MAX_VERBS = 50_000
MAX_SENTENCES = 14_000
_PER_VERB = 25
_VERB = ["line", "measure", "predicate", "role"]


class Evidence:
    """The scored events behind every line of the report, ranked by how much a reader would miss them.

    Args:
        filtered: The study.
        events: Events with the `line` that they count for, and that line's `weight` in the ranking.
    """

    def __init__(self, filtered: FilteredStudy, events: pd.DataFrame) -> None:
        self.filtered = filtered
        self.measures = [*filtered.dimensions, BETWEEN_PEOPLE]
        events = events.assign(**{BETWEEN_PEOPLE: events["power"].where(events["counterpart_kind"] == "entity")})
        verbs: list[pd.DataFrame] = []
        uses = []
        for number, measure in enumerate(self.measures):
            scored = events.loc[events[measure].notna(), ["line", "weight", "row", "predicate", "role", measure]]
            # A fixed shuffle, so that examples come from all over the corpus and are the same in every run.
            scored = scored.assign(measure=number).take(np.argsort(scored["row"].to_numpy() * 2654435761 % 2**32))
            grouped = scored.groupby(_VERB)
            found = grouped.agg(n=("row", "size"), score=(measure, "mean"), weight=("weight", "first")).reset_index()
            found["cost"] = found.groupby("line")["n"].rank(method="first", ascending=False) / found.pop("weight")
            use = pd.DataFrame({"verb": grouped.ngroup(), "row": scored["row"], "place": grouped.cumcount() + 1})
            use = use[use["place"] <= _PER_VERB]
            use["cost"] = use.pop("place") * found["cost"].to_numpy()[use["verb"]]
            uses.append(use.assign(verb=use["verb"] + sum(map(len, verbs))))
            verbs.append(found)
        self._verbs = pd.concat(verbs, ignore_index=True).sort_values("cost", kind="stable")
        self._uses = pd.concat(uses, ignore_index=True).sort_values("cost", kind="stable")
        self.n_events = events.loc[events[self.measures].notna().any(axis=1), "row"].nunique()

    def choose(self, share: float) -> dict[str, Any]:
        """Return JSON-ready verbs for each line and measure, with their sentences, using a share of the budget."""
        verbs = self._verbs.head(int(MAX_VERBS * share))
        uses = self._uses[self._uses["verb"].isin(verbs.index)]
        rows = np.sort(uses["row"].unique()[: int(MAX_SENTENCES * share)])
        uses = uses[uses["row"].isin(rows)].drop_duplicates(["verb", "row"]).sort_values("row")
        examples = defaultdict(list)
        for verb, number in zip(uses["verb"].tolist(), np.searchsorted(rows, uses["row"]).tolist(), strict=True):
            examples[verb].append(number)
        by_line: dict[int, dict[str, list]] = defaultdict(lambda: defaultdict(list))
        for verb in verbs.itertuples():
            entry = [clip(verb.predicate, 40), verb.role, verb.n, round(verb.score, 3), examples[verb.Index]]
            by_line[verb.line][self.measures[verb.measure]].append(entry)
        return {"verbs": by_line, "verbsLeftOut": len(self._verbs) - len(verbs), **self._sentences(rows)}

    def _sentences(self, rows: np.ndarray) -> dict[str, Any]:
        events = self.filtered.events
        events = events[events["row"].isin(rows)].drop_duplicates("row")
        docs = np.unique(events["doc"])
        sentences = []
        for part in self.filtered.detailed(events, [*SENTENCE_COLUMNS, "modality", "in_quote"]):
            for event, doc in zip(part.itertuples(), np.searchsorted(docs, part["doc"]).tolist(), strict=True):
                flags = ["quoted"] * bool(event.in_quote) + [event.modality] * (event.modality != "actual")
                # A mark is one letter before its text, to keep the file small.
                sentences.append([doc, ", ".join(flags), *((mark[:1] or " ") + text for text, mark in pieces(event))])
        documents = self.filtered.linked.documents.take(docs)
        titles = [name for name in documents if name.lower() in ("title", "headline")]
        described = zip(documents["doc_id"], documents[titles[0]] if titles else documents["doc_id"], strict=True)
        names = [
            [clip(doc_id, 250), "" if pd.isna(title) or title == doc_id else clip(title, 120)]
            for doc_id, title in described
        ]
        return {"sentences": sentences, "documents": names}
