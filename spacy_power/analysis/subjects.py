"""Whom a table is about: entities, groups or a choice of both."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from spacy_power.analysis.filtered import FilteredStudy
from spacy_power.analysis.members import Members
from spacy_power.errors import PowerError, require

Of = str | Sequence[str] | None
GROUP_KIND = "defined group"


@dataclass(frozen=True)
class Subjects:
    """Entities or groups, numbered.

    Attributes:
        names: Each `subject`'s name (`entity`) and `kind`.
        members: Who counts for each `subject`.
        chosen: Whether the user asked for each one, so that it is listed in this order even with no events.
    """

    names: pd.DataFrame
    members: Members
    chosen: bool

    def credit(self, events: pd.DataFrame) -> pd.DataFrame:
        """Repeat each event for every `subject` that it counts for, in the order of the text."""
        return self.members.credit(events)

    def name(self, table: pd.DataFrame, column: str = "subject", to: str = "entity") -> pd.DataFrame:
        """Replace a column of subjects by their names."""
        names = self.names["entity"].take(table[column].to_numpy(dtype=int)).set_axis(table.index)
        return table.assign(**{column: names}).rename(columns={column: to})


def choose(filtered: FilteredStudy, of: Of) -> Subjects:
    """Resolve "entities", "groups", names, or None: the groups if there are any, and else the entities."""
    local_entities = filtered.linked.local_entities
    groups = [group.name for group in filtered.settings.groups]
    of = ("groups" if groups else "entities") if of is None else of
    if isinstance(of, str) and of == "entities":
        single = local_entities[~local_entities["joint"]]
        members = _whole(single["entity_id"].to_numpy(), single.index.to_numpy())
        return Subjects(filtered.linked.entities, members, chosen=False)
    if isinstance(of, str) and of == "groups":
        if not groups:
            raise PowerError("This study has no groups. Add some with `study.with_groups(...)` or --groups.")
        return Subjects(pd.DataFrame({"entity": groups, "kind": GROUP_KIND}), filtered.membership.members, chosen=True)
    found = [_find(filtered, name, at) for at, name in enumerate(dict.fromkeys([of] if isinstance(of, str) else of))]
    if not found:
        raise PowerError("Name at least one entity or group.")
    members = Members(pd.concat(each[2].entities for each in found), pd.concat(each[2].mentions for each in found))
    return Subjects(pd.DataFrame([each[:2] for each in found], columns=["entity", "kind"]), members, chosen=True)


def _find(filtered: FilteredStudy, name: str, subject: int) -> tuple[str, str, Members]:
    """Take a group's name, else an entity's, else one that differs in case or that one entity has in a document."""
    entities, local_entities = filtered.linked.entities, filtered.linked.local_entities
    groups = [group.name for group in filtered.settings.groups]
    if name not in groups and not entities["entity"].eq(name).any():
        text = str(name).lower()
        near = {group for group in groups if group.lower() == text}
        near = near or set(entities.loc[entities["entity"].str.lower() == text, "entity"])
        near = near or set(filtered.linked.name_of(np.flatnonzero(local_entities["local_name"].str.lower() == text)))
        name = near.pop() if len(near) == 1 else require(name, [*groups, *entities["entity"]], "entity or group")
    if name in groups:
        return name, GROUP_KIND, filtered.membership.members.of(groups.index(name), subject)
    entity_id = int(np.argmax(entities["entity"] == name))
    return name, entities["kind"][entity_id], _whole(subject, np.flatnonzero(local_entities["entity_id"] == entity_id))


def _whole(subjects: int | np.ndarray, local_entities: np.ndarray) -> Members:
    return Members(pd.DataFrame({"subject": subjects, "local_entity": local_entities, "whole": True}))
