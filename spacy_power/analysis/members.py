"""The entities, or parts of them, that count for each of some numbered subjects."""

from __future__ import annotations

from dataclasses import dataclass, field

import pandas as pd


@dataclass(frozen=True)
class Members:
    """Who counts for whom.

    Attributes:
        entities: Each `local_entity` of each `subject`, and whether the `whole` of it counts.
        mentions: Each `mention_id` that counts for a `subject`, among the entities that do not count whole.
    """

    entities: pd.DataFrame
    mentions: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=["subject", "mention_id"], dtype=int))

    def of(self, subject: int, renumbered: int) -> Members:
        """Return one subject's members, under another number."""
        entities, mentions = (part[part["subject"] == subject] for part in (self.entities, self.mentions))
        return Members(entities.assign(subject=renumbered), mentions.assign(subject=renumbered))

    def attach(self, rows: pd.DataFrame, key: str = "local_entity") -> pd.DataFrame:
        """Repeat each mention or event for every `subject` that the local entity in its column `key` counts for."""
        members = self.entities[["subject", "local_entity", "whole"]].rename(columns={"local_entity": key})
        found = rows.merge(members, on=key)
        if (whole := found.pop("whole")).all():
            return found
        counted = pd.MultiIndex.from_frame(found[["subject", "mention_id"]]).isin(
            pd.MultiIndex.from_frame(self.mentions[["subject", "mention_id"]])
        )
        return found[whole | counted]

    def credit(self, events: pd.DataFrame) -> pd.DataFrame:
        """Repeat each event for every `subject` that it counts for, in the order of the text."""
        direct = self.attach(events)
        # A group may hold the "they" of "Helen and Thomas" and neither of the two. Then the event counts once.
        joint = self.attach(events[events["via"] != events["local_entity"]], "via")
        if len(joint):
            seen = pd.MultiIndex.from_frame(direct.loc[direct["via"] != direct["local_entity"], ["row", "subject"]])
            joint = joint[~pd.MultiIndex.from_frame(joint[["row", "subject"]]).isin(seen)]
            direct = pd.concat([direct, joint.drop_duplicates(["row", "subject"])])
        return direct.sort_values(["row", "local_entity", "subject"], ignore_index=True)
