"""Who has power over whom."""

from __future__ import annotations

import pandas as pd

from spacy_power.analysis.columns import signs
from spacy_power.analysis.selection import KEYS, Selection

_TWINS = {"power": "power_in_context", "power_in_context": "power"}


def encounters(selection: Selection, dimension: str) -> pd.DataFrame:
    """Return the scored events that have another subject (`other`) on the far side of the verb."""
    frame = ["doc", "frame_id"]
    events = selection.scored(selection.filtered.dimension(dimension))
    events = events[events["counterpart_kind"] == "entity"]
    # The far side is found before filtering, so that `role == 'agent'` does not leave every event alone.
    everyone = selection.filtered.unfiltered
    others = selection.subjects.credit(everyone[everyone["counterpart_kind"] == "entity"])
    others = others.loc[
        others["role"].isin(["agent", "theme"]) | others[dimension].notna(), [*frame, "role", "subject"]
    ]
    met = events.merge(others.rename(columns={"role": "other_role", "subject": "other"}), on=frame)
    met = met[met["role"].eq("agent") != met["other_role"].eq("agent")]
    return met.drop_duplicates(["row", "local_entity", "subject", "other"])


def pair_table(selection: Selection, dimension: str) -> pd.DataFrame:
    """Return each subject's mean score in its events with each other one, the commonest pairs first."""
    met = encounters(selection, dimension)
    sign = signs(met[dimension], dimension in selection.filtered.graded)
    met = met.assign(agent=met["role"].eq("agent"), above=sign > 0, below=sign < 0)
    table = met.groupby([*KEYS, "other"], as_index=False).agg(
        **{dimension: (dimension, "mean")},
        n=("doc", "size"),
        n_agent=("agent", "sum"),
        n_positive=("above", "sum"),
        n_negative=("below", "sum"),
        n_documents=("doc", "nunique"),
    )
    return table.sort_values(["cell", "n", dimension], ascending=[True, False, False], kind="stable")


def named_pairs(selection: Selection, dimension: str) -> pd.DataFrame:
    """Return `pair_table` with the others' names and, beside a power of one kind, that of the other kind."""
    table, keys = pair_table(selection, dimension), [*KEYS, "other"]
    if (twin := _TWINS.get(dimension, "")) in selection.filtered.dimensions:
        others = pair_table(selection, twin).rename(columns={"n": f"n_{twin}"})
        table = table.merge(others[[*keys, twin, f"n_{twin}"]], how="left", on=keys)
        table[f"n_{twin}"] = table[f"n_{twin}"].fillna(0).astype(int)
    return selection.subjects.name(table, "other", "other")
