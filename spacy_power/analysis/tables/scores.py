"""Scores with their intervals, and the counts that are needed to read them."""

from __future__ import annotations

import numpy as np
import pandas as pd

from spacy_power.analysis.columns import signs
from spacy_power.analysis.selection import KEYS, Selection
from spacy_power.analysis.stats.estimates import MIN_EVENTS, MIN_UNITS
from spacy_power.analysis.stats.method import Side
from spacy_power.analysis.stats.people import recurrence
from spacy_power.analysis.warnings import ONE_DOCUMENT, row_warnings
from spacy_power.connotation.scores import IN_CONTEXT

TOO_LITTLE = f"too little data (needs {MIN_EVENTS} scored events in {MIN_UNITS} documents or passages)"
FEW_DOCUMENTS = f"too little data (needs {MIN_UNITS} documents; for these texts alone, set unit to 'passage')"


def score_table(
    selection: Selection, dimension: str | None = None, *, min_events: int = 0, min_mentions: int = 0
) -> pd.DataFrame:
    """Return a row for each `subject` and `cell`, ranked by one dimension. docs/studies.md describes the columns."""
    filtered, events, lead = selection.filtered, selection.events, selection.filtered.dimension(dimension)
    dimensions = list(dict.fromkeys([lead, *filtered.dimensions]))
    table = _counts(selection)
    table = table[(table["n_events"] >= min_events) & (table["n_mentions"].fillna(min_mentions) >= min_mentions)]

    parts = {"agent_share": events["role"].eq("agent").groupby([events[key] for key in KEYS]).mean()}
    for name in dimensions:
        scored = selection.tested(name)
        if min_events or min_mentions:
            scored = scored[pd.MultiIndex.from_frame(scored[KEYS]).isin(table.index)]
        parts |= _dimension(selection, scored, name)
    columns = {name: part.reindex(table.index) for name, part in parts.items()}
    columns |= {name: column.fillna(0).astype(int) for name, column in columns.items() if name.startswith("n_")}
    cells = table.index.get_level_values("cell")
    for name in dimensions:
        columns[f"{name}_baseline"] = baselines(selection, name).reindex(cells).set_axis(table.index)
    passages = selection.scored(lead).groupby(KEYS)["passage"].nunique().reindex(table.index, fill_value=0).to_numpy()
    table = pd.concat([table, pd.DataFrame(columns)], axis=1).reset_index()

    table["kind"] = selection.subjects.names["kind"].to_numpy()[table["subject"]]
    enough = table[f"{lead}_unit"].notna()
    table["rank"] = table[lead].where(enough).groupby(table["cell"]).rank(method="min", ascending=False).astype("Int64")
    table[filtered.own_name("dimension")] = pd.Series(lead, table.index, str)
    one_document = table[f"{lead}_low"].notna() & table[f"n_{lead}_documents"].eq(1)
    cases = [one_document, enough, (passages >= MIN_UNITS) & (table[f"n_{lead}"] >= MIN_EVENTS)]
    table["note"] = _with_warnings(selection, table, np.select(cases, [ONE_DOCUMENT, "", FEW_DOCUMENTS], TOO_LITTLE))
    first = [*KEYS, "kind", lead, f"{lead}_low", f"{lead}_high", *dimensions[1:], "agent_share", "n_events"]
    first += ["n_documents", "n_mentions", "rank", filtered.own_name("dimension"), "note"]
    return _ordered(selection, table[[*first, *(name for name in table if name not in first)]])


def _with_warnings(selection: Selection, table: pd.DataFrame, notes: np.ndarray) -> list[str]:
    warnings = row_warnings(selection)
    keys = table[KEYS].itertuples(index=False, name=None)
    caveats = selection.filtered.caveats.values()
    return [
        " ".join([*warnings.get(key, ()), *caveats, note]).strip()
        for key, note in zip(keys, notes.tolist(), strict=True)
    ]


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


def _dimension(selection: Selection, scored: pd.DataFrame, name: str) -> dict[str, pd.Series]:
    means = {average: _means(scored, name, KEYS, average) for average in ("pooled", "documents")}
    sign = signs(scored[name], name in selection.filtered.graded)
    kinds = {"positive": sign > 0, "neutral": sign == 0, "negative": sign < 0}
    counts = pd.DataFrame(kinds).groupby([scored[key] for key in KEYS]).sum()
    total = counts.sum(axis=1)
    intervals = _intervals(selection, scored, name)
    columns = {
        name: means[selection.method.average],
        f"n_{name}": total,
        **{f"{name}_{column}": intervals[column] for column in intervals},
        f"n_{name}_documents": scored.groupby(KEYS)["doc"].nunique(),
        f"{name}_pooled": means["pooled"],
        f"{name}_by_document": means["documents"],
        **{f"n_{name}_{kind}": counts[kind] for kind in kinds},
        **{f"{name}_{kind}_rate": counts[kind] / total for kind in kinds},
    }
    if name in ("power", IN_CONTEXT[0]):
        between = scored[selection.events["counterpart_kind"].loc[scored.index] == "entity"]
        columns[f"{name}_between_people"] = _means(between, name, KEYS, selection.method.average)
        columns[f"n_{name}_between_people"] = between.groupby(KEYS).size()
    return columns


def _intervals(selection: Selection, scored: pd.DataFrame, dimension: str) -> pd.DataFrame:
    method = selection.method
    rows = []
    large = scored[scored.groupby(KEYS)["doc"].transform("size") >= MIN_EVENTS]
    for key, events in large.groupby(KEYS):
        side = Side(events, dimension)
        unit = method.unit_for(side)
        if not side.shortfall(unit):
            found = method.estimate(side, unit) if method.samples else None
            found = found and found.widened(recurrence(events, method.shares(side)))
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
