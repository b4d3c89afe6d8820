"""A row for each entity and document, for users' own models."""

from __future__ import annotations

import pandas as pd

from spacy_power.analysis.columns import VOCABULARY, signs
from spacy_power.analysis.selection import Selection
from spacy_power.analysis.subjects import GROUP_KIND

_SIGNS = {"positive": 1, "neutral": 0, "negative": -1}


def entity_table(selection: Selection) -> pd.DataFrame:
    """Return who each entity is in each document, its counts and mean scores there, and the document's metadata."""
    filtered, linked = selection.filtered, selection.filtered.linked
    keys = ["subject", "entity_id", "doc"]
    # The parser may leave one person as two entities of a document. The most mentioned says who they are.
    members = selection.subjects.members.entities[["subject", "local_entity"]]
    events = selection.events
    members = pd.concat([members, events[["subject", "local_entity"]]]).drop_duplicates()
    members = members.join(linked.local_entities, on="local_entity").sort_values(
        "n_mentions", ascending=False, kind="stable"
    )
    members = members[filtered.kept[members["doc"]] & ~members["joint"]]
    table = members.groupby(keys)[["kind", "pronouns", "named_by", "narrator"]].first()

    mentions = selection.subjects.members.attach(linked.mentions[["local_entity", "doc", "mention_id"]])
    mentions["entity_id"] = linked.local_entities["entity_id"].to_numpy()[mentions["local_entity"]]
    counts = {"n_mentions": mentions.groupby(keys).size(), "n_events": events.groupby(keys).size()}
    counts |= {f"n_{role}": events[events["role"] == role].groupby(keys).size() for role in VOCABULARY["role"]}
    table = table.assign(**{name: count.reindex(table.index, fill_value=0) for name, count in counts.items()})
    table["agent_share"] = table["n_agent"] / table["n_events"]
    for dimension in filtered.dimensions:
        scored = selection.scored(dimension)
        table[dimension] = scored.groupby(keys)[dimension].mean()
        table[f"n_{dimension}"] = scored.groupby(keys).size().reindex(table.index, fill_value=0)
        for name, sign in _SIGNS.items():
            signed = scored[signs(scored[dimension], dimension in filtered.graded) == sign]
            table[f"n_{dimension}_{name}"] = signed.groupby(keys).size().reindex(table.index, fill_value=0)

    table = table.reset_index().sort_values(
        ["doc", "subject", "n_mentions"], ascending=[True, True, False], ignore_index=True
    )
    documents = linked.documents.take(table.pop("doc").to_numpy()).set_axis(table.index)
    subjects = selection.subjects.names.take(table.pop("subject").to_numpy()).set_axis(table.index)
    who = {"entity": linked.entities["entity"].to_numpy()[table["entity_id"]], "doc_id": documents.pop("doc_id")}
    if selection.subjects.names["kind"].eq(GROUP_KIND).any():
        who["group"] = subjects["entity"].where(subjects["kind"] == GROUP_KIND)
    table["entity_id"] = linked.entities["public_id"].to_numpy()[table["entity_id"]]
    table = pd.concat([pd.DataFrame(who), table], axis=1)
    table = table.rename(columns={name: f"text_{name}" for name in table if name in documents})
    return _plain_types(table.join(documents))


def _plain_types(table: pd.DataFrame) -> pd.DataFrame:
    """Replace pandas' nullable integers, which model formulas refuse."""
    nullable = table.select_dtypes("Int64")
    return table.astype({name: float if column.hasnans else "int64" for name, column in nullable.items()})
