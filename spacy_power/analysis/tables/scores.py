"""Scores with their intervals, and the counts that are needed to read them."""

from __future__ import annotations

import numpy as np
import pandas as pd

from spacy_power.analysis.columns import signs
from spacy_power.analysis.selection import KEYS, Selection
from spacy_power.analysis.stats.estimates import MIN_EVENTS, MIN_UNITS
from spacy_power.analysis.stats.method import Side
from spacy_power.analysis.warnings import ONE_DOCUMENT, row_warnings
from spacy_power.connotation.scores import IN_CONTEXT

TOO_LITTLE = f"too little data (needs {MIN_EVENTS} scored events in {MIN_UNITS} documents or passages)"
FEW_DOCUMENTS = f"too little data (needs {MIN_UNITS} documents; for these texts alone, set unit to 'passage')"


def score_table(selection: Selection, *, min_events: int = 0, min_mentions: int = 0) -> pd.DataFrame:
    """Return a row for each `subject` and `cell`. docs/studies.md describes the columns."""
    filtered, events = selection.filtered, selection.events
    table = _counts(selection)
    table = table[(table["n_events"] >= min_events) & (table["n_mentions"].fillna(min_mentions) >= min_mentions)]
    events = events[pd.MultiIndex.from_frame(events[KEYS]).isin(table.index)] if min_events or min_mentions else events

    between = events[events["counterpart_kind"].eq("entity") & events["power"].notna()]
    agent_share = events["role"].eq("agent").groupby([events[key] for key in KEYS]).mean()
    parts = {
        "agent_share": agent_share,
        "power_between_people": _means(between, "power", KEYS, selection.method.average),
        "n_power_between_people": between.groupby(KEYS).size(),
    }
    for dimension in filtered.dimensions:
        parts |= _dimension(selection, events, dimension)
    columns = {name: part.reindex(table.index) for name, part in parts.items()}
    columns |= {name: column.fillna(0).astype(int) for name, column in columns.items() if name.startswith("n_")}
    cells = table.index.get_level_values("cell")
    for dimension in filtered.dimensions:
        columns[f"{dimension}_baseline"] = baselines(selection, dimension).reindex(cells).set_axis(table.index)
    table = pd.concat([table, pd.DataFrame(columns)], axis=1).reset_index()

    table["kind"] = selection.subjects.names["kind"].to_numpy()[table["subject"]]
    enough = table["power_unit"].notna()
    table["rank"] = table["power"].where(enough).groupby(table["cell"]).rank(method="min", ascending=False)
    table["rank"] = table["rank"].astype("Int64")
    passages = events[events["power"].notna()].groupby(KEYS)["passage"].nunique()
    by_passage = passages.reindex(pd.MultiIndex.from_frame(table[KEYS]), fill_value=0).to_numpy() >= MIN_UNITS
    one_document = table["power_low"].notna() & table["n_power_documents"].eq(1)
    cases = [one_document, enough, by_passage & (table["n_power"] >= MIN_EVENTS)]
    table["note"] = _with_warnings(selection, table, np.select(cases, [ONE_DOCUMENT, "", FEW_DOCUMENTS], TOO_LITTLE))
    by_verb = [name for name in filtered.dimensions if name not in IN_CONTEXT]
    first = [
        *KEYS,
        "kind",
        *by_verb,
        "n_events",
        *(f"n_{name}" for name in by_verb),
        "n_documents",
        "n_mentions",
        "rank",
    ]
    rest = sorted((name for name in table if name not in first), key=lambda name: any(x in name for x in IN_CONTEXT))
    return _ordered(selection, table[[*first, *rest]])


def _with_warnings(selection: Selection, table: pd.DataFrame, notes: np.ndarray) -> list[str]:
    warnings = row_warnings(selection)
    keys = table[KEYS].itertuples(index=False, name=None)
    return [" ".join([*warnings.get(key, ()), note]).strip() for key, note in zip(keys, notes.tolist(), strict=True)]


def baselines(selection: Selection, dimension: str) -> pd.Series:
    """Return each cell's score over all entities."""
    scored = selection.everyone[selection.everyone[dimension].notna()]
    if selection.method.average == "documents":
        scored = scored.groupby(["cell", "entity_id", "doc"], as_index=False)[dimension].mean()
    return scored.groupby("cell")[dimension].mean()


def _counts(selection: Selection) -> pd.DataFrame:
    """Count events, documents and mentions. Mentions belong to documents, so only those can split them."""
    table = selection.events.groupby(KEYS).agg(n_events=("doc", "size"), n_documents=("doc", "nunique"))
    cell_of, presence = selection.breakdown.of_document, selection.presence
    if cell_of is None:
        return table.assign(n_mentions=pd.Series(dtype="Int64"))
    presence = presence.assign(cell=cell_of[presence["doc"]])
    mentioned = presence.groupby(KEYS).agg(n_mentions=("n_mentions", "sum"), n_documents=("doc", "size"))
    index = table.index.union(mentioned.index) if selection.filtered.whole_documents else table.index
    if selection.subjects.chosen and selection.breakdown.levels.columns.empty:
        index = pd.MultiIndex.from_product([selection.subjects.names.index, [0]], names=KEYS)
    if selection.filtered.whole_documents:
        table = table.drop(columns="n_documents")
    else:
        mentioned = mentioned.drop(columns="n_documents")
    return pd.concat([table.reindex(index, fill_value=0), mentioned.reindex(index, fill_value=0)], axis=1)


def _means(scored: pd.DataFrame, dimension: str, keys: list[str], average: str) -> pd.Series:
    if average == "documents":
        scored = scored.groupby([*keys, "doc"], as_index=False)[dimension].mean()
    return scored.groupby(keys)[dimension].mean()


def _dimension(selection: Selection, events: pd.DataFrame, name: str) -> dict[str, pd.Series]:
    scored = events.loc[events[name].notna(), [*KEYS, "doc", "passage", name]]
    means = {average: _means(scored, name, KEYS, average) for average in ("pooled", "documents")}
    sign = signs(scored[name], name)
    kinds = {"positive": sign > 0, "neutral": sign == 0, "negative": sign < 0}
    counts = pd.DataFrame(kinds).groupby([scored[key] for key in KEYS]).sum()
    total = counts.sum(axis=1)
    intervals = _intervals(selection, scored, name)
    return {
        name: means[selection.method.average],
        f"n_{name}": total,
        **{f"{name}_{column}": intervals[column] for column in intervals},
        f"n_{name}_documents": scored.groupby(KEYS)["doc"].nunique(),
        f"{name}_pooled": means["pooled"],
        f"{name}_by_document": means["documents"],
        **{f"n_{name}_{kind}": counts[kind] for kind in kinds},
        **{f"{name}_{kind}_rate": counts[kind] / total for kind in kinds},
    }


def _intervals(selection: Selection, scored: pd.DataFrame, dimension: str) -> pd.DataFrame:
    method = selection.method
    rows = []
    large = scored[scored.groupby(KEYS)["doc"].transform("size") >= MIN_EVENTS]
    for key, events in large.groupby(KEYS):
        side = Side(events, dimension)
        unit = method.unit_for(side)
        if not side.shortfall(unit):
            found = method.estimate(side, unit) if method.samples else None
            rows.append((*key, *((*found.interval(), found.sd) if found else [np.nan] * 3), unit))
    types = {"subject": int, "cell": int, "low": float, "high": float, "sd": float, "unit": object}
    return pd.DataFrame(rows, columns=list(types)).astype(types).set_index(KEYS)


def _ordered(selection: Selection, table: pd.DataFrame) -> pd.DataFrame:
    """Keep the user's order. Otherwise put the ranking first, and then the rest by their number of events."""
    if selection.subjects.chosen:
        return table.sort_values(KEYS, ignore_index=True)
    if selection.breakdown.levels.columns.empty:
        return table.sort_values(["rank", "n_events", "subject"], ascending=[True, False, True], ignore_index=True)
    total = table.groupby("subject")["n_events"].transform("sum")
    return table.take(np.lexsort([table["cell"], table["subject"], -total])).reset_index(drop=True)
