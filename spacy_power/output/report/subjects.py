"""The groups and entities that the page lists. They share one numbering, in which the groups come first."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd

from spacy_power.analysis.filtered import FilteredStudy
from spacy_power.analysis.people.rules import NOBODY
from spacy_power.analysis.selection import Selection
from spacy_power.analysis.stats.estimates import MIN_EVENTS, MIN_UNITS
from spacy_power.analysis.tables import evidence
from spacy_power.analysis.tables.members import member_rows
from spacy_power.analysis.warnings import weighty
from spacy_power.output import methods
from spacy_power.output.labels import unnamed
from spacy_power.output.result_tables import ScoredSelection
from spacy_power.phrasing import clip, counted

BETWEEN_PEOPLE = "power_between_people"
_LONGEST_NAME = 1000
_WORDINGS = {"entity": 12, "group": 60}
_UNSCORED = 12


def first_entity(filtered: FilteredStudy) -> int:
    """Return the page's number for the entity whose id is 0."""
    return len(filtered.settings.groups)


def score_columns(dimensions: Sequence[str]) -> list[str]:
    """Name the columns of a score table that the page shows."""
    forms = ("{}", "{}_low", "{}_high", "n_{}", "n_{}_documents")
    return ["n_events", "n_documents", *(form.format(name) for name in dimensions for form in forms)]


def group_rows(groups: ScoredSelection) -> pd.DataFrame:
    """Return the groups' scores and definitions."""
    definitions = [clip(methods.describe(group), _LONGEST_NAME) for group in groups.filtered.settings.groups]
    table = _rows(groups, _WORDINGS["group"])
    members, local = groups.subjects.members.entities, groups.filtered.linked.local_entities
    members = members.join(local[["doc", "entity_id", "joint"]], on="local_entity").query("not joint")
    counts = members[groups.filtered.kept[members["doc"]]].groupby("subject")["entity_id"].nunique()
    return table.assign(
        definition=[definitions[subject] for subject in table["subject"]], n_members=table["subject"].map(counts)
    )


def entity_rows(entities: ScoredSelection) -> pd.DataFrame:
    """Return the entities' scores, those with the most events first, and what a reader needs to tell who they are."""
    linked = entities.filtered.linked
    table = _rows(entities, _WORDINGS["entity"])
    ids = table["subject"].to_numpy()
    local = linked.local_entities[entities.filtered.kept[linked.local_entities["doc"]]]
    local = local.groupby("entity_id").agg(doc=("doc", "first"), narrator=("narrator", "any")).loc[ids]
    names = linked.entities.take(ids)
    confined = (names["entity"] != names["plain_name"]).to_numpy()
    table = table.assign(
        subject=ids + first_entity(entities.filtered),
        plain_name=names["plain_name"].where(confined).str[:_LONGEST_NAME].to_numpy(),
        doc=local["doc"].astype("Int64").where(confined).array,
        narrator=local["narrator"].to_numpy(),
        unnamed=unnamed(linked).to_numpy()[ids],
        doubts=table["subject"].map(_doubts(entities.filtered)),
    )
    return table.sort_values("n_events", ascending=False, kind="stable")


def _doubts(filtered: FilteredStudy) -> dict[int, list[str]]:
    found: dict[int, list[str]] = {}
    for row in weighty(filtered).itertuples():
        other = f" (perhaps {row.suggestion})" if isinstance(row.suggestion, str) and row.suggestion != NOBODY else ""
        text = f"“{row.wording}”" if isinstance(row.wording, str) else "This one"
        found.setdefault(row.entity_id, []).append(
            clip(f"{text} {row.reason}{other}: {counted(row.n_events, 'event')}.", 300)
        )
    return found


def _rows(selection: ScoredSelection, n_wordings: int) -> pd.DataFrame:
    events = selection.events
    shown = ["subject", "kind", "n_mentions", "agent_share", BETWEEN_PEOPLE, f"n_{BETWEEN_PEOPLE}"]
    table = selection.scores[[*shown, *score_columns(selection.filtered.dimensions)]]
    between = events[events["counterpart_kind"].eq("entity") & events["power"].notna()]
    table = table.join(_spread(between, BETWEEN_PEOPLE), on="subject").join(
        _spread(events, "agent_share"), on="subject"
    )
    wordings = evidence.wording_table(selection).groupby("subject").head(n_wordings)
    lists: dict[int, list] = {}
    for subject, wording, n in wordings[["subject", "wording", "n"]].itertuples(index=False):
        lists.setdefault(subject, []).append([clip(wording, 80), n])
    return table.assign(
        name=selection.subjects.name(table)["entity"].str[:_LONGEST_NAME],
        n_agent_share=table["n_events"],
        wordings=table["subject"].map(lists),
    )


def _spread(events: pd.DataFrame, measure: str) -> pd.DataFrame:
    """Count the documents behind a measure that has no interval, and tell if it would have enough data for one."""
    counts = events.groupby("subject")[["doc", "original", "passage"]].nunique()
    units = np.where(counts["original"] == 1, counts["passage"], counts["original"])
    enough = (events.groupby("subject").size() >= MIN_EVENTS) & (units >= MIN_UNITS)
    return pd.DataFrame({f"n_{measure}_documents": counts["doc"].astype("Int64"), f"{measure}_enough": enough})


def admission_rows(groups: Selection) -> pd.DataFrame:
    """Return what admitted each entity to each group in each document, those with the most events first."""
    linked = groups.filtered.linked
    table = member_rows(groups).sort_values("n_events", ascending=False, kind="stable")
    entity_ids = linked.local_entities["entity_id"].to_numpy()[table["local_entity"]]
    pieces = pd.DataFrame(table["pieces"].tolist(), columns=["before", "mention", "after"]).map(
        lambda text: clip(text, 400)
    )
    return (
        table[["subject", "doc", "admitted_by"]]
        .assign(entity=entity_ids + first_entity(groups.filtered))
        .reset_index(drop=True)
        .join(pieces)
    )


def unscored_rows(groups: Selection) -> pd.DataFrame:
    """Return each group's commonest events that the verb labels give no power, with the reason."""
    table = evidence.unscored_table(groups, "power").groupby("subject").head(_UNSCORED)
    return table[["subject", "predicate", "reason", "n"]]
