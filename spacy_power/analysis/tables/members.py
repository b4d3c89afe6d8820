"""Who is in a group, and why."""

from __future__ import annotations

import pandas as pd

from spacy_power.analysis.filtered import FilteredStudy
from spacy_power.analysis.selection import Selection
from spacy_power.analysis.sentences import sentences_of
from spacy_power.errors import require


def member_rows(selection: Selection) -> pd.DataFrame:
    """Return each `local_entity` of each group (`subject`) with its evidence, those with the most events first."""
    filtered, events = selection.filtered, selection.events
    keys = ["subject", "local_entity"]
    table = selection.subjects.members.entities.join(
        filtered.linked.local_entities[["doc", "joint"]], on="local_entity"
    )
    # An event of "Helen and Thomas" belongs to the pair if the group holds the pair and not the one who is credited.
    is_own = pd.MultiIndex.from_frame(events[keys]).isin(pd.MultiIndex.from_frame(table[keys]))
    counts = events.groupby(["subject", events["local_entity"].where(is_own, events["via"])]).size()
    table["n_events"] = counts.reindex(pd.MultiIndex.from_frame(table[keys]), fill_value=0).to_numpy()
    table = table[filtered.kept[table["doc"]] & (~table["joint"] | (table["n_events"] > 0))]
    table = table.assign(
        share=table["n_events"] / table.groupby("subject")["n_events"].transform("sum"),
        pieces=pd.Series(sentences_of(filtered.linked, table["admitted_at"].to_numpy()), table.index, object),
    )
    return table.sort_values(["subject", "n_events"], ascending=[True, False], kind="stable", ignore_index=True)


def member_table(filtered: FilteredStudy, groups: list[str] | None = None) -> pd.DataFrame:
    """Return a row for each entity and document of some groups, by default of all."""
    known = [group.name for group in filtered.settings.groups]
    selection = Selection(
        filtered, [require(name, known, "group") for name in groups] if groups and known else "groups"
    )
    linked = filtered.linked
    table = selection.subjects.name(member_rows(selection), to="group")
    table["entity"] = linked.name_of(table["local_entity"].to_numpy())
    table["doc_id"] = linked.documents["doc_id"].to_numpy()[table["doc"]]
    table["sentence"] = ["".join(pieces) for pieces in table["pieces"]]
    return table[["entity", "doc_id", "admitted_by", "sentence", "n_events", "share", "group"]]
